import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { APPROVAL_STATES, approvals } from "../../../d1/schema/governance.ts";
import { operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { allowanceFor } from "../autonomy/allowance.ts";
import { hidesSecrets } from "../documents/hidden.ts";
import { openedAt } from "./approval.ts";
import { decide, findApproval } from "./decide.ts";
import { outcomeOf, viewOf } from "./record.ts";
import { type View, view } from "./view.ts";

const WITHHELD: View = {
  blocks: [
    { type: "text", label: "The change", text: "Only editors and admins see it, since it may hold the ntfy topic." },
  ],
};

const AT_STAKE = "Its playbook has an allowance, under which you check one in five. Rejecting it ends the allowance.";

const approvalSummary = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  state: z.enum(APPROVAL_STATES),
  urgent: z.boolean(),
  createdAt: z.date(),
});

export const listApprovals = operation({
  name: "approval_list",
  summary: "List the inbox: what waits for a person, or what was parked or decided.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    state: z.enum(APPROVAL_STATES).default("open"),
    kind: z.string().optional(),
    subject: z.string().optional(),
    ...paging,
  }),
  output: pageOf(approvalSummary),
  run: (ctx, { state, kind, subject, ...page }) =>
    ctx.store.page(
      approvals,
      page,
      and(
        eq(approvals.state, state),
        kind ? eq(approvals.kind, kind) : undefined,
        subject ? eq(approvals.subject, subject) : undefined,
      ),
    ),
});

export const showApproval = operation({
  name: "approval_show",
  summary: "Show what is proposed, with its evidence.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId }),
  output: approvalSummary.extend({
    subject: z.string(),
    hash: z.string(),
    rejectable: z.boolean(),
    /** The task whose next run receives the note of a rejection. */
    task: z.string().nullable(),
    decidedAt: z.date().nullable(),
    decidedBy: z.string().nullable(),
    note: z.string().nullable(),
    /** What the person did, such as "Approved with edits". */
    outcome: z.string().nullable(),
    view,
  }),
  async run(ctx, { id }) {
    const found = await findApproval(ctx, id);
    if (refused(found)) return found;
    const { approval, kind } = found;
    const shown = hidesSecrets(ctx, approval.subject) ? WITHHELD : await viewOf(ctx, kind, approval);
    const stake = kind.autonomy && (await allowanceFor(ctx, approval)) && AT_STAKE;
    return {
      ...approval,
      rejectable: kind.reject !== undefined,
      outcome: outcomeOf(kind, approval)?.word ?? null,
      view: { ...shown, summary: stake ?? shown.summary },
    };
  },
});

export const decideApproval = operation({
  name: "approval_decide",
  summary: "Approve, edit and approve, or reject with a note that the next run receives.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  personAt: ({ id }) => `approvals/${encodeURIComponent(id)}`,
  input: z.object({
    id: anId,
    decision: z.enum(["approve", "reject"]),
    hash: z.string().default("").describe("Of what was shown"),
    note: z.string().max(2000).optional(),
    edit: z.string().max(200_000).optional(),
  }),
  output: said.extend({ state: z.enum(["approved", "rejected"]) }),
  run: decide,
});

export const reopenApproval = operation({
  name: "approval_reopen",
  summary: "Put a parked approval back in the inbox.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const found = await findApproval(ctx, id);
    if (refused(found)) return found;
    if (found.approval.state !== "parked") return refusal("NOT_PARKED", `This is ${found.approval.state}, not parked.`);
    const parked = and(eq(approvals.id, id), eq(approvals.state, "parked"));
    return (await ctx.commit(ctx.store.update(approvals, openedAt(ctx), parked))) ?? { message: "Reopened." };
  },
});
