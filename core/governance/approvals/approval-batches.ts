import { and, count, desc, eq, isNotNull, lte, type SQL, sql } from "drizzle-orm";
import { type Approval, approvals } from "../../../d1/schema/governance.ts";
import type { Context } from "../../base/context.ts";
import type { Sweep } from "../../base/parts.ts";
import { type ApprovalKind, BATCH_SIZE, doneGathering } from "./approval.ts";

export type Waiting = Pick<Approval, "seq" | "id" | "kind" | "title" | "urgent" | "createdAt" | "gathersUntil">;

/** One decision: an approval, or a batch of several of a kind. */
export interface InboxEntry<Row extends Waiting = Waiting> {
  kind: string;
  title: string;
  items: [Row, ...Row[]];
  urgent: boolean;
  /** Set while more may join, and nobody has been asked. */
  gathersUntil: Date | null;
}

type Kind = Pick<ApprovalKind, "kind" | "label" | "singly" | "reject">;

/** What can only be acknowledged is work of its own each time, and so is what a person puts their name to. */
const comesInBatches = (kind: Kind | undefined): kind is Kind => kind?.reject !== undefined && !kind.singly;

/** The decisions that these approvals make up. A kind's stand together, where its first approval stood. */
export function entriesOf<Row extends Waiting>(rows: Row[], kinds: Kind[]): InboxEntry<Row>[] {
  return [...Map.groupBy(rows, ({ kind }) => kind)].flatMap(([name, group]) => {
    const kind = kinds.find((one) => one.kind === name);
    const size = comesInBatches(kind) ? BATCH_SIZE : 1;
    const ends = group.map(({ gathersUntil }) => gathersUntil?.getTime() ?? 0);
    const end = ends.reduce((a, b) => Math.min(a, b));
    return group.flatMap((first, n): InboxEntry<Row>[] => {
      if (n % size !== 0) return [];
      const items: InboxEntry<Row>["items"] = [first, ...group.slice(n + 1, n + size)];
      const title = items.length > 1 ? `${kind?.label}: a batch of ${items.length}` : first.title;
      const urgent = items.some((item) => item.urgent);
      return [{ kind: name, title, items, urgent, gathersUntil: end > 0 ? new Date(end) : null }];
    });
  });
}

/** The decisions among the open approvals, or among those that `where` matches. The newest come first. */
export async function inboxEntries(ctx: Context, where?: SQL): Promise<InboxEntry<Waiting & { reminded: boolean }>[]> {
  const { seq, id, kind, title, urgent, createdAt, gathersUntil, reminded } = approvals;
  const fields = { seq, id, kind, title, urgent, createdAt, gathersUntil, reminded };
  const rows = await ctx.store.pick(approvals, fields, {
    where: where ?? eq(approvals.state, "open"),
    orderBy: desc(seq),
  });
  return entriesOf(rows, ctx.parts("approvalKinds"));
}

/** How many decisions wait for a person. A batch is one, and none while it gathers. */
export async function countDecisions(ctx: Context): Promise<number> {
  const fields = { name: approvals.kind, all: count(), gathering: count(approvals.gathersUntil) };
  const groups = await ctx.store.pick(approvals, fields, {
    where: eq(approvals.state, "open"),
    groupBy: [approvals.kind],
  });
  return groups.reduce((sum, { name, all, gathering }) => {
    const size = comesInBatches(ctx.parts("approvalKinds").find(({ kind }) => kind === name)) ? BATCH_SIZE : 1;
    return gathering === all ? sum : sum + Math.ceil(all / size);
  }, 0);
}

/** When the first of a kind has gathered long enough, a person is asked about all of them. */
export const gatheringSweep: Sweep = {
  due: approvals.gathersUntil,
  advance(ctx) {
    const due = ctx.store.select(approvals, approvals.kind, lte(approvals.gathersUntil, ctx.now()));
    const where = and(isNotNull(approvals.gathersUntil), sql`${approvals.kind} in ${due}`);
    return ctx.commit(ctx.store.update(approvals, doneGathering(ctx), where));
  },
};
