import { and, eq, sql } from "drizzle-orm";
import { type Assignment, articles, assignments, type Stage } from "../../../d1/schema/editorial.ts";
import { type Context, type Write } from "../../base/context.ts";
import { idOf, newId } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { DeskName } from "../../base/settings/editorial.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { flowSweep } from "../../work/driver.ts";
import { amend, begin, type Flow, move } from "../../work/flow.ts";
import {
  articleStateAt,
  atGate,
  type Changes,
  GATES,
  gateOf,
  maySearch,
  PRO_IMAGE,
  type Row,
  routeOf,
  SITE_DRAFTS,
} from "./assignments.ts";
import { baseAfter } from "./base.ts";
import { type Event, isOver, start, transition } from "./stages.ts";

export const articleFlow: Flow<Row, Stage | "web-research"> = {
  table: assignments,
  stageOf: (row) => (row.stage === "research" && row.desk === "news" && maySearch(row) ? "web-research" : row.stage),
  stages: {
    ...Object.fromEntries(Object.entries(GATES).map(([stage, approval]) => [stage, { approval }])),
    research: { task: "researcher" },
    "web-research": { task: "news-researcher" },
    write: { task: "writer" },
    polish: { task: "polisher" },
    check: { task: "fact-checker" },
    correct: { task: "writer" },
    illustrate: { task: "illustrator" },
    scheduled: { until: (_ctx, row) => row.goLiveAt },
    clearance: { task: "clearance" },
  },
  moved: refusal("CHANGED", "The article has moved on meanwhile. Look at it again."),
  unchanged: ({ goLiveAt, revision }) =>
    and(sql`${assignments.goLiveAt} is ${goLiveAt?.getTime() ?? null}`, sql`${assignments.revision} is ${revision}`),
  question: (row) => ({
    subject: row.articleId ?? row.id,
    title: row.newEvidence ? `Update: ${row.title}` : row.title,
    task: row.task,
    payload: atGate.parse(row),
  }),
  onEnter: (ctx, { id, step, stage, articleId }) => [
    (stage === "live-gate" || stage === "sign-gate") && queueRun(ctx, SITE_DRAFTS, `${id}-${step}`, { subject: id }),
    stage === "dropped" && voidApproval(ctx, PRO_IMAGE, id),
    articleId !== null &&
      !isOver(stage) &&
      ctx.store.update(articles, { state: articleStateAt(stage) }, eq(articles.id, articleId)),
  ],
  stuck: {
    kind: "stuck-article",
    words: ({ id, title, stage }) => ({
      title: `"${title}" is stuck at the stage ${stage}`,
      cure: "Mend the cause and try the stage again, edit the article, or drop it. What earlier stages made is kept.",
      actions: [
        { label: "Try again", operation: "assignment_retry", input: { id } },
        { label: "Drop it", operation: "assignment_drop", input: { id } },
      ],
      // Mostly nothing was found on the topic, and nothing has been written yet.
      urgent: stage !== "research",
      weight: 2,
    }),
  },
};

type NewAssignment = Changes & Pick<Row, "title"> & { desk: DeskName; id?: string };

/** Puts a topic, or with `articleId` a written article, into the pipeline. `ownImage` is the id of a picture that came with it. */
export function assign(
  ctx: Context,
  given: NewAssignment,
  { topicApproved = false, ownImage, planned }: { topicApproved?: boolean; ownImage?: string; planned?: boolean } = {},
): { id: string; stage: Stage; writes: Write } {
  const { id = newId("t") } = given;
  const fields = { ...BLANK, ...given, id, imageId: ownImage ?? idOf("i", id), createdAt: ctx.now() };
  // No model rewrites what somebody has confirmed.
  const rounds = given.desk === "interviews" ? 0 : ctx.settings.articles.correctionRounds;
  const arrival = {
    written: fields.articleId !== null,
    illustrated: ownImage !== undefined,
    topicApproved,
    planned,
    rounds,
  };
  const position = start(arrival, routeOf(ctx, fields));
  return { id, stage: position.stage, writes: begin<Row>(ctx, articleFlow, { ...fields, ...position }) };
}

const BLANK = {
  angle: "",
  category: null,
  newCategoryName: null,
  papers: [],
  notes: [],
  searched: null,
  question: null,
  wish: null,
  sentBack: null,
  newEvidence: null,
  articleId: null,
  revision: null,
  unlisted: [],
  probation: false,
  checkId: null,
  imageTier: "standard",
  correction: null,
  goLiveAt: null,
  task: null,
} satisfies Changes;

/** The writes that take an assignment to where an event leads, and start what is needed there. */
export function advance(ctx: Context, row: Row, event: Event, changes: Changes = {}): Write | Refusal {
  const next = transition(row, event, routeOf(ctx, { ...row, ...changes }));
  if (!next) return refusal("WRONG_STAGE", `That cannot be done while "${row.title}" is at the stage ${row.stage}.`);
  const progress = { ...next.progress, base: baseAfter(row, event, next.stage, ctx.actor.kind === "person") };
  // A run that is under way goes on: what it has cost is not thrown away for a new date.
  const stays = event.type === "amended" && next.stage === row.stage && !gateOf(row.stage) && row.stage !== "scheduled";
  const ended = isOver(next.stage) && row.newEvidence && { newEvidence: null, wish: null, sentBack: null };
  return (stays ? amend : move)<Row>(ctx, articleFlow, row, { ...changes, ...next, progress, ...ended });
}

/** As `advance`, for the events that can happen at any stage. */
export function steer(
  ctx: Context,
  row: Assignment | undefined,
  event: Event & { type: "amended" | "restored" | "dropped" | "edited" },
  changes?: Changes,
): Write {
  const writes = row && advance(ctx, row, event, changes);
  if (refused(writes)) throw new Error(writes.message);
  return writes;
}

export const articleSweep = flowSweep(articleFlow, {
  onTime: (ctx, row) => advance(ctx, row, { type: "amended", byPerson: true }),
});
