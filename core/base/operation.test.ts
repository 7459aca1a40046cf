import { expectTypeOf, test } from "vitest";
import type { Operation } from "./operation.ts";

type Rest = Pick<Operation, "name" | "summary" | "input" | "output" | "run">;

// The compiler makes these assertions.
test("an operation that the agent can call has to state its reach", () => {
  expectTypeOf<Rest & { callers: ["operator"] }>().toExtend<Operation>();
  expectTypeOf<Rest & { callers: ["agent"]; reach: "none" }>().toExtend<Operation>();
  expectTypeOf<Rest & { callers: ["agent"] }>().not.toExtend<Operation>();
  expectTypeOf<Rest & { callers: ["agent", "operator"] }>().not.toExtend<Operation>();
});
