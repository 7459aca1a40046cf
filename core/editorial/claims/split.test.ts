import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitClaims } from "./split.ts";

const split = (body, language = "en") => splitClaims({ meta: { title: "", description: "", language }, body });

test("each claim has its place, line, context and markers", () => {
  const body = "## Head\n\nIt *rose*.[1] It fell [2], [3].\nNobody knows.\n\n| A | B |\n|---|---|\n| x | 5 [1] |";
  expect(splitClaims({ meta: { title: "Title", description: "About", language: "en" }, body })).toMatchObject([
    { place: "title", line: 0, text: "Title", cites: [], context: "", markers: [] },
    { place: "description", line: 0, text: "About", cites: [], context: "Title", markers: [] },
    { place: "heading", line: 1, block: 0, text: "Head", cites: [], context: "", markers: [] },
    { place: "body", line: 3, text: "It rose.", cites: [1], context: "Head:", markers: [0] },
    { place: "body", line: 3, text: "It fell.", cites: [2, 3], context: "Head: It rose.", markers: [1, 2] },
    {
      place: "body",
      line: 4,
      block: 9,
      text: "Nobody knows.",
      cites: [],
      context: "Head: It rose. It fell.",
      markers: [],
    },
    {
      place: "table",
      line: 6,
      text: "A | B",
      cites: [],
      context: "Head: It fell. Nobody knows.",
      markers: [],
      isTableHead: true,
    },
    { place: "table", line: 8, text: "x | 5", cites: [1], context: "Head: A | B", markers: [3] },
  ]);
});

test.each([
  [
    "en",
    [
      "Dr. J. Smith et al. (2020) gave 1.5 mg, e.g. Aspirin, in the U.S. Army.",
      "45 people took vitamin D.",
      "Pain fell.",
    ],
  ],
  ["en", ["It is sold in the U.S.", "The price is No. 1.", "mRNA is not.", '"Why?" she asked.']],
  [
    "de",
    ["Am 3. Mai kamen z. B. Prof. Meier und ca. 20 Gäste zum 100. Geburtstag.", "Es waren 12.", "Kinder fehlten."],
  ],
  ["de", ["Es kostet 3 Mio. Franken bzw. 2 Mrd. Yen.", "Das war 2020.", "20 Jahre vergingen."]],
])("sentences in %s: %j", (language, sentences) => {
  expect(split(sentences.join(" "), language).map(({ text }) => text)).toEqual(sentences);
});

test("the number of a list item is part of its claim, unless the list counts from 1", () => {
  const texts = (body) => split(body).map(({ text }) => text);
  expect(texts("4711. Workers were hurt.\n1. So were guests.")).toEqual([
    "4711. Workers were hurt.",
    "4712. So were guests.",
  ]);
  expect(texts("340)")).toEqual(["340."]);
  expect(texts("1. Wash it.\n2. Dry it.")).toEqual(["Wash it.", "Dry it."]);
});

test("a German ordinal ends no sentence", () => {
  const sentences = ["Sie feiert ihr 25. Jubiläum.", "Musterdorfs 3. Hallenbad bleibt zu."];
  expect(split(sentences.join(" "), "de").map(({ text }) => text)).toEqual(sentences);
  expect(split("Sie wurde gestern 2. Siegerin [1]. Es waren 12 [1]. Kinder fehlten [1].", "de")).toHaveLength(3);
});

test("a marker after the full stop stays with its sentence", () => {
  expect(split("It rose. [1] It fell.[2]It ended.").map(({ cites }) => cites)).toEqual([[1], [2], []]);
});

test("every word and every marker is in exactly one claim", async () => {
  const inline = fc.constantFrom(
    "W",
    "W.",
    "W [1].",
    "W.[2]",
    "*W*",
    "`W`",
    "[W](/a/ 'W')",
    "![W](/a.png)",
    "Dr. W",
    "3. W?",
    "W\\*",
  );
  const line = fc.array(inline, { minLength: 1, maxLength: 6 }).map((parts) => `W ${parts.join(" ")}`);
  const frame = fc.constantFrom(
    "@",
    "@\n@",
    "## @",
    "- @\n  - @",
    "> @",
    "| @ |\n|---|\n| @ |",
    "```\nW\n```",
    "<p>W</p>",
  );
  await fc.assert(
    fc.property(fc.array(fc.tuple(frame, line)), fc.constantFrom("en", "de"), (blocks, language) => {
      let count = 0;
      const marked = blocks.map(([block, words]) => block.replaceAll("@", words)).join("\n\n");
      const body = marked.replaceAll("W", () => `Word${count++}`);
      const claims = split(body, language);
      const words = (text) => (text.match(/Word\d+/g) ?? []).toSorted();
      expect(words(claims.map(({ text }) => text).join(" "))).toEqual(words(body));
      expect(claims.flatMap(({ markers }) => markers)).toEqual([...(body.match(/\[\d\]/g) ?? []).keys()]);
    }),
    { seed: 1 },
  );
});
