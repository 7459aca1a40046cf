import { z } from "zod";
import type { Wishes } from "../../../d1/schema/interviews.ts";
import { notFound } from "../../base/operation.ts";
import { refused } from "../../base/refusal.ts";
import { MAX_QUESTIONS } from "../../base/settings/interviews.ts";
import { today } from "../../base/tallies.ts";
import { DAY } from "../../base/time.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import { findInbound } from "../../mail/inbound/receive.ts";
import { queueMail } from "../../mail/outbound/send.ts";
import { replySubject } from "../../mail/threads.ts";
import { asWork } from "../../model/ask.ts";
import { notAgreed } from "../interviews.ts";
import { letter, wordingFor } from "../wording.ts";
import type { StageWork } from "./stage-work.ts";

const MAX_READ = 12_000;
const MAX_DAYS_AHEAD = 365;

const heard = z.object({
  agrees: z
    .boolean()
    .describe("False if they only want to hear more, or set a condition that the fields below cannot hold"),
  questions: z.int().nullable().describe("How many questions they ask for"),
  form: z.enum(["formal", "informal"]).nullable().describe("How they ask to be addressed"),
  language: z
    .string()
    .nullable()
    .describe("Two letters: the language that they ask for, or else the one that they write in"),
  questionsOn: z.string().nullable().describe("YYYY-MM-DD: the day from which they want the questions"),
  publishOn: z.string().nullable().describe("YYYY-MM-DD: the day before which it must not appear"),
});

/** What the model heard, as wishes. A value that is none of its kind leaves the usual one. */
export function wishesFrom(said: Omit<z.infer<typeof heard>, "agrees">, usual: Wishes, today: string): Wishes {
  const isNear = (day: string) => day > today && Date.parse(day) - Date.parse(today) <= MAX_DAYS_AHEAD * DAY;
  const dayIn = (text: string | null) => z.iso.date().refine(isNear).safeParse(text).data ?? null;
  return {
    questions: Math.min(MAX_QUESTIONS, Math.max(1, said.questions ?? usual.questions)),
    form: said.form ?? usual.form,
    language: /^[a-z]{2}(?=-|$)/.exec(said.language ?? "")?.[0] ?? usual.language,
    questionsOn: dayIn(said.questionsOn),
    publishOn: dayIn(said.publishOn),
  };
}

/** Keeps the wishes of the mail that said yes, and answers it. */
export const accept: StageWork = async (ctx, { row, contact, ask }) => {
  const mail = await findInbound(ctx, row.acceptedIn ?? "");
  if (!mail) return notFound("mail", row.acceptedIn ?? "");
  const said = await ask(
    asWork({ job: "interview-wishes", today: today(ctx), mail: mail.text.slice(0, MAX_READ).toWellFormed() }),
    heard,
  );
  if (refused(said)) return said;
  const wishes = wishesFrom(said, row.wishes, today(ctx));
  if (!said.agrees) {
    const writes = reportTrouble(ctx, {
      ...notAgreed(row),
      title: "Somebody is interested in an interview, but has not agreed yet",
      urgent: false,
      detail: "They want to hear more, or have set a condition. Nothing has been sent.",
      cure: "Answer them by hand. Once they agree, let the interview go on.",
      actions: [
        { label: "Take over and answer by hand", operation: "thread_write", input: { id: mail.threadId } },
        { label: "Go on with the interview", operation: "interview_resume", input: { id: row.id } },
      ],
    });
    return {
      summary: "They have not agreed yet, so a person takes over.",
      event: "shelved",
      changes: { wishes },
      writes,
    };
  }
  const words = wordingFor(wishes);
  const day =
    wishes.questionsOn &&
    new Date(wishes.questionsOn).toLocaleDateString(wishes.language, { dateStyle: "long", timeZone: "UTC" });
  const writes = queueMail(ctx, {
    key: `${row.id}:accepted`,
    purpose: "reply",
    threadId: mail.threadId,
    recipient: contact.email,
    subject: replySubject(mail.subject),
    text: letter(words, contact.person, ctx.settings.site.name, words.accepted(wishes.questions, day)),
    language: wishes.language,
    references: [...mail.references, ...(mail.messageId ? [mail.messageId] : [])],
  });
  return { summary: "Kept the wishes and confirmed the interview.", changes: { wishes }, writes };
};
