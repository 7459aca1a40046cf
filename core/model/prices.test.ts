import * as fc from "fast-check";
import { expect, test } from "vitest";
import { settingsSchema } from "../base/settings/settings.ts";
import { costOf, priceOf, worstCaseOf } from "./prices.ts";

const settings = settingsSchema.parse({ money: { perDollar: 0.8 } });
const usage = (input: number, written: number, read: number, output: number) =>
  ({
    input_tokens: input,
    cache_creation_input_tokens: written,
    cache_read_input_tokens: read,
    output_tokens: output,
  }) as any;

test("usage is priced by kind of token, at the set rate, and a long prompt at its own prices", () => {
  expect(costOf(settings, priceOf(settings, "claude-sonnet-5-6")!, usage(1000, 2000, 10_000, 500))).toBeCloseTo(
    (2000 + 5000 + 1000 + 5000) * 0.8,
    -1,
  );
  expect(costOf(settings, priceOf(settings, "claude-haiku-5-5")!, usage(1000, 0, 100_000, 0))).toBeCloseTo(
    (500 + 5000) * 0.8,
    -1,
  );
});

test.each(["claude-sonet-5-6", "constructor", ""])("%j has no price", (model) => {
  expect(priceOf(settings, model)).toBeUndefined();
});

test("no call can cost more than was reserved, even at one token a byte", async () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  await fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(settings.prices)),
      fc.string({ unit: "binary" }),
      fc.nat(4000),
      share,
      share,
      (model, text, times, a, b) => {
        const content = text.repeat(times);
        const price = priceOf(settings, model)!;
        const tokens = Buffer.byteLength(content);
        const written = Math.floor(tokens * a);
        const read = Math.floor((tokens - written) * b);
        const worst = worstCaseOf(settings, price, { model, max_tokens: 4000, messages: [{ role: "user", content }] });
        expect(costOf(settings, price, usage(tokens - written - read, written, read, 4000))).toBeLessThanOrEqual(worst);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
