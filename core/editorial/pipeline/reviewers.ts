import { and, eq, sql } from "drizzle-orm";
import type { Assignment } from "../../../d1/schema/editorial.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { GATES } from "./assignments.ts";

/** The gates that show the whole text and ask whether it may stand. */
const READING = [GATES["check-gate"], GATES["sign-gate"], GATES["live-gate"]];

/** The people who approved this very revision, as rows name them. */
export async function reviewersOf(ctx: Context, { articleId, revision }: Assignment): Promise<string[]> {
  const where = and(
    among(approvals.kind, READING),
    eq(approvals.subject, articleId ?? ""),
    eq(approvals.state, "approved"),
    sql`${approvals.payload} ->> 'revision' = ${revision}`,
  );
  const decided = await ctx.store.pick(approvals, { by: approvals.decidedBy }, { where, orderBy: approvals.seq });
  return [...new Set(decided.flatMap(({ by }) => by ?? []))];
}
