import * as fc from "fast-check";
import { expect, test } from "vitest";
import { articleParts, readArticle, splitArticle, writeArticle } from "./article-file.ts";
import { sampleArticle } from "./sample-article.ts";

const file = writeArticle(sampleArticle());

test("any title survives writing and reading", async () => {
  const piece = fc.oneof(
    fc.constantFrom("\n---\n", ": ", " #", '"', "'", "null", "2027", "\r\n", "&a"),
    fc.string({ unit: "grapheme" }),
  );
  const titles = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join("").trim());
  await fc.assert(
    fc.property(titles, (title) => {
      fc.pre(title !== "" && title.length <= 200);
      const article = sampleArticle({ title }, "    code\n\n---\n\nText [1].");
      expect(readArticle(writeArticle(article))).toEqual(article);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["a byte order mark", `\uFEFF${file}`],
  ["CRLF", file.replaceAll("\n", "\r\n")],
  ["CR", file.replaceAll("\n", "\r")],
  ["blank lines first", `\n\n${file}`],
  ["trailing spaces", file.replaceAll("\n", " \n")],
])("a file with %s reads like a clean one", (_, text) => {
  expect(readArticle(text)).toEqual(sampleArticle());
});

test("a refusal names line and field", () => {
  const text = writeArticle(sampleArticle({ slug: "Not A Slug" }));
  expect(readArticle(text)).toMatchObject({
    code: "BAD_FRONT_MATTER",
    message: expect.stringContaining("line 4: slug"),
  });
});

test("600 claims with two long quotes each stay out of the front matter, and come back whole", () => {
  const quote = { n: 1, text: 'A "long" quote -->\n'.repeat(30) };
  const evidence = Array.from({ length: 600 }, (_, marker) => ({ markers: [marker], quotes: [quote, quote] }));
  const text = writeArticle(sampleArticle({ evidence }));
  expect(splitArticle(text).head).toBe(splitArticle(file).head);
  expect(articleParts(text).meta?.evidence).toEqual(evidence);
});

test("a body cannot bring evidence of its own", () => {
  const article = sampleArticle({}, "<!-- evidence [] -->\nText.");
  expect(readArticle(writeArticle(article))).toEqual(article);
});

test("an article of format 2 opens whole, however much evidence its front matter holds", () => {
  const text = "q".repeat(500_000);
  const evidence = `evidence:\n  - n: 1\n    quotes:\n      - text: ${text}\n        page: 2\n  - n: 1\n    quotes: []\n    overruled: true\n`;
  expect(readArticle(file.replace("sources:", `${evidence}sources:`))).toEqual(
    sampleArticle({
      evidence: [
        { markers: [0], quotes: [{ n: 1, text, page: 2 }] },
        { markers: [1], quotes: [], overruled: { place: "body" } },
      ],
    }),
  );
});
