import { and, eq, gte, isNotNull, isNull, lt, ne, or, sql } from "drizzle-orm";
import { backlinks, interviews } from "../../d1/schema/interviews.ts";
import { among } from "../../d1/store.ts";
import { after, DAY } from "../base/time.ts";
import type { PublicFigure } from "../governance/public-figures.ts";
import type { WorklistSource } from "../governance/worklist-source.ts";
import { TASKS } from "./interviews.ts";

const STALLED_DAYS = 3;

export const interviewFigures: PublicFigure[] = [
  {
    name: "interviews",
    count: (ctx, since) =>
      ctx.store.count(interviews, and(eq(interviews.stage, "live"), gte(interviews.movedAt, since))),
  },
  {
    name: "backlinks",
    count: (ctx, since) => ctx.store.count(backlinks, and(gte(backlinks.foundAt, since), isNull(backlinks.goneAt))),
  },
];

/** Interviews in which the next move has long been ours. One that waits for a wished day has not stalled. */
export const stalledInterviews: WorklistSource = {
  kind: "interview",
  weight: 4,
  async overdue(ctx, limit) {
    const { stage, silence, stuck, movedAt, wishes } = interviews;
    const long = after(ctx.now(), -STALLED_DAYS * DAY);
    const field = sql`case ${stage} when 'questions' then 'questionsOn' when 'publishing' then 'publishOn' end`;
    const wished = sql`coalesce(${wishes} ->> (${field}), '')`;
    const slow = and(lt(movedAt, long), ne(silence, "resting"), lt(wished, long.toISOString()));
    const where = and(among(stage, [...Object.keys(TASKS), "publishing", "listing"]), or(isNotNull(stuck), slow));
    return (await ctx.store.all(interviews, { where, orderBy: movedAt, limit })).map((row) => ({
      id: row.id,
      title: `An interview has stalled at the stage ${row.stage}`,
      since: row.movedAt,
      cure: row.stuck
        ? "Mend the cause and let it go on."
        : "Look for an approval that waits, or a switch that is off.",
      page: `interviews/${row.id}`,
      action: row.stuck ? { label: "Try again", operation: "interview_resume", input: { id: row.id } } : undefined,
    }));
  },
};
