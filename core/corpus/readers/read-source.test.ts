import { join } from "node:path";
import { build } from "esbuild";
import * as fc from "fast-check";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { expect, test } from "vitest";
import { isoDate } from "./dates.ts";
import { MAX_TEXT_BYTES, normaliseDoi, readSource } from "./read-source.ts";
import { isReport } from "./report.ts";
import { readSample } from "./testing/read-sample.ts";
import { pdfText, samplePdf } from "./testing/sample-pdf.ts";

const SAMPLES = {
  page: "<!doctype html>\n<title>Grüße</title>\n<p>Ein Satz.</p>\n",
  feed: `<?xml version="1.0"?>\n<rss version="2.0"><channel><item><title>Grüße</title></item></channel></rss>\n`,
  ris: "TY  - JOUR\nTI  - Grüße\nER  - \n",
  bibtex: "@book{a,\n  title = {Grüße}\n}\n",
  text: "# Grüße\n\nEin Satz.\n",
};

test.each(Object.entries(SAMPLES))("%s is told from its content, however it was saved", async (format, sample) => {
  const clean = await readSample(sample, { name: "wrong.pdf", contentType: "text/html" });
  expect(clean).toMatchObject({ format, records: [{ title: "Grüße" }] });

  expect(await readSample(`\ufeff${sample.replaceAll("\n", "\r\n")}`)).toEqual(clean);
  expect(await readSample(Buffer.from(`\ufeff${sample}`, "utf16le"))).toEqual(clean);
  expect(await readSample(sample.normalize("NFD"))).toEqual(clean);
  expect(await readSample(Buffer.from(sample, "latin1"), { contentType: "text/plain; charset=ISO-8859-1" })).toEqual(
    clean,
  );
});

test("Markdown that shows a feed or a BibTeX entry is still text, and front matter gives its details", async () => {
  const body = `Cite us:\n\n\`\`\`\n${SAMPLES.bibtex}${SAMPLES.feed}\`\`\``;
  expect(await readSample(`---\ntitle: Rye\ndate: 2024-03-05\nurl: https://example.org/\n---\n${body}`)).toMatchObject({
    format: "text",
    records: [{ title: "Rye", year: 2024, url: "https://example.org/", text: body }],
  });
});

test.each([
  ["EMPTY", Buffer.from("\ufeff \r\n")],
  ["BINARY", Buffer.from("PK\x03\x04\x14\x00\x00\x00word/document.xml")],
  ["ENCODING", Buffer.from(SAMPLES.ris, "latin1")],
  ["TOO_LARGE", Buffer.alloc(MAX_TEXT_BYTES + 1, "a")],
])("%s is refused by name", async (code, bytes) => {
  expect(await readSource(bytes, { name: "notes" })).toMatchObject({
    code,
    message: expect.stringMatching(/^notes is /),
  });
});

test("a damaged file gives a reading or a refusal, and never throws", async () => {
  const debris = fc.constantFrom(
    "<",
    "</p>",
    "<svg/>",
    "<a href=//[>",
    "{",
    "}",
    '"',
    "\\",
    "&#0;",
    "\n",
    "@",
    "<!--",
    "<x:y>",
  );
  const edits = fc.array(fc.tuple(fc.nat(110), fc.nat(5), debris), { maxLength: 6 });
  const property = fc.asyncProperty(fc.constantFrom(...Object.values(SAMPLES)), edits, async (sample, changes) => {
    const damaged = changes.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sample);
    const reading = await readSource(Buffer.from(damaged), {});
    expect(reading.code ?? reading.format).toBeTypeOf("string");
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ["https://doi.org/10.5555%2FAbC?via=feed", "10.5555/abc"],
  ["(doi: 10.5555/S0140(20)1-2).", "10.5555/s0140(20)1-2"],
  ["10.5555/(SICI)1:2<3::AID>3.0.CO;2-X", "10.5555/(sici)1:2<3::aid>3.0.co;2-x"],
  ["10.5/12", null],
])("the DOI in %s is %s", (written, doi) => {
  expect(normaliseDoi(written)).toBe(doi);
});

test.each([
  ["mar, 15 nov 2022 20:15:04 +0100", "2022-11-15T19:15:04.000Z"],
  ["2024-03-05T10:00:00", "2024-03-05"],
  ["March 5, 2024", "2024-03-05"],
  ["2024-02-30", null],
  ["01/02/2024", null],
])("the date %s is %s", (written, iso) => {
  expect(isoDate(written)).toBe(iso);
});

test("every reader gives the same in workerd as in Node", async () => {
  const contents = `import { readSource } from "./read-source.ts";
    export default { fetch: async (request) => Response.json(await readSource(await request.bytes(), {})) };`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    conditions: ["workerd", "worker", "browser"],
    external: ["node:*"],
    format: "esm",
    bundle: true,
    write: false,
  });
  const modules = [{ type: "ESModule", path: join(process.cwd(), "worker.js"), contents: outputFiles[0].text }];
  const workerd = new Miniflare(convertV4MiniflareOptions({ modules, compatibilityDate: "2026-12-01", cf: false }));
  const files = [
    ...Object.values(SAMPLES).map((sample) => Buffer.from(sample)),
    Buffer.from(`<meta charset="windows-1252">${SAMPLES.page}`, "latin1"),
    samplePdf([pdfText("Grüße an alle", 700)]),
  ];
  try {
    for (const body of files) {
      const response = await workerd.dispatchFetch("http://localhost/", { method: "POST", body });
      expect(await response.json()).toEqual(await readSample(body));
    }
  } finally {
    await workerd.dispose();
  }
});

test("a report is known by its sections, and a long row of figures is none", () => {
  expect(isReport("## Background\n\nRye.\n\n2. Patients and methods\n\nBaked.\n\nResults: it rose.")).toBe(true);
  expect(isReport("Results were good, and the methods sound.\n\nSummary\n\nRye rose.")).toBe(false);
  expect(isReport("1.".repeat(100_000))).toBe(false);
});
