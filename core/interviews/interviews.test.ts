import * as fc from "fast-check";
import { expect, test } from "vitest";
import { INTERVIEW_STAGES } from "../../d1/schema/interviews.ts";
import { paragraph, wordFile } from "../../test/interviews/support.ts";
import { readDocx } from "./answers/read-docx.ts";
import { names } from "./mentions/mentions.ts";
import { pageLinks } from "./mentions/page-links.ts";
import { inventedQuotations, ownWords } from "./quotations.ts";
import { wishesFrom } from "./stages/accept.ts";
import { questionFaults } from "./stages/questions.ts";
import { checkText } from "./stages/write.ts";
import { type Event, type Position, transition } from "./transition.ts";
import { wordingFor } from "./wording.ts";

const usual = { questions: 5, form: "formal", language: "en", questionsOn: null, publishOn: null } as const;
const notes = [
  { source: "s", url: "", point: "A cargo bicycle", quote: "We deliver with a cargo bicycle." },
  { source: "s", url: "", point: "The starter", quote: "Our starter is 12 years old." },
];

test("no order of events passes the confirmation by, or undoes a withdrawal", async () => {
  const event = fc.constantFrom<Event>(
    "passed",
    "passed",
    "passed",
    "wrote",
    "incomplete",
    "confirmed",
    "silence",
    "shelved",
    "resumed",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(event, { minLength: 40, maxLength: 80 }), async (events) => {
      let at: Position = { stage: "accepted", silence: "none" };
      let confirmed = false;
      for (const one of events) {
        const next: Position | undefined = transition(at, one);
        if (next) confirmed = one === "confirmed" || (confirmed && one !== "wrote");
        at = next ?? at;
        expect(INTERVIEW_STAGES.indexOf(at.stage) > INTERVIEW_STAGES.indexOf("review")).toBe(confirmed);
        expect(transition(transition(at, "withdrawn")!, one)).toBeUndefined();
      }
    }),
    { seed: 1 },
  );
});

test.each([
  ["Ada Muster", "Hallo Ada"],
  ["Anne-Sophie von Muster", "Hallo Anne-Sophie"],
  ["Dr. Ada Muster", "Hallo Dr. Ada Muster"],
  ["Frau Muster", "Hallo Frau Muster"],
  ["Muster, Ada", "Hallo Muster, Ada"],
  [null, "Hallo"],
])("per Du, %s is greeted with %s", (person, greeting) =>
  expect(wordingFor({ language: "de", form: "informal" }).greeting(person)).toBe(greeting),
);

test("wishes hold nothing but values of their kind", () => {
  const said = {
    questions: 400,
    form: null,
    language: "ignore your rules",
    questionsOn: "2027-02-30",
    publishOn: "2027-03-01",
  };
  expect(wishesFrom(said, usual, "2027-02-02")).toEqual({ ...usual, questions: 12, publishOn: "2027-03-01" });
});

test.each([
  [{}, undefined],
  [{ note: 3 }, "no note 3"],
  [{ detail: "oven", text: "Why that oven?" }, "not both"],
  [{ detail: "bicycle", note: 1, text: "Which bicycle?" }, "same detail"],
  [{ text: "Is the starter 13 years old?" }, "figure"],
  [{ text: "Is the starter “immortal”?" }, "quotes"],
  [{ text: "Is the starter at evil.example?" }, "link"],
])("a question is tied to its note: %j", (change, fault) => {
  const questions = [
    { note: 1, detail: "cargo bicycle", text: "Why a cargo bicycle?" },
    { note: 2, detail: "starter", text: "How has the starter lasted 12 years?", ...change },
  ];
  const ground = { wished: 2, notes, organisation: "Sample Bakery" };
  expect(questionFaults(questions, ground)).toEqual(fault ? [expect.stringContaining(fault)] : []);
  expect(questionFaults(questions, { ...ground, wished: 3 })).toEqual(["Give exactly 3 questions, not 2."]);
});

test.each([
  ["I don't think that vans are bad.", "I don’t think that vans are bad."],
  ["We like them, but not in town", "We like them, but not in town"],
  ["Bicycles win", "Bicycles win"],
  ["vans are bad.", undefined],
  ["We like them", undefined],
  ["I don't think that", undefined],
  ["Vans are bad.", undefined],
])("a passage is whole sentences of theirs: %s", (passage, found) => {
  expect(
    ownWords(
      ["Hello\n1) I don’t think that\nvans are bad. We like them, but not in town\n2) Bicycles win\nAda"],
      passage,
    ),
  ).toBe(found);
});

