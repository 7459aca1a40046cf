import { afterAll, beforeAll, expect, test } from "vitest";
import { keys } from "../../r2-assets/keys.ts";
import { found } from "../corpus/papers.ts";
import { nightdesk } from "../support/command.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { dataFile, expectedOf } from "./data.ts";

let desk: TestDesk;

const importFolder = (set: string, option: string) =>
  nightdesk(desk.dir, "--server", desk.stack.url, "--json", "import", dataFile(set, "files"), option);

beforeAll(async () => {
  desk = await openTestDesk({ publisher: false });
  await desk.call("switch_off", { name: "retraction-watch" });
});
afterAll(() => desk.close());

test("each PDF goes in with its own title, DOI and pages, is found by its title, and is extracted with true quotes", async () => {
  const { status, lines } = await importFolder("pdfs", "--yes");
  expect(status).toBe(0);
  await desk.drain();
  for (const { file, title, doi, pages } of expectedOf("pdfs")) {
    const { sourceId: id } = lines.find((line) => line.file === dataFile("pdfs", file));
    const source = await desk.call("source_show", { id });
    expect(source).toMatchObject({ kind: "paper", title, doi: doi.toLowerCase(), pages, extraction: "verified" });
    expect(source.extracted.length).toBeGreaterThan(0);
    expect(source.extracted.filter((item) => !item.found)).toEqual([]);
    expect((await found(desk, title))[0]).toBe(id);
  }
  // The German paper sets "fi" as a ligature. The English ones are found by the word's translation.
  const [german] = await desk.sql("select id from sources where language = 'de'");
  expect(await found(desk, "identifiziert")).toContain(german.id);
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  const text = await (await bucket.get(`owners/main/${keys.sourceText(german.id)}`)).text();
  expect([text.includes("identifiziert"), text.includes("identiiziert")]).toEqual([true, false]);
});

test("every bibliography entry is accounted for, each DOI has one source, and a second import adds nothing", async () => {
  const { status, lines } = await importFolder("bibliography", "--no-extract");
  expect(status).toBe(0);
  const dois = (await desk.sql("select doi from sources where replaced_by is null and doi is not null")).map(
    ({ doi }) => doi,
  );
  expect(new Set(dois).size).toBe(dois.length);
  for (const { file, count, entries } of expectedOf("bibliography")) {
    const { added, known } = lines.find((line) => line.file === dataFile("bibliography", file));
    expect([file, added + known]).toEqual([file, count]);
    for (const { doi } of entries) if (doi) expect(dois).toContain(doi.replaceAll("\\", "").toLowerCase());
  }
  const again = await importFolder("bibliography", "--no-extract");
  expect(again.lines.map(({ added }) => added)).toEqual(lines.map(() => 0));
});
