import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { type Approval, allowances } from "../../../d1/schema/governance.ts";
import { actorName } from "../../base/actor.ts";
import { type Context, onlyIf, type Unconditional } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { refusal } from "../../base/refusal.ts";
import { today } from "../../base/tallies.ts";
import { type ApprovalKind, raise } from "../approvals/approval.ts";
import { allowanceOf, endAllowances, OFFER, playbooksNow, restsOn } from "./allowance.ts";
import { CHECKS_ONE_IN, isEarned, withApproval } from "./record.ts";

const offered = z.object({
  /** Of the row that has earned it. */
  id: z.string(),
  kind: z.string(),
  work: z.string(),
  approvals: z.int(),
  days: z.int(),
  playbooks: z.record(z.string(), z.string()),
});

const LAPSED = refusal(
  "CHANGED",
  "This offer has lapsed, since a rejection, an edit or a changed playbook came between.",
);

export const autonomyOffer: ApprovalKind<z.infer<typeof offered>> = {
  kind: OFFER,
  label: "Offers to check less",
  role: "admin",
  singly: `Check one in ${CHECKS_ONE_IN}`,
  payload: offered,
  show: async (_ctx, { work, approvals, days, playbooks }) => ({
    blocks: [
      {
        type: "text",
        label: "What has earned it",
        text: `The last ${approvals} ${work} were approved without a change, on ${days} days.`,
      },
      {
        type: "text",
        label: "What accepting does",
        text:
          `One in ${CHECKS_ONE_IN} still comes to the inbox. The others go ahead unseen, within the same caps and checks, ` +
          "and are recorded as approved by the allowance. The site's system page says so.",
      },
      {
        type: "list",
        label: "It ends with a rejection, or when one of these playbooks or its model changes",
        items: Object.keys(playbooks).map((text) => ({ text })),
      },
    ],
  }),
  outcome: ({ state }) =>
    state === "approved"
      ? { word: "Accepted", follows: "you can end it at any time, in the inbox." }
      : { word: "Declined", follows: "the count begins again." },
  async approve(ctx, { id, kind, playbooks }) {
    if ((await allowanceOf(ctx, kind))?.id !== id) return LAPSED;
    const earned = and(eq(allowances.id, id), isNull(allowances.grantedAt));
    const granted = { playbooks, grantedAt: ctx.now(), grantedBy: actorName(ctx.actor) };
    return [
      onlyIf(ctx.store.exists(allowances, earned), LAPSED.code, LAPSED.message),
      ctx.store.update(allowances, granted, earned),
    ];
  },
  reject: async (ctx, { id }) => ctx.store.delete(allowances, and(eq(allowances.id, id), isNull(allowances.grantedAt))),
};

/** What a person's decision does to the allowance of its kind. None of it can refuse the decision. */
export async function trackDecision(
  ctx: Context,
  { kind, autonomy, payload }: ApprovalKind,
  approval: Approval,
  how: "approved" | "edited" | "rejected",
): Promise<Unconditional> {
  const { task, createdAt } = approval;
  if (!autonomy || !task) return undefined;
  const ofKind = eq(allowances.kind, kind);
  const isCovered = autonomy.covers(payload.parse(approval.payload));
  // Any work of its playbooks speaks against it, also such as it would not cover.
  const concerned = and(ofKind, isCovered ? undefined : restsOn(task));
  if (how === "rejected") return endAllowances(ctx, concerned);
  if (how === "edited") return endAllowances(ctx, and(concerned, isNull(allowances.grantedAt)));
  if (!isCovered || ctx.actor.kind !== "person") return undefined;

  const names = [...new Set([task, ...(autonomy.checkedBy ?? [])])];
  const [before, playbooks] = await Promise.all([allowanceOf(ctx, kind), playbooksNow(ctx, names)]);
  const isTheirWork = playbooks.length === names.length && playbooks.every(({ savedAt }) => savedAt <= createdAt);
  if (before?.grantedAt || !isTheirWork) return undefined;
  const record = withApproval(before, today(ctx), Object.fromEntries(playbooks.map(({ name, hash }) => [name, hash])));
  if (!before) return [endAllowances(ctx, ofKind), ctx.store.insert(allowances, { id: newId("al"), kind, ...record })];

  const { id } = before;
  const { work } = autonomy;
  const offer = { id, kind, work, approvals: record.approvals, days: record.days, playbooks: record.playbooks };
  const asRead = and(eq(allowances.id, id), eq(allowances.approvals, before.approvals), isNull(allowances.grantedAt));
  return [
    ctx.store.update(allowances, record, asRead),
    isEarned(record) &&
      raise(ctx, autonomyOffer, {
        subject: kind,
        title: `Check only one in ${CHECKS_ONE_IN} ${work}?`,
        payload: offer,
      }),
  ];
}
