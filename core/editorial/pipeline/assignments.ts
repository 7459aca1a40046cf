import { and, eq, or, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import {
  type ArticleRow,
  type Assignment,
  articles,
  assignments,
  STAGES,
  type Stage,
} from "../../../d1/schema/editorial.ts";
import { among, type NewRow, rarely } from "../../../d1/store.ts";
import { type Desk, onlyIf, type Write } from "../../desk/desk.ts";
import { idOf, newId } from "../../desk/ids.ts";
import { notFound } from "../../desk/operation.ts";
import { type Refusal, refusal, refused } from "../../desk/refusal.ts";
import { aDesk, type DeskName } from "../../desk/settings/editorial.ts";
import { after, MINUTE } from "../../desk/time.ts";
import { requestApproval, voidApproval } from "../../governance/approvals/approval.ts";
import { clearIncident } from "../../governance/approvals/escalations.ts";
import { eventRunId, queueRun } from "../../runs/queue-run.ts";
import { articleAt } from "../articles.ts";
import type { Article } from "../format/article-file.ts";
import { type Event, isOver, type Position, type Route, start, transition } from "./stages.ts";

/** The task that does each stage's work. */
export const TASKS: Partial<Record<Stage, string>> = {
  research: "researcher",
  write: "writer",
  polish: "polisher",
  check: "fact-checker",
  correct: "writer",
  illustrate: "illustrator",
  clearance: "clearance",
};

/** The kind of approval that each gate asks for. */
export const GATES = {
  "topic-gate": "topic",
  "category-gate": "category",
  "overrule-gate": "failed-claims",
  "check-gate": "fact-check",
  "image-gate": "image",
  "live-gate": "article",
} as const satisfies Partial<Record<Stage, string>>;

export const UNDER_WAY = rarely(
  among(
    assignments.stage,
    STAGES.filter((stage) => !isOver(stage)),
  ),
);
export const PRO_IMAGE = { kind: "pro-image" };
export const SITE_DRAFTS = "site-drafts";
/** How often a stage's run is looked at. */
export const WATCH_MS = 2 * MINUTE;

/** What a gate shows, by value or by ids whose rows never change. */
export const atGate = z.object({
  id: z.string(),
  step: z.int(),
  desk: z.string(),
  title: z.string(),
  angle: z.string(),
  category: z.string().nullable(),
  newCategoryName: z.string().nullable(),
  papers: z.array(z.string()),
  articleId: z.string().nullable(),
  revision: z.int().nullable(),
  unlisted: z.array(z.string()),
  probation: z.boolean().optional(),
  checkId: z.string().nullable(),
  imageId: z.string(),
  correction: z.string().nullable(),
  goLiveAt: z.coerce.date().nullable(),
  progress: z.object({ edited: z.boolean() }),
});
export type AtGate = z.infer<typeof atGate>;

export type Changes = Partial<Omit<NewRow<typeof assignments>, "id" | "stage" | "progress" | "step">>;
type Row = Omit<Assignment, "seq" | "ownerId">;

export const incidentOf = ({ id }: { id: string }): string => `assignment:${id}`;
const gateOf = (stage: Stage) => (stage in GATES ? GATES[stage as keyof typeof GATES] : undefined);

export function deskSettingsOf(desk: Desk, assignment: { desk: string }): Desk["settings"]["desks"][DeskName] {
  return desk.settings.desks[aDesk.parse(assignment.desk)];
}

export function routeOf(
  desk: Desk,
  row: Pick<Row, "desk" | "newCategoryName" | "unlisted" | "probation" | "goLiveAt">,
): Route {
  const { gates } = deskSettingsOf(desk, row);
  const unproven = row.unlisted.length > 0 || (row.probation && row.desk === "news");
  const goLive = gates.goLive || desk.settings.articles.approveAll || unproven;
  return {
    gates: { ...gates, goLive, category: row.newCategoryName !== null },
    scheduled: row.goLiveAt !== null && row.goLiveAt > desk.now(),
  };
}

/** By its own id, or by the id or slug of its article. */
export async function findAssignment(desk: Desk, id: string): Promise<Assignment | Refusal> {
  const bySlug = desk.store.select(articles, articles.id, eq(articles.slug, id));
  const where = or(eq(assignments.id, id), eq(assignments.articleId, sql`coalesce(${bySlug}, ${id})`));
  return (await desk.store.one(assignments, where)) ?? notFound("topic or article", id);
}

export function assignmentOf(desk: Desk, articleId: string): Promise<Assignment | undefined> {
  return desk.store.one(assignments, eq(assignments.articleId, articleId));
}

/** The revision that an assignment is about. Only for the stages after `write`. */
export async function currentOf(
  desk: Desk,
  row: Pick<Row, "id" | "articleId" | "revision">,
): Promise<{ id: string; revision: number; article: Article }> {
  const { articleId: id, revision } = row;
  if (id === null || revision === null) throw new Error(`${row.id} has no article yet`);
  return { id, revision, article: await articleAt(desk, id, revision) };
}

/** Refuses a change unless the assignment is as it was read. */
export function stillAt(desk: Desk, { id, step, goLiveAt, revision }: Assignment): Write {
  const same = and(
    eq(assignments.id, id),
    eq(assignments.step, step),
    isValue(assignments.goLiveAt, goLiveAt?.getTime()),
    isValue(assignments.revision, revision),
  );
  return onlyIf(
    desk.store.exists(assignments, same),
    "CHANGED",
    "The article has moved on meanwhile. Look at it again.",
  );
}

const isValue = (column: SQLiteColumn, value: number | null | undefined) => sql`${column} is ${value ?? null}`;

export function articleStateAt(stage: Stage): ArticleRow["state"] {
  return gateOf(stage) ? "waiting" : stage === "scheduled" ? "scheduled" : "working";
}

/** Starts what a stage needs: its run, its approval or its timer. */
function enter(desk: Desk, before: Row, position: Position): Write {
  const { id, articleId } = before;
  const { stage } = position;
  const step = before.step + 1;
  const task = TASKS[stage];
  const event = `${id}-${step}`;
  const dueAt = task ? after(desk.now(), WATCH_MS) : stage === "scheduled" ? before.goLiveAt : null;
  const row = { ...before, ...position, step, dueAt, stuck: null, runId: task ? eventRunId(task, event) : null };
  const gate = desk.parts("approvalKinds").find(({ kind }) => kind === gateOf(stage));
  return [
    desk.store.update(assignments, row, eq(assignments.id, id)),
    task !== undefined && queueRun(desk, task, event, { subject: id }),
    stage === "live-gate" && queueRun(desk, SITE_DRAFTS, event, { subject: id }),
    gate &&
      requestApproval(desk, gate, {
        subject: articleId ?? id,
        title: row.title,
        task: row.task,
        payload: atGate.parse(row),
      }),
    articleId !== null &&
      !isOver(stage) &&
      desk.store.update(articles, { state: articleStateAt(stage) }, eq(articles.id, articleId)),
  ];
}

function leave(desk: Desk, row: Assignment): Write {
  const kind = gateOf(row.stage);
  return [
    stillAt(desk, row),
    kind && voidApproval(desk, { kind }, row.articleId ?? row.id),
    row.stuck !== null && clearIncident(desk, incidentOf(row)),
  ];
}

export type NewAssignment = Changes & Pick<Row, "title"> & { desk: DeskName; id?: string };

/** Puts a topic, or with `articleId` a written article, into the pipeline. `ownImage` is the id of a picture that came with it. */
export function assign(
  desk: Desk,
  given: NewAssignment,
  { topicApproved = false, ownImage }: { topicApproved?: boolean; ownImage?: string } = {},
): { id: string; stage: Stage; writes: Write } {
  const { id = newId("t") } = given;
  const fields = { ...BLANK, ...given, id, imageId: ownImage ?? idOf("i", id), createdAt: desk.now() };
  // No model rewrites what somebody has confirmed.
  const rounds = given.desk === "interviews" ? 0 : desk.settings.articles.correctionRounds;
  const arrival = { written: fields.articleId !== null, illustrated: ownImage !== undefined, topicApproved, rounds };
  const position = start(arrival, routeOf(desk, fields));
  const row = { ...fields, ...position };
  return { id, stage: position.stage, writes: [desk.store.insert(assignments, row), enter(desk, row, position)] };
}

const BLANK = {
  step: 0,
  angle: "",
  category: null,
  newCategoryName: null,
  papers: [],
  notes: [],
  wish: null,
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
export function advance(desk: Desk, row: Assignment, event: Event, changes: Changes = {}): Write | Refusal {
  const { seq: _seq, ownerId: _owner, ...changed } = { ...row, ...changes };
  const next = transition(row, event, routeOf(desk, changed));
  if (!next) return refusal("WRONG_STAGE", `That cannot be done while "${row.title}" is at the stage ${row.stage}.`);
  // A run that is under way goes on: what it has cost is not thrown away for a new date.
  if (event.type === "amended" && next.stage === row.stage && !gateOf(row.stage) && row.stage !== "scheduled")
    return [stillAt(desk, row), desk.store.update(assignments, { ...changes, ...next }, eq(assignments.id, row.id))];
  return [
    leave(desk, row),
    next.stage === "dropped" && voidApproval(desk, PRO_IMAGE, row.id),
    enter(desk, changed, next),
  ];
}

/** As `advance`, for the events that can happen at any stage. */
export function steer(
  desk: Desk,
  row: Assignment | undefined,
  event: Event & { type: "amended" | "restored" | "dropped" | "edited" },
  changes?: Changes,
): Write {
  const writes = row && advance(desk, row, event, changes);
  if (refused(writes)) throw new Error(writes.message);
  return writes;
}

/** Starts the stage that it is at once more. */
export function restart(desk: Desk, row: Assignment): Write {
  const { seq: _seq, ownerId: _owner, ...fields } = row;
  return [leave(desk, row), enter(desk, fields, { stage: row.stage, progress: row.progress })];
}
