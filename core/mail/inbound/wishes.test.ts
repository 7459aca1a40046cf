import * as fc from "fast-check";
import { expect, test } from "vitest";
import { draftOf } from "../../editorial/draft-file.ts";
import { sampleArticle } from "../../editorial/format/sample-article.ts";
import { possibleNames, titlesIn } from "./named.ts";
import type { Change } from "./triage.ts";
import { colleagueRequest, requestFor, type Shown } from "./wishes.ts";

const shown: Shown = {
  said: "We are in Köniz (BE) now, see www.mill.example/de. Or ask Lea Sample: Lea@other.example",
  profiles: [{ id: "org_1", url: "/mill/" }],
  articles: [
    {
      id: "a_1",
      url: "/flour/",
      draft: {
        ...draftOf(sampleArticle({ description: "Now 12 francs." })),
        body: "It costs 12 francs. It is fine. It is white.",
      },
    },
  ],
  fields: { canton: { public: true }, margin: { public: false } } as never,
};
const change = (given: Partial<Change>) =>
  requestFor({ action: "edit-profile", page: "/mill/", values: [], passages: [], answer: "", ...given }, shown);
const setting = (field: string, value: string) => change({ values: [{ field, value }] });

test("a value has to stand in the mail, in a field that the site shows", () => {
  expect([
    setting("city", "Köniz"),
    setting("website", "mill.example"),
    setting("canton", "BE"),
    setting("city", ""),
  ]).toEqual(
    [{ city: "Köniz" }, { website: "https://mill.example" }, { fields: { canton: "BE" } }, { city: null }].map(
      (input) => ({
        operation: "profile_edit",
        input: { id: "org_1", ...input },
      }),
    ),
  );
  for (const made of [setting("city", "Bern"), setting("website", "ill.example"), setting("website", "other.example")])
    expect(made).toMatchObject({ code: "NOT_IN_MAIL" });
  for (const field of ["margin", "formerPaths", "id", "constructor"])
    expect(setting(field, "BE")).toMatchObject({ code: "NO_SUCH_FIELD" });
});

test("only a page that the model was shown can be changed", () => {
  for (const action of ["edit-profile", "unlist-profile", "edit-article"] as const)
    expect(change({ action, page: "/other/", passages: [{ wrong: "12", right: "21" }] })).toMatchObject({
      code: "NOT_NAMED",
    });
});

test("an article's passage is replaced as typed, if it stands there once", () => {
  const edit = (wrong: string) =>
    change({ action: "edit-article", page: "/flour/", passages: [{ wrong, right: "$& 21" }] });
  expect(edit("12")).toMatchObject({
    input: { id: "a_1", text: expect.stringMatching(/Now \$& 21 francs.*It costs \$& 21 francs. It is fine/s) },
  });
  for (const wrong of ["It is", "13", ""]) expect(edit(wrong)).toMatchObject({ code: "PASSAGE_NOT_FOUND" });
});

test("a colleague's address and name come from the mail", () => {
  const sender = { name: "Sample Mill", website: null, city: null, country: "CH", language: null };
  const offered = (person: string, email: string) => colleagueRequest({ person, email }, sender, shown.said);
  expect(offered("Lea Sample", "a@other.example")).toMatchObject({ code: "NO_ADDRESS" });
  expect(offered("Dr Lea Sample", "lea@other.example")).toHaveProperty("input", {
    name: "Sample Mill",
    email: "lea@other.example",
    country: "CH",
  });
});

test("a name is found wherever it stands, whatever its case or legal form", async () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{1,8}$/), { maxLength: 30 }).map((some) => some.join(" "));
  const property = fc.property(words, words, (before, after) => {
    expect(possibleNames(`${before} „MÜHLE Sample AG“, ${after}`)).toContain("muehle sample");
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("an article is known by most of its title or by its keyword", () => {
  const all = [
    { title: "Hilft Massage bei Rückenschmerzen?", keyword: "Massage Rücken" },
    { title: "Hilft Diclofenac-Gel bei Kniearthrose?", keyword: "Diclofenac" },
  ];
  expect(titlesIn("Ihr Text über Diclofenac", all)).toEqual([all[1]]);
  expect(titlesIn("Massagen gegen Rückenschmerz", all)).toEqual([all[0]]);
  expect(titlesIn("Hilft mir jemand?", all)).toEqual([]);
});
