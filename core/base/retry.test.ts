import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PATIENCE, retryDelay } from "./retry.ts";
import { HOUR, MINUTE, SECOND } from "./time.ts";

test("a run is tried again at once, within 5 and within 30 minutes, and then given up", async () => {
  await fc.assert(
    fc.property(fc.string(), (key) => {
      const [first, second = 0, third = 0, fourth] = [1, 2, 3, 4].map((failures) =>
        retryDelay(PATIENCE.run, { failures, key }),
      );
      expect([first, Math.ceil(second / MINUTE), fourth]).toEqual([0, 5, undefined]);
      expect(third).toBeGreaterThanOrEqual(27 * MINUTE);
      expect(third).toBeLessThanOrEqual(30 * MINUTE);
    }),
    { seed: 1 },
  );
});

test("a retry-after is never undercut, and hardly outlasted", async () => {
  await fc.assert(
    fc.property(fc.string(), fc.integer({ min: 1, max: 9 }), fc.nat(HOUR), (key, failures, retryAfterMs) => {
      const delay = retryDelay(PATIENCE.run, { failures, key, retryAfterMs });
      expect(delay).toBeGreaterThanOrEqual(retryAfterMs);
      expect(delay).toBeLessThanOrEqual(retryAfterMs * 1.1 + 1);
    }),
    { seed: 1 },
  );
  expect(retryDelay(PATIENCE.run, { failures: 10, key: "", retryAfterMs: SECOND })).toBeUndefined();
});

test("work that failed together does not come back together, and a takedown is never given up", () => {
  const delays = Array.from({ length: 100 }, (_, n) => retryDelay(PATIENCE.effect, { failures: 1, key: `mail:${n}` }));
  expect(new Set(delays).size).toBeGreaterThan(90);
  expect(retryDelay(PATIENCE.takedown, { failures: 1000, key: "" })).toBeGreaterThan(13 * MINUTE);
});
