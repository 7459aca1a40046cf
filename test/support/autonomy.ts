import type { TestDesk } from "./desk.ts";

/** Makes the approvals so far count as 29 on 9 earlier days, so that the next one earns the offer. */
export function nearlyEarned(desk: TestDesk) {
  return desk.sql("update allowances set approvals = 29, days = 9, last_day = '2027-01-01'");
}

export async function acceptOffer(desk: TestDesk) {
  const [offer] = await desk.list("approval_list", { kind: "autonomy" });
  await desk.decide(offer.id, "approve");
}

export async function allowanceFor(desk: TestDesk, kind: string) {
  return (await desk.list("allowance_show")).find((one) => one.kind === kind);
}
