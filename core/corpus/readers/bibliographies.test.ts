import { expect, test } from "vitest";
import { readSource } from "./read-source.ts";
import { readSample } from "./testing/read-sample.ts";

test("BibTeX is read with its abbreviations, accents and braces", async () => {
  const bib = String.raw`% @article{off, title={Commented out}}
    @comment{@book{no, title={No}}}
    @string{bake = "Baking"}
    @Article(rye24,
      title = "{\"U}ber {Rye} \& \emph{Stra{\ss}e} -- $\alpha$", author = {Ad\'{a}n, A. and {Salt and Flour Ltd} and others},
      journal = bake # { Letters}, year = 2024, month = mar, doi = {10.5555/A\_b},
      abstract = {5% paid $3 or $4 for $10^{3}$ grains, ~5 each (p < 0.05).}
    )
    @misc{bare, crossref = {rye24}}`;

  expect((await readSample(bib)).records).toMatchObject([
    {
      id: "rye24",
      title: "Über Rye & Straße – α",
      authors: ["Adán, A.", "Salt and Flour Ltd"],
      publisher: "Baking Letters",
      doi: "10.5555/a_b",
      text: "5% paid $3 or $4 for 10³ grains, ~5 each (p < 0.05).",
    },
    { title: "bare", year: 2024, doi: null, text: "", pageTexts: [] },
  ]);
});

test("an entry that is not closed is refused with its line", async () => {
  const bib = "@book{a, title={A}}\n\n@book{b, title={B}\n@book{c, title={C}}";
  expect(await readSource(Buffer.from(bib), {})).toMatchObject({
    code: "BROKEN_FILE",
    message: expect.stringContaining("line 3"),
  });
});

test("abbreviations that double with every line are refused", async () => {
  const doubling = Array.from({ length: 60 }, (_, n) => `@string{s${n + 1} = s${n} # s${n}}`).join("\n");
  expect(await readSource(Buffer.from(doubling), {})).toMatchObject({ code: "BROKEN_FILE" });
});

test("RIS is read with a preamble, wrapped lines, word-processor dashes and a missing last ER", async () => {
  const ris = `Provider: Sample\n\nTY  - JOUR\nTI  - Rye and\n  <i>sleep</i>\nAB\u00a0 – Short, p<a.\nPY  - 2024///\nER  -\n
TY  - BOOK\nT1  - Oats\nUR  - https://doi.org/10.5555/oats`;

  expect((await readSample(ris)).records).toMatchObject([
    { title: "Rye and sleep", text: "Short, p<a.", year: 2024, doi: null },
    { title: "Oats", text: "", doi: "10.5555/oats" },
  ]);
});

const JATS = `<!DOCTYPE article [<!ENTITY x SYSTEM "rye.txt">]><article><front><article-meta>
<article-id pub-id-type="doi">10.5555/Rye</article-id><title-group><article-title>On <italic>Rye</italic></article-title></title-group>
<contrib-group><contrib><name><surname>Sample</surname><given-names>Ada</given-names></name></contrib></contrib-group>
<pub-date><year>2021</year></pub-date><abstract><p>Rye <strike>never </strike>rose.</p></abstract></article-meta></front>
<back><ref-list><ref>Oats cure colds.</ref></ref-list></back></article>`;
const ENDNOTE = `<xml><records><record><contributors><authors><author><style>Sample, Ada</style></author></authors></contributors>
<titles><title>On Rye</title></titles><dates><year>2021</year></dates><abstract>Rye rose.</abstract>
<electronic-resource-num>10.5555/Rye</electronic-resource-num></record></records></xml>`;
const CSL = `[{"type":"article-journal","title":"On Rye","DOI":"10.5555/Rye","abstract":"Rye rose.",
"author":[{"family":"Sample","given":"Ada"}],"issued":{"date-parts":[[2021,3]]}}]`;
const NBIB =
  "PMID- 1\nDP  - 2021 Mar\nTI  - On\n      Rye\nLID - S1 [pii]\nLID - 10.5555/Rye [doi]\nAB\u00a0 – Rye rose.\nFAU - Sample, Ada\nAU  - Sample A";

test.each(Object.entries({ jats: JATS, endnote: ENDNOTE, csl: CSL, nbib: NBIB }))(
  "a paper is read from %s",
  async (format, file) => {
    expect(await readSample(file)).toMatchObject({
      format,
      records: [{ title: "On Rye", doi: "10.5555/rye", year: 2021, authors: ["Sample, Ada"], text: "Rye rose." }],
    });
  },
);

test("a file that is cut off is refused", async () => {
  for (const file of [JATS, ENDNOTE, CSL])
    expect(await readSource(Buffer.from(file.slice(0, -20)), {})).toMatchObject({ code: "BROKEN_FILE" });
});

test("CSL-JSON loses its entities and control characters, and is refused with other text before it", async () => {
  const untidy = CSL.replace("On Rye", String.raw`Rye &amp; Oats&nbsp;\u0000`);
  expect((await readSample(untidy)).records[0]?.title).toBe("Rye & Oats");
  expect(await readSource(Buffer.from(`// Exported\n${CSL}`), { name: "a.json" })).toMatchObject({
    code: "BROKEN_FILE",
  });
});
