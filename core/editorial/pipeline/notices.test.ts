import { expect, test } from "vitest";
import { sampleArticle } from "../format/sample-article.ts";
import { takesBack } from "./notices.ts";

const body = "## Of 12 ferries\n\nThe ferry is late [1]. Read on. It sank.\n\n> [!assessment low]\n> Take the bus.";
const evidence = [{ markers: [], quotes: [], overruled: { place: "body", text: "It sank." } }];
const earlier = sampleArticle({ title: "3 ferries carry 40 cars", keyword: "ferry 7", evidence }, body);

test.each([
  ["40 cars", "41 cars", true],
  ["3 ferries carry 40", "40 ferries carry 3", true],
  ["3 ferries", "Ferries", true],
  ["12 ferries", "twenty ferries", true],
  ["is late", "is early", true],
  [" It sank.", "", true],
  ["low]", "high]", true],
  ["the bus", "the ferry", true],
  ["carry", "take", false],
  ["ferry 7", "ferry 8", false],
  ["Read on.", "More below. It is blue [1].", false],
])("changing %j to %j calls for a notice: %s", (from, to, wanted) => {
  const { title, keyword } = earlier.meta;
  const next = sampleArticle(
    { title: title.replace(from, to), keyword: keyword.replace(from, to) },
    body.replace(from, to),
  );
  expect(takesBack(earlier, next)).toBe(wanted);
});
