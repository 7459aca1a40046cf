import { z } from "zod";
import { countingStatements } from "../../../d1/budget.ts";
import type { Context } from "../../base/context.ts";
import { invoke, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { BATCH_SIZE } from "./approval.ts";
import { inboxEntries } from "./approval-batches.ts";
import { type Decision, findApproval } from "./decide.ts";
import { decideApproval } from "./operations.ts";

export const listInbox = operation({
  name: "inbox_list",
  summary: "List the decisions that wait for a person. Like suggestions and drafts are one batch.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({
      title: z.string(),
      kind: z.string(),
      urgent: z.boolean(),
      since: z.date(),
      /** Set while more may join it. It can be decided all the same. */
      gathersUntil: z.date().nullable(),
      /** Its page in the cockpit. */
      page: z.string(),
      approvals: z.array(z.string()),
    }),
  ),
  async run(ctx, { cursor = Number.POSITIVE_INFINITY, limit }) {
    const all = await inboxEntries(ctx);
    const newestFirst = all.toSorted((a, b) => b.items[0].seq - a.items[0].seq);
    const rest = newestFirst.filter(({ items }) => items[0].seq < cursor);
    const items = rest.slice(0, limit).map((entry) => {
      const [newest] = entry.items;
      const isFirst = all.find(({ kind }) => kind === entry.kind) === entry;
      const batch = `approvals/kind/${entry.kind}${isFirst ? "" : `?cursor=${newest.seq + 1}`}`;
      return {
        ...entry,
        since: (entry.items.at(-1) ?? newest).createdAt,
        page: entry.items.length > 1 ? batch : `approvals/${encodeURIComponent(newest.id)}`,
        approvals: entry.items.map(({ id }) => id),
      };
    });
    return { items, next: rest.length > limit ? (rest[limit - 1]?.items[0].seq ?? null) : null };
  },
});

/** An invocation may send 1,000 statements, and the last item needs its own. */
const STATEMENT_BUDGET = 800;
const LEFT_OVER = refusal("TOO_MUCH", "That was too much for one press. Press again.");

type Failure = { id: string; title: string; code: string; message: string };

/** Why this item of a batch could not be decided; undefined once it is. `sent` counts the statements so far. */
async function decideItem(ctx: Context, kind: string, item: Decision, sent: number): Promise<Failure | undefined> {
  const { id } = item;
  const found = await findApproval(ctx, id);
  const failure = ({ code, message }: Refusal) => ({
    id,
    title: refused(found) ? id : found.approval.title,
    code,
    message,
  });
  if (refused(found)) return failure(found);
  if (found.kind.kind !== kind) return failure(refusal("INVALID_INPUT", "It is of another kind."));
  const result = sent < STATEMENT_BUDGET ? await invoke(ctx, decideApproval, item) : LEFT_OVER;
  return refused(result) ? failure(result) : undefined;
}

const shown = z.object({ id: anId, hash: z.string() });

export const decideBatch = operation({
  name: "inbox_decide",
  summary: "Decide a batch of one kind. Each item is bound to its own hash, and one that is refused holds up no other.",
  callers: ["operator"],
  role: "editor",
  noForm: true,
  personAt: ({ kind }) => `approvals/kind/${encodeURIComponent(kind)}`,
  subject: ({ kind }) => kind,
  input: z.object({
    kind: z.string(),
    approve: z.array(shown).max(BATCH_SIZE).default([]),
    reject: z.array(shown).max(BATCH_SIZE).default([]),
    note: z.string().max(2000).optional().describe("Goes with each rejection"),
  }),
  output: said.extend({ refused: z.array(z.object({ id: z.string(), code: z.string() })) }),
  async run(ctx, { kind, approve, reject, note }) {
    // Rejections come first, so that no allowance is offered which the same press would end.
    const items = [
      ...reject.map((one) => ({ ...one, decision: "reject" as const, note })),
      ...approve.map((one) => ({ ...one, decision: "approve" as const })),
    ];
    if (items.length === 0) return refusal("INVALID_INPUT", "Nothing is ticked, so nothing was decided.");
    if (items.length > BATCH_SIZE) return refusal("INVALID_INPUT", `A batch has at most ${BATCH_SIZE} items.`);
    const known = ctx.parts("approvalKinds").find((one) => one.kind === kind);
    if (known?.singly) return refusal("INVALID_INPUT", `${known.label} are decided one by one.`);

    const done = { approve: 0, reject: 0 };
    const failures: Failure[] = [];
    await countingStatements(async (sent) => {
      // One after another, since each has preconditions on what the one before may change.
      for (const item of items) {
        const no = await decideItem(ctx, kind, item, sent());
        if (no) failures.push(no);
        else done[item.decision]++;
      }
    });
    const approved = `${known?.reject ? "Approved" : "Acknowledged"} ${done.approve}`;
    const lines = [
      `${approved}${done.reject > 0 ? ` and rejected ${done.reject}` : ""} of ${items.length}.`,
      ...[...Map.groupBy(failures, ({ message }) => message)].map(
        ([message, [first, ...more]]) =>
          `${first?.title}${more.length > 0 ? ` and ${more.length} more` : ""}: ${message}`,
      ),
    ];
    return { message: lines.join("\n"), refused: failures };
  },
});
