import * as fc from "fast-check";
import { expect, test } from "vitest";
import { newText } from "./new-text.ts";
import { readMail } from "./read-mail.ts";

const QUESTIONS = [
  "1. When did you open the bakery, and who helped you with the first ovens?",
  "2. May we print your turnover?",
];
const OPENING = "Dear Ada\n\nHere is what we would like to ask:";
const CLOSING =
  "Kind regards\nNightdesk\n\n-- \nTo get no more mail from us, reply “stop” or open this link:\nhttps://desk.example/mail/unsubscribe/main/en/0123456789abcdef0123.4567";
const EARLIER = { ours: [[OPENING, ...QUESTIONS, CLOSING].join("\n\n")], theirs: [] };

const OUTLOOK = "________________\nFrom: Nightdesk <desk@desk.example>\nSent: Monday\nTo: Ada\nSubject: Questions\n\n";
const INTRODUCTION = "On Mon, 1 Feb 2027 at 10:02, Nightdesk <desk@desk.example> wrote:\n";
const CLIENTS = [
  (copy: string) => `${OUTLOOK}${copy}`,
  (copy: string) => `${INTRODUCTION}${copy.replace(/^/gm, "> ")}`,
  (copy: string) => `${INTRODUCTION}\n${copy.replace(/https\S+/, "$&<https://filter.example/?u=7f3a>")}`,
];

const wrapped = (text: string, width: number) =>
  text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g"), "$1\n");
const unquoted = (text: string) => text.split("\n").filter((line) => line && !line.startsWith(">"));

test("whatever is typed into the copy of our mail is kept, and none of our words pass for theirs", async () => {
  const answer = fc.oneof(fc.constantFrom("", "No.", "2", "the bakery"), fc.lorem({ mode: "sentences", maxCount: 2 }));
  const gap = fc.constantFrom("\n", "\n\n");
  const width = fc.integer({ min: 30, max: 90 });
  await fc.assert(
    fc.property(fc.constantFrom(...CLIENTS), fc.tuple(answer, answer), gap, width, (client, answers, gap, width) => {
      const answered = QUESTIONS.map((question, n) => wrapped(question, width) + gap + answers[n]);
      const copy = [wrapped(OPENING, width), ...answered, wrapped(CLOSING, width)].join("\n\n");
      const text = newText(`Hello, here you are.\n\n${client(copy)}`, "Re: Questions", EARLIER);
      expect(unquoted(text)).toEqual(["Hello, here you are.", ...answers.filter(Boolean)]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an answer stands under its question, and one on the question's line is kept with it", () => {
  const copy = [OPENING, `${QUESTIONS[0]}\nIn 1998.`, `${QUESTIONS[1]} No.`, CLOSING].join("\n\n");
  expect(newText(`Thanks\n\n${CLIENTS[1]!(copy)}`, "", EARLIER)).toBe(
    `Thanks\n\n> ${QUESTIONS[0]}\nIn 1998.\n\n${QUESTIONS[1]} No.`,
  );
});

test("a colleague's mail in the history is not taken for typed", () => {
  const colleague = `${OUTLOOK.replace("Nightdesk", "Beat")}Do not tell them about the loan.\n\n`;
  expect(newText(`Gladly.\n\n${colleague}${OUTLOOK}${EARLIER.ours[0]}`, "", EARLIER)).toBe("Gladly.");
});

test.each([
  ["the words above", `I have added my answers.\n\n${OUTLOOK}Why?\nIn 1998.`],
  ["the words above a marked quote", `Meine Antworten stehen drin.\n\n${INTRODUCTION}> Why?\n> In 1998.`],
  ["initials", `Thanks\n\n${OUTLOOK}When?\n[AS] In 1998.`],
  ["text between two questions", `Thanks\n\n${CLIENTS[1]!(QUESTIONS.join("\nIn 1998.\n"))}`],
])("without our mail to compare, a history stays on the sign of %s", (_, text) => {
  expect(newText(text)).toContain("In 1998.");
});

test("answers in an HTML mail's blockquote are read", async () => {
  const quote = `<p>${QUESTIONS[0]}<br><font color=red>In 1998.</font></p><p>${QUESTIONS[1]}</p><p><b>No.</b></p>`;
  const html = `<p>Thanks</p><blockquote><p>Dear Ada</p>${quote}<p>Kind regards</p></blockquote>`;
  const mail = await readMail(Buffer.from(`From: ada@bakery.example\nContent-Type: text/html\n\n${html}`));
  expect(mail.text).toContain("In 1998.");
  expect(unquoted(mail.textAfter(EARLIER))).toEqual(["Thanks", "In 1998.", "No."]);
});
