import { and, eq } from "drizzle-orm";
import { type Assignment, assignments } from "../../../d1/schema/editorial.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { type Refusal, refused } from "../../desk/refusal.ts";
import { TRANSIENT_CODES } from "../../model/ask.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import type { Changes } from "./assignments.ts";
import { advance } from "./moves.ts";
import type { Event } from "./stages.ts";

/** What a stage made. It is stored in one batch with the move to the next stage. */
export interface Made {
  summary: string;
  event?: Event;
  changes?: Changes;
  writes?: Write;
}

const PASSING_CODES = [...TRANSIENT_CODES, "CHANGED", "BUSY", "DAILY_LIMIT", "IMAGES_UNAVAILABLE"];

/** The assignment that waits for this very run. */
export function assignmentOfRun(desk: Desk, run: Run): Promise<Assignment | undefined> {
  return desk.store.one(assignments, and(eq(assignments.id, run.subject ?? ""), eq(assignments.runId, run.id)));
}

export async function handIn(
  desk: Desk,
  row: Assignment,
  { event, changes, writes }: Made,
): Promise<Refusal | undefined> {
  const moves = advance(desk, row, event ?? { type: "passed" }, changes);
  return refused(moves) ? moves : desk.commit(writes, moves);
}

/** Does a stage's work if its assignment still waits for it. A failure is left to the sweep, which tells a person. */
export async function workStage(
  desk: Desk,
  run: Run,
  work: (row: Assignment) => Promise<Made | Outcome | Refusal>,
): Promise<Outcome> {
  const failure = (no: Refusal) => ({ ...refusedOutcome(desk, no, PASSING_CODES.includes(no.code)), handled: true });
  const row = await assignmentOfRun(desk, run);
  if (!row) return IDLE;
  const made = await work(row);
  if (refused(made)) return failure(made);
  if ("state" in made) return made;
  const fresh = await assignmentOfRun(desk, run);
  if (!fresh) return { state: "done", code: "OVERTAKEN", summary: "The article was changed or dropped meanwhile." };
  const no = await handIn(desk, fresh, made);
  return no ? failure(no) : { state: "done", summary: made.summary };
}

/** Data for a routine's question, in the form that sessions get theirs. */
export function asWork(data: object): string {
  return `<work>\n${JSON.stringify(data)}\n</work>`;
}
