import * as fc from "fast-check";
import { expect, test } from "vitest";
import { articleParts, writeArticle } from "../../core/editorial/format/article-file.ts";
import { sampleArticle } from "../../core/editorial/format/sample-article.ts";
import { draftOf } from "./story.ts";

test("the build reads any front matter as the guards do", async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "\n---\n",
      ": ",
      " #",
      '"',
      "'",
      "null",
      "1_000",
      "2027-03-01",
      "\r\n",
      "\n ",
      "\t",
      "\u0085",
      "\u2028",
      "&a",
    ),
    fc.string({ unit: "binary", maxLength: 8 }),
  );
  const texts = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(texts, (text) => {
      const content = writeArticle(
        sampleArticle({ title: text, evidence: [{ markers: [0], quotes: [{ n: 1, text: text.repeat(9) }] }] }),
      );
      const draft = draftOf({ path: "/articles/sample-library/", kind: "article", content });
      expect(draft.meta).toEqual(articleParts(content).meta);
    }),
    { seed: 1, numRuns: 300 },
  );
});
