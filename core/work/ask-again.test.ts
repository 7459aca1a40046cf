import { expect, test } from "vitest";
import { z } from "zod";
import { type Refusal, refusal } from "../base/refusal.ts";
import type { Ask } from "../runs/playbooks/routine.ts";
import { askUntilAccepted } from "./ask-again.ts";

/** The model answers 1, 2, 3 and so on. */
async function asking(accept: (answer: number) => string | Refusal) {
  const questions: unknown[] = [];
  const ask: Ask = async (question, schema) => schema.parse(questions.push(JSON.parse(question as string)));
  const job = { work: { job: "count" }, schema: z.number(), attempts: 3, question: JSON.stringify };
  return { questions, result: await askUntilAccepted(ask, job, async (answer) => accept(answer)) };
}

test("the model is shown only its last answer and why a guard refused it", async () => {
  const { questions, result } = await asking((n) => (n < 3 ? refusal("GUARD", `${n} is too small`) : "accepted"));

  expect(result).toBe("accepted");
  expect(questions).toEqual([
    { job: "count" },
    { job: "count", yourLastAnswer: 1, refusedBecause: "1 is too small" },
    { job: "count", yourLastAnswer: 2, refusedBecause: "2 is too small" },
  ]);
});

test.for([
  ["GUARD", 3],
  ["DUPLICATE", 1],
] as const)("after refusals with %s, %i answers have been paid for", async ([code, paid]) => {
  const { questions, result } = await asking((n) => refusal(code, `Not ${n}`));

  expect(result).toMatchObject({ code, message: `Not ${paid}` });
  expect(questions).toHaveLength(paid);
});
