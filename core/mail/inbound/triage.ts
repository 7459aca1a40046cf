import { z } from "zod";
import { MAIL_CLASSES, type MailClass } from "../../../d1/schema/mail.ts";

/** All that the model says about a mail. It has no field for a recipient. */
export const reading = z.object({
  class: z.enum(MAIL_CLASSES),
  sure: z.boolean().describe("False if another class might fit, or the mail is unclear"),
  language: z.string().describe("The language that the sender wrote in, as a code such as en or de"),
  needsPerson: z.boolean().describe("Whether a person has to follow up, now or later, whatever the class"),
  reply: z.string().describe("The body of the reply. Empty where none is due"),
});

export type Reading = z.infer<typeof reading>;

const FOR_A_PERSON: Partial<Record<MailClass, string>> = {
  privacy: "It is a privacy request. Make sure who is asking, then use nightdesk contact export or contact erase.",
  legal: "It is a legal matter. Check whether it names an earlier deadline.",
  press: "A journalist asks for comment. Check whether they name an earlier deadline.",
};
const ANSWERED: MailClass[] = ["positive", "answers", "question", "correction"];

interface Circumstances {
  takenOver: boolean;
  /** Another area, such as interviews, carries the conversation on. */
  answered: boolean;
}

/** What follows from a reading: whether the agent may reply, and why a person has to look, if one does. */
export function triage(
  read: Omit<Reading, "reply" | "language">,
  { takenOver, answered }: Circumstances,
): { reply: boolean; person?: string } {
  const delicate = FOR_A_PERSON[read.class];
  if (delicate) return { reply: false, person: delicate };
  if (!read.sure) return { reply: false, person: `The model is not sure what this is. Its guess: ${read.class}.` };
  if (takenOver) return { reply: false, person: "You have taken this thread over." };
  const reply = ANSWERED.includes(read.class) && !answered;
  if (read.class === "correction")
    return { reply, person: "It reports an error. Nothing public changes unless you edit it." };
  if (reply && read.class !== "question")
    return { reply, person: "They said yes or sent answers, and no task carries this on." };
  if (!read.needsPerson || read.class === "spam") return { reply };
  const unsettled = reply ? "The facts that the agent has do not settle this." : "They expect something more of you.";
  return { reply, person: unsettled };
}
