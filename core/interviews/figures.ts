import { and, eq, gte, isNull, lt, ne, not, sql } from "drizzle-orm";
import { backlinks, INTERVIEW_STAGES, interviews } from "../../d1/schema/interviews.ts";
import { among, rarely } from "../../d1/store.ts";
import { after, DAY } from "../base/time.ts";
import type { PublicFigure } from "../governance/public-figures.ts";
import type { WorklistSource } from "../governance/worklist-source.ts";
import { isStuck } from "../work/stuck.ts";
import { interviewFlow } from "./interviews.ts";
import { isOver, waitsForThem } from "./transition.ts";

const STALLED_DAYS = 3;
const OUR_MOVE = INTERVIEW_STAGES.filter((stage) => !waitsForThem(stage) && !isOver(stage));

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
    const { stage, silence, movedAt, wishes } = interviews;
    const long = after(ctx.now(), -STALLED_DAYS * DAY);
    const field = sql`case ${stage} when 'questions' then 'questionsOn' when 'publishing' then 'publishOn' end`;
    const wished = sql`coalesce(${wishes} ->> (${field}), '')`;
    const slow = and(lt(movedAt, long), ne(silence, "resting"), lt(wished, long.toISOString()));
    const where = and(rarely(among(stage, OUR_MOVE)), slow, not(isStuck(ctx, interviewFlow)));
    return (await ctx.store.all(interviews, { where, orderBy: movedAt, limit })).map((row) => ({
      id: row.id,
      title: `An interview has stalled at the stage ${row.stage}`,
      since: row.movedAt,
      cure: "Look for an approval that waits, or a switch that is off.",
      page: `interviews/${row.id}`,
    }));
  },
};
