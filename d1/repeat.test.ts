import { expect, test, vi } from "vitest";
import { repeating } from "./repeat.ts";

test.each([
  "D1_ERROR: Network connection lost.",
  "D1_ERROR: Internal error in D1 DB storage caused object to be reset.",
  "D1_ERROR: D1 DB reset because its code was updated.",
  "put: We encountered an internal error. Please try again. (10001)",
])("a call is repeated after: %s", async (message) => {
  const call = vi.fn().mockRejectedValueOnce(new Error(message)).mockResolvedValue("done");
  expect(await repeating(call)).toBe("done");
});

test.each([
  ["D1_ERROR: broken precondition 0: SQLITE_CONSTRAINT", 1],
  ["D1_ERROR: D1 DB is overloaded. Too many requests queued.", 1],
  ["D1_ERROR: Network connection lost.", 4],
])("a call that keeps failing with %s is made %i times", async (message, times) => {
  const call = vi.fn().mockRejectedValue(new Error(message));
  await expect(repeating(call)).rejects.toThrow(message);
  expect(call).toHaveBeenCalledTimes(times);
});
