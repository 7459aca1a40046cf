import { expect, test } from "vitest";
import { readSource } from "./read-source.ts";
import { readSample } from "./testing/read-sample.ts";
import { PDF_PICTURE, pdfText, samplePdf } from "./testing/sample-pdf.ts";

const lines = (top, ...texts) => texts.map((text, index) => pdfText(text, top - 12 * index)).join("");
const TITLE = pdfText("Rye and Sleep", 750, 20);
const paperOf = async (pages, trailer = "") => (await readSample(samplePdf(pages, trailer))).records[0];

test("lines are joined into paragraphs, and only the typesetter's hyphens go", async () => {
  const first = lines(700, "Both hyper-", "tension and well-", "being rose in pre-", "and post-tests of COVID-", "19.");
  const paper = await paperOf([first + lines(600, "We asked about well-being daily."), "", lines(700, "The end.")]);

  expect(paper.pageTexts).toEqual([
    "Both hypertension and well-being rose in pre- and post-tests of COVID-19.\n\nWe asked about well-being daily.",
    "",
    "The end.",
  ]);
});

test("a word is made whole where its hyphen is missing from the text layer", async () => {
  const { text } = await paperOf([lines(700, "The sourdough rose, and the sour", "dough fell in", "to the rye.")]);
  expect(text).toBe("The sourdough rose, and the sourdough fell in to the rye.");
});

test("a power does not become another number", async () => {
  const { text } = await paperOf([pdfText("10", 700) + pdfText("6", 704, 6, 61.2) + pdfText("cells", 700, 10, 68)]);
  expect(text).toBe("10⁶ cells");
});

test("the title is the largest type, where the declared one is a file's name", async () => {
  const paper = await paperOf([TITLE + lines(700, "Some words.")], "/Info << /Title (Microsoft Word - final.docx) >>");
  expect(paper.title).toBe("Rye and Sleep");
});

test.each([
  ["its title page", [TITLE + lines(700, "https://doi.org/10.5555/Own.")], "10.5555/own"],
  ["a broken line", [TITLE + lines(700, "doi:10.5555/own-", "2024")], "10.5555/own-2024"],
  ["its references", [TITLE + lines(700, "References") + lines(660, "Oats. doi:10.5555/other")], null],
  ["references in the same type", [TITLE + lines(700, "References", "Oats. doi:10.5555/other")], null],
  ["a footnote", [TITLE + lines(60, "1 Sample, A., Oats, doi:10.5555/other")], null],
  [
    "a list under any heading",
    [TITLE + lines(700, "Read on") + lines(660, "Muster B, Probe C. Oats. 2019. doi:10.5555/other")],
    null,
  ],
  [
    "a line below a reference",
    [TITLE + lines(700, "Muster B. Oats. 2019;4:11.") + pdfText("DOI: 10.5555/other", 660, 8)],
    null,
  ],
  [
    "the letter above it",
    [
      pdfText("1. Muster B. Oats. 2019.", 790) +
        pdfText("DOI: 10.5555/other", 775, 8) +
        TITLE +
        lines(700, "DOI: 10.5555/own"),
    ],
    "10.5555/own",
  ],
  ["a template", [TITLE + lines(700, "https://doi.org/10.5555/nnnnnnn.nnnnnnn")], null],
  ["a later page", [TITLE, lines(700, "Text."), lines(700, "doi:10.5555/other")], null],
])("a DOI in %s", async (_, pages, doi) => {
  expect((await paperOf(pages)).doi).toBe(doi);
});

const key = `<${"ab".repeat(32)}>`;
const stamped = PDF_PICTURE + pdfText("Downloaded from the Sample Library", 10);

test.each([
  ["SCAN", samplePdf([PDF_PICTURE])],
  ["SCAN", samplePdf([TITLE, stamped, stamped])],
  [
    "ENCRYPTED",
    samplePdf([TITLE], `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`),
  ],
  ["BROKEN_FILE", samplePdf([TITLE]).subarray(0, 120)],
  ["TOO_MANY_PAGES", samplePdf(Array.from({ length: 1001 }, () => TITLE))],
])("%s is refused by name", async (code, pdf) => {
  expect(await readSource(pdf, { name: "rye.pdf" })).toMatchObject({
    code,
    message: expect.stringMatching(/^rye\.pdf /),
  });
});

test("the caller keeps its bytes", async () => {
  const bytes = new Uint8Array(samplePdf([TITLE]));
  await readSample(bytes);
  expect(bytes).toEqual(new Uint8Array(samplePdf([TITLE])));
});

test("a glyph whose font does not say what it means is marked", async () => {
  const font = "/Encoding << /Differences [3 /H11002 54 /H11006 49 /one.oldstyle] >>";
  const { text } = (await readSample(samplePdf([lines(700, "\u00032.4, 1264")], "", font))).records[0];
  expect(text).toBe("\ufffd2.4, 12\ufffd4");
});

test("the reference list is left out, and the methods after it stay", async () => {
  const list = lines(700, "References") + lines(660, "1. Muster B, Probe C. Oats cure colds. J Sample 2019;4:11.");
  const paper = await paperOf([TITLE, list, lines(700, "Methods") + lines(660, "We baked rye.")]);
  expect(paper.pageTexts).toEqual(["Rye and Sleep", "", "Methods\n\nWe baked rye."]);
});
