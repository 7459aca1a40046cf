import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readSource } from "../../core/corpus/readers/read-source.ts";
import { isReport } from "../../core/corpus/readers/report.ts";
import { readSample } from "../../core/corpus/readers/testing/read-sample.ts";
import { dataFile, expectedOf } from "./data.ts";

const bytesOf = (name) => readFileSync(dataFile("faults", `files/${name}`));

test.each([
  ["struck-out.html", { text: expect.stringMatching(/cost 4\.8 million[^\n]*\n\nWork is to start/) }],
  ["minus-as-control-code.pdf", { text: expect.stringContaining("was \ufffd2.4 degrees") }],
  ["signs-as-digits.pdf", { text: expect.stringContaining("was \ufffd3.5 g, and the towels were 12\ufffd4 months") }],
  ["letter-after-another.pdf", { doi: "10.5555/own.2024.7" }],
  ["template-doi-a.pdf", { doi: null }],
  ["template-doi-b.pdf", { doi: null }],
])("%s is read right", async (name, record) => {
  expect((await readSample(bytesOf(name))).records).toMatchObject([record]);
});

test("two-records.nbib is two papers", async () => {
  expect((await readSample(bytesOf("two-records.nbib"))).records).toMatchObject([
    { title: "Heated rails and the drying time of cotton towels.", year: 2021, doi: "10.5555/towel.2021.1" },
    { title: "Linen towels and odour after one week of use.", year: 2023, doi: "10.5555/towel.2023.2" },
  ]);
});

test.each(["text-in-json-ld.html", "consent-wall.html"])("%s is no article", async (name) => {
  expect(await readSource(bytesOf(name), { name })).toMatchObject({ code: "NO_ARTICLE" });
});

test("each trial report in plain text is a paper with its title", async () => {
  const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");
  for (const { file, title } of expectedOf("claims-trials")) {
    const [record] = (await readSample(readFileSync(dataFile("claims-trials", file)))).records;
    // Some files have their running head on the title's line.
    expect.soft(letters(record.title), file).toContain(letters(title));
    expect.soft(isReport(record.text), file).toBe(true);
  }
});
