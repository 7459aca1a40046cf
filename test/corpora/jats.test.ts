import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readSample } from "../../core/corpus/readers/testing/read-sample.ts";
import { dataFile, expectedOf } from "./data.ts";

const tight = (text) => text.normalize("NFKC").replace(/\s/g, "");

test.each(expectedOf("jats"))("$file has its details, and its cells with their heads", async (paper) => {
  const [record] = (await readSample(readFileSync(dataFile("jats", paper.file)))).records;
  expect(record).toMatchObject({
    title: paper.title,
    doi: paper.doi.toLowerCase(),
    publisher: paper.journal,
    year: paper.year,
  });
  expect(record.authors).toHaveLength(paper.authors.length);
  const lines = record.text.split("\n").map(tight);
  for (const { text, row_head, nearest_label_row, column_heads } of paper.cells) {
    const heads = [row_head, nearest_label_row ?? "", ...column_heads].map(tight);
    const stands = (line) => line.endsWith(`|${tight(text)}`) && heads.every((head) => line.includes(head));
    expect(lines.some(stands), `${text} under ${JSON.stringify(heads)}`).toBe(true);
  }
});

test.each([
  ["PMC1201146", "Weight (kg) | Topical diclofenac (n = 107) | 89.9 (18.1)"],
  ["PMC2265739", "GS / SD | Pain Baseline | 14.8"],
  ["PMC3953439", /^Comparison[^|]* \/ \(7\) Spinal stenosis \| Treatment group[^|]* \/ Percent[^|]* \| 14$/m],
  ["PMC4737200", /^Mobility shoe \| EKAM 1st Peak \/ mean change[^|]* \| ‐0.006 /m],
  ["PMC5446739", /^Patient’s global assessment[^|/]* \/ Visit 5 \| HMWHA/m],
  ["PMC5446739", /^After 2nd Injection \/ Redness \| HMWHA[^|]* \| 18 \(12.5\)$/m],
  ["PMC5493377", /^Pain on walking [^|]* \| Active tDCS[^|]* \| 59.8±15.2$/m],
])("%s has no head that belongs to other rows: %s", async (name, line) => {
  const [{ text }] = (await readSample(readFileSync(dataFile("jats", `files/${name}.xml`)))).records;
  expect(text).toMatch(typeof line === "string" ? `\n${line}\n` : line);
});

const exported = expectedOf("exports").filter(({ format }) => /nbib|csl|endnote/.test(format));

test.each(exported)("$file is read entry by entry", async ({ file, count, entries }) => {
  const { records } = await readSample(readFileSync(dataFile("exports", file)));
  expect(records).toHaveLength(count);
  for (const [n, { title, year, doi }] of entries.entries()) {
    expect(records[n]).toMatchObject({ year, doi: doi?.toLowerCase() ?? null });
    if (title) expect(records[n].title).toBe(title.replace(/<[^>]+>/g, ""));
  }
});
