import type { Interview, Question } from "../../d1/schema/interviews.ts";
import type { Context, Write } from "../base/context.ts";
import type { Profile } from "../directory/contacts.ts";
import { mailContact } from "../mail/threads.ts";
import { letter, type Wording, wordingFor } from "./wording.ts";

export const numbered = (questions: Question[]): string =>
  questions.map(({ text }, n) => `${n + 1}. ${text}`).join("\n\n");

export const mailKey = ({ id }: Interview, occasion: string): string => `${id}:${occasion}`;

/** Queues a mail in the interview's thread, in the language and form that were wished. Each `occasion` gives one at most. */
export function writeTo(
  ctx: Context,
  row: Interview,
  contact: Profile,
  occasion: string,
  body: (words: Wording) => string,
  { askedFor = false } = {},
): Write {
  const words = wordingFor(row.wishes);
  const { name } = ctx.settings.site;
  return mailContact(
    ctx,
    { email: contact.email, language: row.wishes.language },
    {
      key: mailKey(row, occasion),
      purpose: "interview",
      about: row.id,
      subject: words.subject(name),
      text: letter(words, contact.person, name, body(words)),
      askedFor,
    },
  );
}
