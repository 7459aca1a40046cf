import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { today } from "../../base/tallies.ts";
import { MINUTE } from "../../base/time.ts";
import { missingNumbers } from "../../editorial/claims/numbers.ts";
import type { Wording } from "../../editorial/claims/quantities.ts";
import { openingMessage } from "../../runs/playbooks/brief.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { promisesIn } from "../commitments/promises.ts";

/** Left of the run's time for sending the figures, should the model not answer. */
const RESERVE_MS = MINUTE / 2;
const ATTEMPTS = 2;

/** Their texts tell what was done, so the prose may repeat their numbers. Digits in any other, such as an error's, vouch for nothing. */
const TOLD = ["published", "results", "note", "titles"];

/** The numbers that code has counted. "Two of these" is true of any list with two entries or more. */
function evidenceIn(value: unknown, language: string, isTold = false): Wording[] {
  if (typeof value === "number") return [{ text: `${value}`, language: "en" }];
  if (typeof value === "string") return isTold ? ["en", language].map((one) => ({ text: value, language: one })) : [];
  if (Array.isArray(value))
    return value.flatMap((item, n) => [n + 1, item].flatMap((one) => evidenceIn(one, language, isTold)));
  const fields = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return fields.flatMap(([name, inner]) => evidenceIn(inner, language, TOLD.includes(name)));
}

/** What is wrong with a model's prose about this work; empty if nothing is. */
export function proseFaults(text: string, language: string, work: object, day: string): string[] {
  const evidence = evidenceIn(work, language);
  return [
    ...missingNumbers({ text, language }, evidence).map((number) => `${number} is not among the figures.`),
    ...(/[<>[\]@]|:\/\/|www\./.test(text) ? ["It holds a link, an address or markup."] : []),
    ...promisesIn(text, day).map(({ what }) => `This names a deadline, which only a commitment may do: ${what}`),
  ];
}

interface ProseJob<Schema extends z.ZodType> {
  /** What happened. The prose is held against its numbers. */
  counted: object;
  /** The job's name, and what else the model has to know. */
  given: { job: string; [fact: string]: unknown };
  schema: Schema;
  /** The texts of an answer that will be printed. */
  textsOf(answer: z.output<Schema>): string[];
  moreFaults?(answer: z.output<Schema>): string[];
}

/** Gives up on the model in time for the figures to go out without it. */
export async function inTime<Answer>(ctx: Context, run: Run, work: () => Promise<Answer>): Promise<Answer | Refusal> {
  const timeLeft = Number(run.deadline) - ctx.now().getTime() - RESERVE_MS;
  const tooSlow = refusal("MODEL_SLOW", "The model did not answer in time.");
  if (timeLeft <= 0) return tooSlow;
  const timer = new AbortController();
  const timeUp = sleep(timeLeft, tooSlow, { signal: timer.signal }).catch(() => tooSlow);
  return Promise.race([work(), timeUp]).finally(() => timer.abort());
}

/** Asks for prose in the owner's language, and once more with its faults. */
export function askForProse<Schema extends z.ZodType>(
  ctx: Context,
  run: Run,
  ask: Ask,
  job: ProseJob<Schema>,
): Promise<z.output<Schema> | Refusal> {
  const { language, money } = ctx.settings;
  const work = { ...job.given, language, currency: money.currency, ...job.counted };
  const question = (given: object) => openingMessage(ctx, run.task, JSON.stringify(given));
  return inTime(ctx, run, () =>
    askUntilAccepted(ask, { work, schema: job.schema, attempts: ATTEMPTS, question }, async (answer) => {
      const inProse = job.textsOf(answer).flatMap((text) => proseFaults(text, language, job.counted, today(ctx)));
      const faults = [...inProse, ...(job.moreFaults?.(answer) ?? [])];
      return faults.length > 0 ? refusal("GUARD", faults.join(" ")) : answer;
    }),
  );
}
