import { expect, test } from "vitest";
import { sampleArticle } from "../format/sample-article.ts";
import { correctionsOf, takesBack } from "./notices.ts";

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

test("an update's note names what was added and what it changed, and is no correction", () => {
  const [known] = earlier.meta.sources;
  const added = { ...known, n: 2, id: "s_new", authors: ["Sample, Ada", "Sample, Bo"], year: 2027 };
  const next = sampleArticle({ ...earlier.meta, sources: [known, added] }, body.replace("low]", "moderate]"));
  const now = new Date("2027-03-03T08:00:00Z");
  expect(correctionsOf(earlier, next, "Ferries fare better.", now, [known.id, "s_new"])).toEqual([
    {
      date: now.toISOString(),
      update: true,
      text:
        "Ferries fare better. New evidence was added: Sample et al. (2027). Statements in this article were changed or " +
        "removed. The certainty of the evidence went from low to moderate.",
    },
  ]);
  expect(correctionsOf(earlier, next, null, now, ["s_left_out"])).toEqual([{ date: now.toISOString() }]);
});
