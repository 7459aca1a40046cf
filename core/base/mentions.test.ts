import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mentionsIn, withoutAddress } from "./mentions.ts";

test("an address is found and taken out wherever it stands, in JSON too, and no longer one is touched", async () => {
  const address = fc.constantFrom("nora@firm.example", "t.o'neil+x@firm.example", "r&d@firm.example");
  const before = fc.constantFrom("", "Ask ", "\n", "\t", "\f", "<", '"', "'", "mailto:", "?to=", "so...", "«", "- ");
  const behind = fc.constantFrom("", ".", ". Then", ">", "\n", '"', "'s", ",", "?", "»");
  const others =
    " d@firm.example bo&nora@firm.example xnora@firm.example a.nora@firm.example nora@firm.example.org nora@firm.examples";
  const property = fc.property(address, before, behind, fc.boolean(), (one, start, end, shouted) => {
    const text = `${start}${shouted ? one.toUpperCase() : one}${end}${others}`;
    const erased = `${start}[erased]${end}${others}`;
    expect(withoutAddress(text, one)).toBe(erased);
    expect(JSON.parse(withoutAddress(JSON.stringify(text), one))).toBe(erased);
    expect(mentionsIn(JSON.stringify(JSON.stringify(text)))[0]).toBe(one);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
