import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Person } from "./person.ts";

const person = new Person("zoe@firm.example", ["Dr. Zoë Müller-Quux", "Zoë"], true);

test.each([
  ["Ask Zoë Müller-Quux.", "Ask [erased]."],
  ["ZOË MÜLLER QUUX <Zoe@firm.example>", "[erased] <[erased]>"],
  ["Quux, Zoë Müller", "[erased]"],
  ["/directory/zoe-muller-quux-1a2b3c/", "/directory/erased-1a2b3c/"],
  [String.raw`{"text":"Yours,\nZoë\nMüller-Quux\n"}`, String.raw`{"text":"Yours,\n[erased]\n"}`],
  ["Zoë alone, or Zoë Müller-Quuxer", "Zoë alone, or Zoë Müller-Quuxer"],
  ["zoe-muller-quux@other.example", "zoe-muller-quux@other.example"],
])("%s becomes %s", (text, without) => expect(person.removedFrom(text)).toBe(without));

test("whatever a name holds, JSON stays JSON, the name is gone, and the search in SQL would have found it", () => {
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a", "n", "É", "李", " ", "-", ".", "(", "*", '"', "\\", "\n", ","), maxLength });
  const word = fc
    .tuple(fc.constantFrom("Ab", "Éa", "李"), text(3))
    .map((parts) => parts.join("").replace(/[",\\\n]/g, ""));
  const check = (first: string, last: string, before: string, after: string) => {
    const one = new Person("a@b.example", [`${first}${before && ","} ${last}`], true);
    const json = JSON.stringify({ text: `${before} ${first} ${last} ${after}` });
    const lower = json.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    expect(one.hasName(json)).toBe(true);
    expect(one.telltales().some((all) => all.every((part) => lower.includes(part)))).toBe(true);
    expect(one.hasName(JSON.parse(one.removedFrom(json)).text)).toBe(false);
  };
  return fc.assert(fc.property(word, word, text(8), text(8), check), { seed: 1, numRuns: 300 });
});