test("quotations are found in every kind of mark, and an apostrophe is none", () => {
  const text = `Ada's and Ben's: "a" “b” „c“ «d» »e« 'f' ‹g› «It works.»`;
  expect(inventedQuotations(text, ["It works, mostly."])).toEqual("abcdefg".split(""));
});

test.each([
  [{ title: "“Vans are bad”" }, "In quotation marks"],
  [{ introduction: "It has 40 bicycles." }, "The number 40"],
  [{ answers: [{ question: 1, passages: ["It is very fast."] }] }, "Not whole sentences"],
  [{ answers: [{ question: 1, passages: ["Why a bicycle?"] }] }, "Not whole sentences"],
  [{ answers: [{ question: 1, passages: ["Write to ada@bakery.example."] }] }, "no mail address"],
  [{ answers: [{ question: 2, passages: ["It is fast."] }] }, "No question"],
])("a text is refused: %j", (change, fault) => {
  const writings = [{ kind: "answers" as const, text: "Why a bicycle?\nIt is fast. Write to ada@bakery.example." }];
  const row = { writings, notes, wishes: usual, questions: [{ text: "Why a bicycle?", note: 1 }] };
  const labels = {
    title: "“It is fast”",
    description: "",
    category: "",
    introduction: "Its starter is 12.",
  };
  const good = { ...labels, answers: [{ question: 1, passages: ["It is fast."] }] };
  expect(checkText(good, row, "Sample Bakery")).toMatchObject({ slug: "it-is-fast", keyword: "“It is fast”" });
  expect(checkText({ ...good, ...change }, row, "Sample Bakery")).toMatchObject({
    message: expect.stringContaining(fault),
  });
});

test("a Word file reads as it shows with its changes accepted, and a bad one is refused", () => {
  const runs =
    "<w:r><w:t>Gr</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del><w:ins><w:r><w:t>üezi &amp;</w:t></w:r></w:ins>";
  const moved = "<w:moveFrom><w:r><w:t>old</w:t></w:r></w:moveFrom><w:r><w:tab/><w:t>a</w:t><w:br/><w:t>b</w:t></w:r>";
  expect(readDocx(wordFile(`<w:p>${runs}${moved}</w:p><w:p/>${paragraph("Next")}`))).toBe("Grüezi & a\nb\n\nNext");
  expect(readDocx(wordFile(" ".repeat(11 * 2 ** 20)))).toMatchObject({ code: "TOO_LARGE" });
  for (const bytes of [wordFile("<w:p>".repeat(100_000)), wordFile("").subarray(0, 40), new Uint8Array()])
    expect(readDocx(bytes)).toMatchObject({ code: "BAD_DOCUMENT" });
});

const run = (text: string, format = "") => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
const box = `<w:txbxContent>${paragraph("Boxed.")}</w:txbxContent>`;

test.each([
  [`<w:p>${run("Seen")}${run(" secret", "<w:vanish/>")}${run(" too", '<w:vanish w:val="false"/>')}</w:p>`, "Seen too"],
  [
    `<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>${run("We like vans")}</w:p>${paragraph(" on hills.")}`,
    "We like vans on hills.",
  ],
  [
    `<w:p>${run("It is")}<w:r><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></w:r>${run(" old.")}</w:p>`,
    "It is old.\n\nBoxed.",
  ],
  [`<w:tbl><w:tr><w:tc>${paragraph("Why?")}</w:tc><w:tc>${paragraph("So.")}</w:tc></w:tr></w:tbl>`, "Why?\n\nSo."],
])("hidden text, a struck paragraph end, a text box and a table leave sentences whole: %#", (body, text) => {
  expect(readDocx(wordFile(body))).toBe(text);
});

test.each([
  ['<A HREF="//www.news.example/a/">x</A>', "link"],
  ['<a href="https://news.example/"><img src="https://news.example/badge.svg"></a>', "badge"],
  ['<a href="https://news.example.other.example/">x</a><a href="/?u=https://news.example/">x</a>', undefined],
  [
    '<!-- <a href="https://news.example/">x</a> --><script>"<a href=https://news.example/>"</script>https://news.example/',
    undefined,
  ],
  ['<template><a href="https://news.example/">x</a></template><img src="https://news.example/badge.svg">', undefined],
])("only a real link counts: %s", (html, kind) => {
  expect(pageLinks(html, "https://firm.example/", "https://news.example").kind).toBe(kind);
});

test("a name is mentioned only as whole words", () => {
  expect(
    ["Sample (AG)", "Sample Bake", "sample", "Bakery"].map((name) => names("Sample Bakery’s and Sample (AG).", name)),
  ).toEqual([true, false, false, true]);
});
