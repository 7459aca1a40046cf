import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { FIELDS } from "./contact-record.ts";
import { openContacts, readContacts } from "./read-contacts.ts";
import { writeContacts } from "./write-contacts.ts";

const EMPTY = { ...Object.fromEntries(FIELDS.map((field) => [field, null])), fields: {} };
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

const DECLARED = {
  type: { type: "text" },
  size: { type: "number", label: "Teamgrösse" },
  offers: { type: "list" },
  canton: { type: "choice", label: "Kanton", choices: ["ZH", "BE"] },
};

const read = (file, declared = {}) => readContacts(typeof file === "string" ? strToU8(file) : file, declared);
const left = (cause) => ({ name: "Sample", notes: [expect.stringContaining(cause)] });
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
  ["website", "javascript:alert(1)", left("not a website")],
  ["country", "Oesterreich", { country: "AT" }],
  ["country", "Germany", { country: "DE" }],
  ["country", "UK", { country: "GB" }],
  ["language", "de_ch", { language: "de-CH" }],
  ["language", "Français", { language: "fr" }],
  ["basis", "Einwilligung", { basis: "consent" }],
  ["basis", "maybe", left("not a basis")],
  ["date", "46418", { obtainedAt: "2027-01-31" }],
  ["date", "1/31/2027", { obtainedAt: "2027-01-31" }],
  ["date", "3. März 2027", { obtainedAt: "2027-03-03" }],
  ["date", "01/02/2027", left("2027-02-01 or 2027-01-02")],
  ["date", "30.02.2027", left("not a date")],
  ["country", "#N/A", left("Correct its formula")],
  ["Versuche", "3", { attempts: 3 }],
  ["Versuche", "oft", left("not a count")],
  ["Letzter Kontakt", "31.12.2026", { lastContact: "2026-12-31" }],
  ["Gesperrt", "ja", { blocked: "opt-out" }],
  ["Gesperrt", "2.11.2026", { blocked: "opt-out" }],
  ["Gesperrt", "nein", { blocked: null }],
  ["Gesperrt", "will nicht mehr", { ...left("until you lift"), blocked: "operator" }],
  ["Profil-URL", "https://www.site.example/agenturen/müller", { profileUrls: ["/agenturen/m%C3%BCller/"] }],
  ["Profil-URL", "site.example/a/, /firma-7.html", { profileUrls: ["/a/", "/firma-7.html"] }],
  ["Profil-URL", "/firma.php?id=7", left("cannot be redirected")],
  ["Profil-URL", "/*", left("cannot be redirected")],
  ["Profil-URL", "https://site.example", left("cannot be redirected")],
])("the %s %j is read as %j", async (heading, text, expected) => {
  expect(await cell(heading, text)).toMatchObject(expected);
});

test("a bad row is named, the rest go in, and so is what was not read", async () => {
  expect(
    await read("Firma,Vorname,Name,Mail,Telefon,E-Mail\n\nA,Ada,Sample,ada@example.org,1\nB,,,nobody,2\nC,,,,3"),
  ).toMatchObject({
    rows: [
      { row: 3, name: "A", person: "Ada Sample", fields: { Telefon: "1" } },
      { row: 4, error: '"nobody" is not a mail address.' },
      { row: 5, name: "C" },
    ],
    ignored: ['column "E-Mail"'],
    undeclared: ["Telefon"],
  });
});

test("a cell that is too long costs only itself", async () => {
  expect(await cell("description", "x".repeat(10_001))).toMatchObject({ ...left("longer than"), description: null });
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
  expect(await names("name\nK\xf6ln\nIdee\xb3 GmbH\nA\xa7b")).toEqual(["Köln", "Idee³ GmbH", "A§b"]);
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
    ...Object.fromEntries(
      ["obtainedAt", "lastContact", "repliedAt"].map((day) => [day, fc.constantFrom(null, "2027-01-02")]),
    ),
    attempts: fc.constantFrom(null, 0, 3),
    blocked: fc.constantFrom(null, "opt-out", "bounce", "operator"),
    removed: fc.constantFrom(null, true),
    profileUrls: fc.constantFrom(null, ["/a,b/"], ["/a/", "/b.html"]),
    formerNames: fc.constantFrom(null, ["A, B & Co", "-1"]),
    organisationId: fc.constantFrom(null, "org_0123456789ab"),
    fields: fc.record(
      {
        type: text,
        size: fc.constantFrom(-3, 1.234, 2005, 1e21),
        offers: fc.constantFrom(["a"], ["=b", "c d"]),
        Fax: text,
      },
      { requiredKeys: [], noNullPrototype: true },
    ),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(record), async (records) => {
      const csv = writeContacts(records, DECLARED);
      expect(csv).not.toMatch(/(^|[;\t\n]|,"?)[=+@-]/);
      expect((await read(csv, DECLARED)).rows).toEqual(records.map((one, index) => ({ ...one, row: index + 2 })));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a declared field is read as its type, and has its heading before a synonym", async () => {
  const { rows } = await read(
    `Name;Type;teamgroesse;Offers;Kanton\nA;x;1'200;"LMS; Kurse, LMS";zh\nB;;1.200;;GE`,
    DECLARED,
  );
  expect(rows[0]).toMatchObject({
    category: null,
    fields: { type: "x", size: 1200, offers: ["LMS", "Kurse"], canton: "ZH" },
  });
  expect(rows[1]).toMatchObject({
    name: "B",
    notes: [expect.stringContaining("two ways"), expect.stringContaining("ZH, BE")],
  });
  expect(rows[1].fields).toEqual({});
});

test("a long file reads the same wherever its pieces end", async () => {
  const names = Array.from({ length: 6000 }, (_, n) => `Fïrm\n"${n}" 😀${"x".repeat(n % 7)}`);
  const bytes = strToU8(
    `name,city\r\n${names.map((name) => `"${name.replaceAll('"', '""').replace("\n", "\r\n")}",Bern\r\n`).join("")}`,
  );
  const open = () =>
    Array.from({ length: Math.ceil(bytes.length / 999) }, (_, n) => bytes.subarray(n * 999, (n + 1) * 999));
  const rows = (await Array.fromAsync((await openContacts({ size: bytes.length, open }, {})).rows)).flat();
  expect(rows.map(({ row, name }) => `${row} ${name}`).join()).toBe(names.map((name, n) => `${n + 2} ${name}`).join());
  expect((await read(`name\nA\n"B\n${"C\n".repeat(600_000)}`)).rows).toMatchObject([
    { name: "A" },
    { row: 3, error: expect.stringContaining("not closed") },
  ]);
});

test("a sheet's row of sums is no organisation, but a firm of that name is", async () => {
  const { rows } = await read("name;website;size\nTotal;;12\nSumme:;;12\nTotal;example.org;3", DECLARED);
  const sum = { error: expect.stringContaining("looks like a sum") };
  expect(rows).toMatchObject([sum, sum, { name: "Total" }]);
});
