import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { extractText } from "unpdf";
import { expect, test } from "vitest";
import { scratchDir } from "../../test/support/desk.ts";
import { draw } from "./draw.ts";
import { pdfOf } from "./pdf.ts";

const BARS = { x: { field: "Month" }, y: { field: "Visits", type: "quantitative" } };
const BY_DAY = { ...BARS, x: { field: "Month", type: "temporal", timeUnit: "utcyearmonthdate" } };

/** The bars of a table's chart, as a screen reader is told them. */
async function barsOf(table: string | Buffer, encoding: object = BARS, format?: object) {
  const dir = await scratchDir();
  const [url, spec] = [join(dir, "visits.csv"), join(dir, "spec.json")];
  await writeFile(url, table);
  await writeFile(spec, JSON.stringify({ data: { url, format }, mark: "bar", encoding }));
  return [...(await draw(spec)).matchAll(/aria-label="(Month[^"]*)"/g)].map(([, label]) => label);
}

test.each([
  ["plain", "Month,Visits\nMärz,3\nMay,4.5\n"],
  ["as Excel saves it", "\uFEFFMonth;Visits\r\nMärz;3\r\nMay;4.5\r\n;\r\n"],
  ["in Windows-1252", Buffer.from("Month;Visits\r\nMärz;3\r\nMay;4.5\r\n", "latin1")],
  ["in UTF-16 with tabs", Buffer.from("\uFEFFMonth\tVisits\r\nMärz\t3\r\nMay\t4.5", "utf16le")],
  ["with spaces and empty rows", "\nMonth, Visits\nMärz , 3\n\nMay, 4.5\n"],
  ["with an empty cell, which is no zero", "Month,Visits\nMärz,3\nApril,\nMay,4.5\n"],
])("a table %s gives its bars", async (_, table) => {
  expect(await barsOf(table)).toEqual(["Month: März; Visits: 3", "Month: May; Visits: 4.5"]);
});

test.each([
  ["Month;Visits\nMay;3\n\nJune;4,5\n", 'row 4: Visits is "4,5"'],
  ["Month;Visits\nMay;1.234\n", 'row 2: Visits is "1.234"'],
  ["Month,Visits\nMay,3\nJune,1'200\n", "row 3"],
  ["Month,Visits\nMay,3\nJune,4,5\n", "row 3 has more cells"],
  ["A title,\nMonth,Visits\nMay,3\n", "in row 1, are: A title"],
  ["Monat,Visits\nMay,3\n", "no column Month"],
  ["Month,Visits,Visits\nMay,3,4\n", "two columns"],
])("%j is refused with its cause", (table, cause) => expect(barsOf(table)).rejects.toThrow(cause));

test("a date is drawn only if it is ISO or the chart says how to read it", async () => {
  const table = "Month,Visits\n01.02.2027,3\n";
  await expect(barsOf(table, BY_DAY)).rejects.toThrow('Month is "01.02.2027"');
  const iso = await barsOf("Month,Visits\n2027-02-01,3\n", BY_DAY);
  expect(iso).toEqual([expect.stringContaining("Feb 01, 2027")]);
  expect(await barsOf(table, BY_DAY, { parse: { Month: "utc:'%d.%m.%Y'" } })).toEqual(iso);
});

test("a PDF keeps minus signs and letters beyond Latin-1, and refuses one that its font lacks", async () => {
  const spec = join(await scratchDir(), "spec.json");
  const pdfFor = async (Month: string) => {
    await writeFile(
      spec,
      JSON.stringify({ title: "Győr", data: { values: [{ Month, Visits: -60 }] }, mark: "bar", encoding: BARS }),
    );
    return pdfOf(await draw(spec));
  };
  const { text } = await extractText(new Uint8Array(await pdfFor("Łódź")), { mergePages: true });
  expect(text.split(/\s+/)).toEqual(expect.arrayContaining(["−60", "Łódź", "Győr"]));
  await expect(pdfFor("東京")).rejects.toThrow("東 京");
});
