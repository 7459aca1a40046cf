import { expectTypeOf, test } from "vitest";
import type { FitForForms, Operation } from "./operation.ts";
import type { said } from "./shapes.ts";

type Rest = Pick<Operation, "name" | "summary" | "input" | "output" | "run">;

// The compiler makes these assertions.
test("an operation that the agent can call has to state its reach", () => {
  expectTypeOf<Rest & { callers: ["operator"] }>().toExtend<Operation>();
  expectTypeOf<Rest & { callers: ["agent"]; reach: "none" }>().toExtend<Operation>();
  expectTypeOf<Rest & { callers: ["agent"] }>().not.toExtend<Operation>();
  expectTypeOf<Rest & { callers: ["agent", "operator"] }>().not.toExtend<Operation>();
});

test("what an operator can change has to give a message, and state what it can cost", () => {
  type Writes = Rest & { callers: ["operator"] };
  expectTypeOf<Writes & { reads: true }>().toExtend<FitForForms>();
  expectTypeOf<Writes & { output: typeof said; loses: "nothing" }>().toExtend<FitForForms>();
  expectTypeOf<Writes & { output: typeof said }>().not.toExtend<FitForForms>();
  expectTypeOf<Writes & { loses: "nothing" }>().not.toExtend<FitForForms>();
});
