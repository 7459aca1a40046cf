import type { z } from "zod";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { asWork } from "../pipeline/stage-work.ts";

/** Asks again while a guard refuses the answer, showing it why. A duplicate gets no such chance to be reworded. */
export async function askUntilAccepted<Schema extends z.ZodType, Accepted>(
  ask: Ask,
  { work, schema, attempts }: { work: object; schema: Schema; attempts: number },
  accept: (answer: z.output<Schema>) => Promise<Accepted | Refusal>,
): Promise<Accepted | Refusal> {
  let again = {};
  for (let attempt = 1; ; attempt++) {
    const answer = await ask(asWork({ ...work, ...again }), schema);
    if (refused(answer)) return answer;
    const accepted = await accept(answer);
    if (!refused(accepted) || accepted.code !== "GUARD" || attempt === attempts) return accepted;
    again = { yourLastAnswer: answer, refusedBecause: accepted.message };
  }
}
