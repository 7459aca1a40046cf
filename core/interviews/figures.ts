import { and, eq, gte, isNull, lt, ne, not, or, sql } from "drizzle-orm";
import { backlinks, INTERVIEW_STAGES, interviews } from "../../d1/schema/interviews.ts";
import { among, rarely } from "../../d1/store.ts";
import { after, DAY } from "../base/time.ts";
import { contactIsSuppressed } from "../directory/suppression.ts";
import type { PublicFigure } from "../governance/public-figures.ts";
import type { WorklistSource } from "../governance/worklist-source.ts";
import { isStuck } from "../work/stuck.ts";
import { interviewFlow } from "./interviews.ts";
import { holdsOn, itsContact } from "./reach.ts";
import { isOver, waitsForThem } from "./transition.ts";

const STALLED_DAYS = 3;
const UNDER_WAY = INTERVIEW_STAGES.filter((stage) => !isOver(stage));
const OUR_MOVE = UNDER_WAY.filter((stage) => !waitsForThem(stage));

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

/** Interviews in which the next move has long been ours, or whose person gets no mail. One that waits for a wished day has not stalled. */
export const stalledInterviews: WorklistSource = {
  kind: "interview",
  weight: 4,
  async overdue(ctx, limit) {
    const { stage, silence, movedAt, wishes } = interviews;
    const long = after(ctx.now(), -STALLED_DAYS * DAY);
    const field = sql`case ${stage} when 'questions' then 'questionsOn' when 'publishing' then 'publishOn' end`;
    const wished = sql`coalesce(${wishes} ->> (${field}), '')`;
    const slow = and(lt(movedAt, long), ne(silence, "resting"), lt(wished, long.toISOString()));
    const cutOff = and(ne(silence, "resting"), itsContact(ctx, contactIsSuppressed(ctx)));
    const stalled = or(and(among(stage, OUR_MOVE), slow), cutOff);
    const where = and(rarely(among(stage, UNDER_WAY)), stalled, not(isStuck(ctx, interviewFlow)));
    const rows = await ctx.store.all(interviews, { where, orderBy: movedAt, limit });
    const holds = await holdsOn(ctx, rows);
    return rows.map((row) => ({
      id: row.id,
      title: `An interview has stalled at the stage ${row.stage}`,
      since: row.movedAt,
      cure: holds.get(row.id) ?? "Look for an approval that waits, or a switch that is off.",
      page: `interviews/${row.id}`,
    }));
  },
};
