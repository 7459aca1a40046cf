import { today } from "../base/tallies.ts";
import { escalate } from "../governance/approvals/escalations.ts";
import { monthOf } from "../model/meter.ts";
import type { RunEnding } from "./conclude.ts";

/** Days that each stay below the soft cap can use up the month, and then slots are skipped for the rest of it. */
export const spentMonthAlert: RunEnding = async (ctx, _run, { code }) => {
  if (code !== "MONTH_CAP") return undefined;
  const { currency, month: cap } = ctx.settings.money;
  const month = monthOf(today(ctx));
  return escalate(ctx, {
    subject: `month-cap:${month}`,
    occasion: String(cap),
    title: `The month's cap of ${currency} ${cap} holds work back`,
    cause: `In ${month} the next call could pass the cap. Scheduled runs that need the model are skipped, and others wait.`,
    cure: "Raise money.month, or wait for the next month.",
  });
};
