import { and, eq } from "drizzle-orm";
import { type Assignment, assignments } from "../../../d1/schema/editorial.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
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
export function assignmentOfRun(ctx: Context, run: Run): Promise<Assignment | undefined> {
  return ctx.store.one(assignments, and(eq(assignments.id, run.subject ?? ""), eq(assignments.runId, run.id)));
}

export async function handIn(
  ctx: Context,
  row: Assignment,
  { event, changes, writes }: Made,
): Promise<Refusal | undefined> {
  const moves = advance(ctx, row, event ?? { type: "passed" }, changes);
  return refused(moves) ? moves : ctx.commit(writes, moves);
}

/** Does a stage's work if its assignment still waits for it. A failure is left to the sweep, which tells a person. */
export async function workStage(
  ctx: Context,
  run: Run,
  work: (row: Assignment) => Promise<Made | Outcome | Refusal>,
): Promise<Outcome> {
  const failure = (no: Refusal) => ({ ...refusedOutcome(ctx, no, PASSING_CODES.includes(no.code)), handled: true });
  const row = await assignmentOfRun(ctx, run);
  if (!row) return IDLE;
  const made = await work(row);
  if (refused(made)) return failure(made);
  if ("state" in made) return made;
  const fresh = await assignmentOfRun(ctx, run);
  if (!fresh) return { state: "done", code: "OVERTAKEN", summary: "The article was changed or dropped meanwhile." };
  const no = await handIn(ctx, fresh, made);
  return no ? failure(no) : { state: "done", summary: made.summary };
}
