import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { today } from "../../base/tallies.ts";
import { MINUTE } from "../../base/time.ts";
import { missingNumbers } from "../../editorial/claims/numbers.ts";
import { openingMessage } from "../../runs/playbooks/brief.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { promisesIn } from "../commitments/promises.ts";

/** Left of the run's time for sending the figures, should the model not answer. */
const RESERVE_MS = MINUTE / 2;
const ATTEMPTS = 2;

/** The values that code has counted. Digits inside a text, such as an error's, vouch for nothing. */
function countsIn(value: unknown): number[] {
  if (typeof value === "number") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(countsIn) : [];
}

/** What is wrong with a model's prose about this work; empty if nothing is. */
export function proseFaults(text: string, language: string, work: object, day: string): string[] {
  const evidence = countsIn(work).map((count) => ({ text: `${count}`, language: "en" }));
  return [
    ...missingNumbers({ text, language }, evidence).map((number) => `${number} is not among the figures.`),
    ...(/[<>[\]@]|:\/\/|www\./.test(text) ? ["It holds a link, an address or markup."] : []),
    ...promisesIn(text, day).map(({ what }) => `This names a deadline, which only a commitment may do: ${what}`),
  ];
}

interface ProseJob<Schema extends z.ZodType> {
  work: { job: string; language: string; [fact: string]: unknown };
  schema: Schema;
  /** The texts of an answer that will be printed. */
  textsOf(answer: z.output<Schema>): string[];
  moreFaults?(answer: z.output<Schema>): string[];
}

/** Asks for prose, and once more with its faults. Gives up in time for the figures to go out without it. */
export async function askForProse<Schema extends z.ZodType>(
  ctx: Context,
  run: Run,
  ask: Ask,
  job: ProseJob<Schema>,
): Promise<z.output<Schema> | Refusal> {
  const question = (work: object) => openingMessage(ctx, run.task, JSON.stringify(work));
  const prose = askUntilAccepted(ask, { ...job, attempts: ATTEMPTS, question }, async (answer) => {
    const inProse = job.textsOf(answer).flatMap((text) => proseFaults(text, job.work.language, job.work, today(ctx)));
    const faults = [...inProse, ...(job.moreFaults?.(answer) ?? [])];
    return faults.length > 0 ? refusal("GUARD", faults.join(" ")) : answer;
  });
  const timer = new AbortController();
  const timeLeft = Math.max(0, Number(run.deadline) - ctx.now().getTime() - RESERVE_MS);
  const tooSlow = refusal("MODEL_SLOW", "The model did not answer in time.");
  const timeUp = sleep(timeLeft, tooSlow, { signal: timer.signal }).catch(() => tooSlow);
  return Promise.race([prose, timeUp]).finally(() => timer.abort());
}
