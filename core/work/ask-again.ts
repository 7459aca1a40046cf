import type { z } from "zod";
import { type Refusal, refused } from "../base/refusal.ts";
import { asWork } from "../model/ask.ts";
import type { Ask } from "../runs/playbooks/routine.ts";

interface Job<Schema> {
  work: object;
  schema: Schema;
  /** How many answers are paid for at most. */
  attempts: number;
  /** For the one job of a run that can wait, if its work can change meanwhile. `accept` judges the answer as things are then. */
  name?: string;
  /** Turns the work into the message. The default is `asWork`. */
  question?(work: object): string | Promise<string>;
}

/**
 * Asks again while `accept` refuses the answer with the code `GUARD`, and shows the model its answer and the reason.
 * Any other refusal ends it at once: a duplicate, say, gets no chance to be reworded.
 */
export async function askUntilAccepted<Schema extends z.ZodType, Accepted>(
  ask: Ask,
  { work, schema, attempts, name, question = asWork }: Job<Schema>,
  accept: (answer: z.output<Schema>) => Promise<Accepted | Refusal>,
): Promise<Accepted | Refusal> {
  let correction = {};
  for (let attempt = 1; ; attempt++) {
    const answer = await ask(await question({ ...work, ...correction }), schema, name && `${name} ${attempt}`);
    if (refused(answer)) return answer;
    const accepted = await accept(answer);
    if (!refused(accepted) || accepted.code !== "GUARD" || attempt >= attempts) return accepted;
    correction = { yourLastAnswer: answer, refusedBecause: accepted.message };
  }
}
