import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { FIELDS } from "./contact-record.ts";
import { readContacts } from "./read-contacts.ts";
import { writeContacts } from "./write-contacts.ts";

const EMPTY = Object.fromEntries(FIELDS.map((field) => [field, null]));
const CLEAN =
  "name,email,website,country,language,obtainedAt\nMüller AG,ada@example.org,https://example.org,CH,de,2027-01-31\n";
const MUELLER = {
  ...EMPTY,
  name: "Müller AG",
  email: "ada@example.org",
  website: "https://example.org",
  country: "CH",
  language: "de",
  obtainedAt: "2027-01-31",
};

const read = (file) => readContacts(typeof file === "string" ? strToU8(file) : file);
const cell = async (heading, text) => (await read(`name;${heading}\nSample;${text}`)).rows[0];

function workbook(sheet, properties = "") {
  const parts = {
    "xl/workbook.xml": `<workbook>${properties}<sheet name="Old" state="hidden" r:id="b"/><sheet name="All" r:id="a"/></workbook>`,
    "xl/_rels/workbook.xml.rels":
      '<Relationships><Relationship Id="a" Target="/xl/worksheets/sheet2.xml"/></Relationships>',
    "xl/sharedStrings.xml":
      "<sst><si><t>Firma</t></si><si><r><t>Müller </t></r><r><t>&amp; Co</t></r><rPh><t>x</t></rPh></si></sst>",
    "xl/worksheets/sheet2.xml": sheet,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

test.each([
  ["clean", CLEAN],
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["tabs in UTF-16", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["semicolons in Windows-1252", Buffer.from(CLEAN.replaceAll(",", ";").replaceAll("\n", "\r\n"), "latin1")],
  ["control characters", `${CLEAN.replace("AG", "A\x07G")}\x1a`],
  ["a Markdown fence", `Here it is:\n\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ["a declared separator", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
  [
    "a title, empty rows and German",
    "Kontakte, Stand Mai, intern\n\nFIRMA;E-Mail;Webseite;Land;Sprache;Datum\n;;;;;\n" +
      " Müller AG ;mailto:Ada@Example.org;example.org;Schweiz;Deutsch;31.1.27",
  ],
])("a file with %s gives the same contact", async (_, file) => {
  expect((await read(file)).rows).toEqual([{ ...MUELLER, row: expect.any(Number) }]);
});

test.each([
  ["email", "Ada Sample <ada@example.org>", { email: "ada@example.org", person: "Ada Sample" }],
  ["email", "", { name: "Sample", email: null }],
  ["email", "a@example.org, b@example.org", { error: expect.stringContaining("several addresses") }],
  ["website", "javascript:alert(1)", { error: expect.stringContaining("not a website") }],
  ["country", "Oesterreich", { country: "AT" }],
  ["country", "Germany", { country: "DE" }],
  ["country", "UK", { country: "GB" }],
  ["language", "de_ch", { language: "de-CH" }],
  ["language", "Français", { language: "fr" }],
  ["basis", "Einwilligung", { basis: "consent" }],
  ["basis", "maybe", { error: expect.stringContaining("not a basis") }],
  ["date", "46418", { obtainedAt: "2027-01-31" }],
  ["date", "1/31/2027", { obtainedAt: "2027-01-31" }],
  ["date", "3. März 2027", { obtainedAt: "2027-03-03" }],
  ["date", "01/02/2027", { error: expect.stringContaining("2027-02-01 or 2027-01-02") }],
  ["date", "30.02.2027", { error: expect.stringContaining("not a date") }],
])("the %s %j is read as %j", async (heading, text, expected) => {
  expect(await cell(heading, text)).toMatchObject(expected);
});

test("a bad row is named, the rest go in, and so is what was not read", async () => {
  expect(
    await read("Firma,Vorname,Name,Mail,Telefon\n\nA,Ada,Sample,ada@example.org,1\nB,,,nobody,2\nC,,,,3"),
  ).toMatchObject({
    rows: [
      { row: 3, name: "A", person: "Ada Sample" },
      { row: 4, error: '"nobody" is not a mail address.' },
      { row: 5, name: "C" },
    ],
    ignored: ['column "Telefon"'],
  });
});

test("beside a first name, Name is the last name", async () => {
  expect((await read("Vorname;Name;E-Mail\nEva;Muster;eva@example.org")).rows).toMatchObject([
    { name: "Eva Muster", person: "Eva Muster" },
  ]);
  expect((await read("Name;Vorname;Nachname\nSample AG;Eva;Muster")).rows).toMatchObject([
    { name: "Sample AG", person: "Eva Muster" },
  ]);
});

test("Windows-1252 keeps its own letters, and what cannot be told or follows a fence is named", async () => {
  const names = async (text) => (await read(Buffer.from(text, "latin1"))).rows.map(({ name, error }) => name ?? error);
  const unclear = expect.stringContaining("CSV UTF-8");
  expect(await names("name\nL\x92\x9cuf \x80 \x8aimek\nS\xf8ren Forl\xec\nM\x81ller\nM\xc3\xbcller")).toEqual([
    "L’œuf € Šimek",
    "Søren Forlì",
    unclear,
    unclear,
  ]);
  // Müller, Bär and École from a Mac; Dvořák, Němec, Łukasz and Michał from Central Europe. Köln alone would not show it.
  for (const name of ["M\x9fller", "B\x8ar", "\x83cole", "Dvo\xf8\xe1k", "N\xecmec", "\xa3ukasz", "Micha\xb3"])
    expect(await names(`name\nK\x9aln\n${name}\nPlain`)).toEqual([unclear, unclear, "Plain"]);
  expect((await read(Buffer.from("\ufeffname\nIdee³", "utf16le"))).rows).toMatchObject([{ name: "Idee³" }]);
  expect(await names("~~~\nname\nA\n~~~\nHope this helps")).toEqual(["A", expect.stringContaining("ends the table")]);
});

test("a workbook is read with its gaps, shared text and way of counting days", async () => {
  const sheet = `<sheetData>
    <row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" t="inlineStr"><is><t>Datum</t></is></c></row>
    <row r="5"><c r="A5" t="s"><v>1</v></c><c r="B5"/><c r="C5"><f>TODAY()</f><v>46418</v></c></row></sheetData>`;

  expect((await read(workbook(sheet))).rows).toEqual([
    { ...EMPTY, row: 5, name: "Müller & Co", obtainedAt: "2027-01-31" },
  ]);
  expect((await read(workbook(sheet, '<workbookPr date1904="1"/>'))).rows[0].obtainedAt).toBe("2031-02-01");
});

test("a file that cannot be read is refused with the cause", async () => {
  expect(await read(workbook(" ".repeat(31 * 2 ** 20)))).toMatchObject({ code: "TOO_LARGE" });
  expect(await read(workbook("").subarray(0, 100))).toMatchObject({ code: "BAD_WORKBOOK" });
  expect(await read(workbook("<a>".repeat(1000)))).toMatchObject({ message: expect.stringContaining("nested") });
  expect(await read(`name${",x".repeat(300)}`)).toMatchObject({ code: "TOO_LARGE" });
  expect(await read(Buffer.from(CLEAN, "utf16le"))).toMatchObject({ code: "BINARY" });
  expect(await read("Sample,ada@example.org")).toMatchObject({ code: "NO_HEADINGS" });
});

test("an export holds no formula, wherever a spreadsheet splits it, and reads back the same", async () => {
  const unit = fc.constantFrom("=", "+", "-", "@", "'", '"', ";", ",", "\t", "\n", " ", "a", "ü", "1");
  const text = fc.string({ unit, minLength: 1 }).map((written) => written.trim() || "a");
  const record = fc.record({
    ...Object.fromEntries(FIELDS.map((field) => [field, fc.option(text)])),
    name: text,
    email: fc.constantFrom(null, "ada@example.org", "+ada@example.org", "'-a@example.org"),
    website: fc.constantFrom(null, "https://example.org", "http://example.org/a?b=1;-c"),
    country: fc.constantFrom(null, "CH", "NA", "AE"),
    language: fc.constantFrom(null, "de-CH", "no"),
    form: fc.constantFrom(null, "formal", "informal"),
    basis: fc.constantFrom(null, "consent", "customer", "editorial", "none"),
    obtainedAt: fc.constantFrom(null, "2027-01-02"),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(record), async (records) => {
      const csv = writeContacts(records);
      expect(csv).not.toMatch(/(^|[;\t\n]|,"?)[=+@-]/);
      expect((await read(csv)).rows).toEqual(records.map((one, index) => ({ ...one, row: index + 2 })));
    }),
    { seed: 1, numRuns: 100 },
  );
});
