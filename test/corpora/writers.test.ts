import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readMail } from "../../core/mail/reading/read-mail.ts";
import { dataFile } from "./data.ts";

const OWN = { ownAddresses: ["desk@mail.nightdesk.example"], ownDomains: ["mail.nightdesk.example"] };
const read = (file: string) => readMail(readFileSync(dataFile("faults", `files/${file}.eml`)), OWN);

test.each([
  ["contact-form", "ada@bakery.example"],
  ["contact-form-from-own-address", "beat@dairy.example"],
  ["opt-out-through-a-group", "ada@bakery.example"],
])("%s was written by %s", async (file, writer) => {
  expect(await read(file)).toMatchObject({ kind: "human", writer });
});

test("both answers in the quote are read, with or without our mail to compare", async () => {
  const mail = await read("answers-in-the-quote");
  const ours = ["1. When did you open the bakery?\n\n2. May we print your turnover?"];
  for (const text of [mail.text, mail.textAfter({ ours, theirs: [] })])
    expect(text).toMatch(/In 1998, with two ovens\.[^]*No, please leave that out\./);
});
