import * as fc from "fast-check";
import { expect, test } from "vitest";
import { headerLine } from "./compose.ts";
import { textRefusal } from "./text-guard.ts";

const OURS = "https://news.example/articles/rain/\nFounded in 1999, with 1'200 members and a share of 3.5 per cent";

test.for([
  ["See https://news.example/articles/rain/.", undefined],
  ["More on news.example, z.B. the rain. Since 1999: 1,200 members, 3,5 Prozent.", undefined],
  ["You wrote of 17 cases.", undefined],
  ["We have 40,000 readers.", "UNKNOWN_FIGURE"],
  ["See https://news.example.hostile.example/", "UNKNOWN_LINK"],
  ["See https://news.example/articles/invented/", "UNKNOWN_LINK"],
  ["See theirs.example", "UNKNOWN_LINK"],
  ["See t.example/a", "UNKNOWN_LINK"],
  ["Write to thief@news.example", "UNKNOWN_LINK"],
  ["Dear [name]", "PLACEHOLDER"],
  [" ", "BAD_LENGTH"],
])("%s", ([text, code]) => expect(textRefusal(text!, OURS, "17 cases, see theirs.example")?.code).toBe(code));

test("no text becomes a second header line or an encoded word", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\r\n", "\n", "\u2028", "\u0085", "=", "?", "Bcc: x"),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    expect(headerLine(pieces.join(""))).not.toMatch(/[\p{Cc}\u2028\u2029]|=\?/u);
  });
  await fc.assert(property, { seed: 1 });
});
