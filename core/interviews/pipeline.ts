import { and, isNotNull, lt } from "drizzle-orm";
import { type Interview, type InterviewStage, interviews } from "../../d1/schema/interviews.ts";
import type { Run } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { nextLocal } from "../base/time.ts";
import { TRANSIENT_CODES } from "../model/ask.ts";
import type { Ask, Routine } from "../runs/playbooks/routine.ts";
import { IDLE, type Outcome, refusedOutcome } from "../runs/task.ts";
import { interviewOfRun, move, TASKS } from "./interviews.ts";
import { accept } from "./stages/accept.ts";
import { handOver } from "./stages/hand-over.ts";
import { askQuestions } from "./stages/questions.ts";
import type { StageWork } from "./stages/stage-work.ts";
import { write } from "./stages/write.ts";
import { reachableContact, withdraw } from "./withdrawal.ts";

const WORK: Partial<Record<InterviewStage, StageWork>> = {
  accepted: accept,
  questions: askQuestions,
  writing: write,
  confirmed: handOver,
};
const MAX_RETRIES = 2;
const RETRY_BATCH = 20;

/** A run's summary is read far beyond this area, and these messages may quote the answers. */
const QUOTING_CODES = ["GUARD", "BAD_ANSWER", "DUPLICATE"];

function failure(ctx: Context, no: Refusal): Outcome {
  if (no.code === "DAILY_LIMIT") {
    const until = nextLocal(ctx.now(), "00:00", ctx.settings.timeZone);
    return {
      state: "later",
      code: no.code,
      summary: "Today's articles are written, so the interview waits for tomorrow.",
      until,
    };
  }
  const told = QUOTING_CODES.includes(no.code) ? refusal(no.code, `The text was refused (${no.code}).`) : no;
  const outcome = refusedOutcome(ctx, told, [...TRANSIENT_CODES, "BUSY"].includes(no.code));
  return outcome.state === "failed" ? { ...outcome, handled: true } : outcome;
}

async function workOn(ctx: Context, row: Interview, work: StageWork, ask: Ask): Promise<Outcome> {
  const contact = await reachableContact(ctx, row);
  const made = contact ? await work(ctx, { row, contact, ask }) : undefined;
  if (refused(made)) return failure(ctx, made);
  // A corrected name or place makes another organisation, and the profile that goes live must be the one that the text names.
  const changes = { ...made?.changes, organisationId: contact?.organisationId };
  const moves = made ? move(ctx, row, made.event ?? "passed", changes) : await withdraw(ctx, row);
  const no = refused(moves) ? moves : await ctx.commit(moves, made?.writes);
  if (no?.code === "CHANGED") return { state: "done", code: "OVERTAKEN", summary: "The interview moved on meanwhile." };
  return no
    ? failure(ctx, no)
    : { state: "done", summary: made?.summary ?? "Withdrawn, since its contact gets no mail any more." };
}

const WORTH_RETRYING = and(
  among(interviews.stage, Object.keys(TASKS)),
  isNotNull(interviews.stuck),
  lt(interviews.retries, MAX_RETRIES),
);

async function retryStuck(ctx: Context): Promise<Outcome> {
  const stuck = await ctx.store.all(interviews, { where: WORTH_RETRYING, limit: RETRY_BATCH });
  for (const row of stuck) {
    const moves = move(ctx, row, "resumed", { retries: row.retries + 1 });
    if (!refused(moves)) await ctx.commit(moves);
  }
  return stuck.length === 0 ? IDLE : { state: "done", summary: `Started ${stuck.length} stuck stages again.` };
}

async function run(ctx: Context, run: Run, ask: Ask): Promise<Outcome> {
  if (!run.subject) return retryStuck(ctx);
  const row = await interviewOfRun(ctx, run);
  const work = row && WORK[row.stage];
  return work ? workOn(ctx, row, work, ask) : IDLE;
}

/** One run does one stage of one interview, so that no transcript holds two people's words. */
export const interviewRoutine: Routine = {
  name: "interview-stages",
  summary: "Each interview whose wishes, questions or text are due. A scheduled run starts stuck stages again.",
  reach: "private",
  hasWork: (ctx) => [ctx.store.exists(interviews, WORTH_RETRYING)],
  run,
};
