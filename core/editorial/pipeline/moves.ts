import { eq } from "drizzle-orm";
import { type Assignment, articles, assignments, type Stage } from "../../../d1/schema/editorial.ts";
import { type Context, type Write } from "../../base/context.ts";
import { idOf, newId } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { DeskName } from "../../base/settings/editorial.ts";
import { after } from "../../base/time.ts";
import { requestApproval, voidApproval } from "../../governance/approvals/approval.ts";
import { clearIncident } from "../../governance/approvals/escalations.ts";
import { eventRunId, queueRun } from "../../runs/queue-run.ts";
import {
  articleStateAt,
  atGate,
  type Changes,
  gateOf,
  incidentOf,
  PRO_IMAGE,
  type Row,
  routeOf,
  SITE_DRAFTS,
  stillAt,
  WATCH_MS,
} from "./assignments.ts";
import { type Event, isOver, type Position, start, transition } from "./stages.ts";

/** The task that does each stage's work. */
const TASKS: Partial<Record<Stage, string>> = {
  research: "researcher",
  write: "writer",
  polish: "polisher",
  check: "fact-checker",
  correct: "writer",
  illustrate: "illustrator",
  clearance: "clearance",
};

/** Starts what a stage needs: its run, its approval or its timer. */
function enter(ctx: Context, before: Row, position: Position): Write {
  const { id, articleId } = before;
  const { stage } = position;
  const step = before.step + 1;
  const task = TASKS[stage];
  const event = `${id}-${step}`;
  const dueAt = task ? after(ctx.now(), WATCH_MS) : stage === "scheduled" ? before.goLiveAt : null;
  const row = { ...before, ...position, step, dueAt, stuck: null, runId: task ? eventRunId(task, event) : null };
  const gate = ctx.parts("approvalKinds").find(({ kind }) => kind === gateOf(stage));
  return [
    ctx.store.update(assignments, row, eq(assignments.id, id)),
    task !== undefined && queueRun(ctx, task, event, { subject: id }),
    stage === "live-gate" && queueRun(ctx, SITE_DRAFTS, event, { subject: id }),
    gate &&
      requestApproval(ctx, gate, {
        subject: articleId ?? id,
        title: row.title,
        task: row.task,
        payload: atGate.parse(row),
      }),
    articleId !== null &&
      !isOver(stage) &&
      ctx.store.update(articles, { state: articleStateAt(stage) }, eq(articles.id, articleId)),
  ];
}

function leave(ctx: Context, row: Assignment): Write {
  const kind = gateOf(row.stage);
  return [
    stillAt(ctx, row),
    kind !== undefined && voidApproval(ctx, { kind }, row.articleId ?? row.id),
    row.stuck !== null && clearIncident(ctx, incidentOf(row)),
  ];
}

type NewAssignment = Changes & Pick<Row, "title"> & { desk: DeskName; id?: string };

/** Puts a topic, or with `articleId` a written article, into the pipeline. `ownImage` is the id of a picture that came with it. */
export function assign(
  ctx: Context,
  given: NewAssignment,
  { topicApproved = false, ownImage }: { topicApproved?: boolean; ownImage?: string } = {},
): { id: string; stage: Stage; writes: Write } {
  const { id = newId("t") } = given;
  const fields = { ...BLANK, ...given, id, imageId: ownImage ?? idOf("i", id), createdAt: ctx.now() };
  // No model rewrites what somebody has confirmed.
  const rounds = given.desk === "interviews" ? 0 : ctx.settings.articles.correctionRounds;
  const arrival = { written: fields.articleId !== null, illustrated: ownImage !== undefined, topicApproved, rounds };
  const position = start(arrival, routeOf(ctx, fields));
  const row = { ...fields, ...position };
  return { id, stage: position.stage, writes: [ctx.store.insert(assignments, row), enter(ctx, row, position)] };
}

const BLANK = {
  step: 0,
  angle: "",
  category: null,
  newCategoryName: null,
  papers: [],
  notes: [],
  question: null,
  wish: null,
  sentBack: null,
  articleId: null,
  revision: null,
  unlisted: [],
  probation: false,
  checkId: null,
  imageTier: "standard",
  correction: null,
  goLiveAt: null,
  task: null,
  runId: null,
  stuck: null,
  dueAt: null,
} satisfies Changes & { step: number };

/** The writes that take an assignment to where an event leads, and start what is needed there. */
export function advance(ctx: Context, row: Assignment, event: Event, changes: Changes = {}): Write | Refusal {
  const { seq: _seq, ownerId: _owner, ...changed } = { ...row, ...changes };
  const next = transition(row, event, routeOf(ctx, changed));
  if (!next) return refusal("WRONG_STAGE", `That cannot be done while "${row.title}" is at the stage ${row.stage}.`);
  // A run that is under way goes on: what it has cost is not thrown away for a new date.
  if (event.type === "amended" && next.stage === row.stage && !gateOf(row.stage) && row.stage !== "scheduled")
    return [stillAt(ctx, row), ctx.store.update(assignments, { ...changes, ...next }, eq(assignments.id, row.id))];
  return [leave(ctx, row), next.stage === "dropped" && voidApproval(ctx, PRO_IMAGE, row.id), enter(ctx, changed, next)];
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

/** Starts the stage that it is at once more. */
export function restart(ctx: Context, row: Assignment): Write {
  const { seq: _seq, ownerId: _owner, ...fields } = row;
  return [leave(ctx, row), enter(ctx, fields, { stage: row.stage, progress: row.progress })];
}
