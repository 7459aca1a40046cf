import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { found, importing } from "./papers.ts";

const TEXTS = {
  towels: "Wäsche\n\nFeuchte Handtücher trocknen an der Straße.",
  spelled: "Laundry\n\nHANDTUECHER, Strasse, and the eﬃcient ﬁbre of two studies.",
  singular: "Ein Haus und sein Preis, a virus",
  plural: "Die Häuser und ihre Preise, the viruses",
  compound: "Eine Insulinresistenz bei einem Poeten",
  pot: "They studied the pot",
  titled: "Cotton\n\nA sample note.",
  passing: "Linen\n\nA sample note that mentions cotton once.",
};

let desk: TestDesk;
const ids: Record<string, string> = {};

beforeAll(async () => {
  desk = await openTestDesk({ publisher: false });
  for (const [name, text] of Object.entries(TEXTS)) ids[name] = (await importing(desk, `${name}.txt`, text)).sourceId;
});
afterAll(() => desk.close());

test.each(["Handtücher", "handtuecher", "HANDTÜCHER", "Handtu\u0308cher", "Handtuch", "Straße", "strasse", "STRAẞE"])(
  "%s finds both spellings",
  async (query) => expect((await found(desk, query)).toSorted()).toEqual([ids.towels, ids.spelled].toSorted()),
);

test("ligatures and plurals do no harm, and the snippet is in the source's own spelling", async () => {
  expect(await desk.list("source_search", { query: "efficient fibres study" })).toMatchObject([
    { id: ids.spelled, snippet: expect.stringContaining("eﬃcient") },
  ]);
  for (const query of ["Haus", "Häuser", "Preis", "Preise", "virus", "viruses"])
    expect(await desk.list("source_search", { query })).toMatchObject(
      Array(2).fill({ page: null, snippet: expect.stringMatching(/Preis/) }),
    );
});

test("a word finds its other forms and the compounds that end in it, and no word that only looks alike", async () => {
  expect((await found(desk, "study")).toSorted()).toEqual([ids.spelled, ids.pot].toSorted());
  expect(await found(desk, "Resistenz")).toEqual([ids.compound]);
  expect(await found(desk, "poet")).toEqual([ids.compound]);
  expect(await found(desk, "pot")).toEqual([ids.pot]);
});

test("a title ranks above a mention, and all words above some", async () => {
  expect(await found(desk, "cotton")).toEqual([ids.titled, ids.passing]);
  expect(await found(desk, "cotton linen")).toEqual([ids.passing]);
  expect(await found(desk, "linen zeppelin")).toEqual([ids.passing]);
});

test("any query is safe", async () => {
  const syntax = fc.constantFrom(
    ..."\" * ^ : ( ) { } - + , ' \\ \0 \ud800 AND OR NOT NEAR( owner_id: main body ä".split(" "),
    " ",
  );
  const queries = fc.oneof(fc.string({ unit: syntax }), fc.string({ unit: "binary" }));
  const answers = async (query: string) => {
    expect(await found(desk, query)).toBeInstanceOf(Array);
  };
  await fc.assert(fc.asyncProperty(queries, answers), {
    seed: 4,
    numRuns: 80,
    examples: [[""], ["word ".repeat(50_000)]],
  });
  expect(await found(desk, "main")).toEqual([]);
});

test("another owner's sources and the trash are not searched", async () => {
  await desk.call("owner_add", { id: "main-2" });
  await importing(desk, "theirs.txt", "Cotton and velvet of the second owner", "main-2");
  expect(await found(desk, "velvet")).toEqual([]);
  expect((await desk.call("source_search", { query: "cotton" }, "main-2")).items).toHaveLength(1);

  await desk.call("trash_put", { kind: "source", id: ids.passing });
  expect(await found(desk, "linen")).toEqual([]);
  await importing(desk, "again.txt", TEXTS.passing);
  expect(await found(desk, "linen")).toEqual([ids.passing]);
  expect(await desk.list("trash_list")).toEqual([]);
});

test("the index can be rebuilt", async () => {
  await desk.sql("delete from source_index where body like '%cotton%'");
  expect(await found(desk, "cotton")).toEqual([]);
  await desk.run("search-index");
  expect(await found(desk, "cotton")).toEqual([ids.titled, ids.passing]);
  expect(await found(desk, "trocknen")).toEqual([ids.towels]);
});
