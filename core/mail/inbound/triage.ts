import { z } from "zod";
import { MAIL_CLASSES, type MailClass } from "../../../d1/schema/mail.ts";

const change = z.object({
  action: z.enum(["edit-profile", "add-profile", "unlist-profile", "edit-article"]),
  page: z.string().describe("The `url` of one of `profiles` or `articles`. Empty to add a profile"),
  values: z
    .array(z.object({ field: z.string(), value: z.string().trim() }))
    .describe(
      "For a profile: each field that changes, whole. The fields are name, website, city, category, description, text and " +
        "the keys of `directory.ownFields`. An empty value removes one",
    ),
  passages: z
    .array(z.object({ wrong: z.string(), right: z.string() }))
    .describe("For an article: words within one of its sentences, exactly as they stand, and what replaces them"),
  answer: z
    .string()
    .describe(
      "The reply that is sent in place of `reply`, once a person has agreed. It repeats no new value. It says that a profile's " +
        "change will show shortly, or that an article will be corrected if the sources bear that out",
    ),
});
export type Change = z.infer<typeof change>;

/** All that the model says about a mail. It has no field for a recipient. */
export const reading = z.object({
  class: z
    .enum(MAIL_CLASSES)
    .describe(
      "By the rules. listing: asks to be listed. later: asks us to ask again later. referral: sends us to a colleague",
    ),
  sure: z
    .boolean()
    .describe(
      "False if you cannot tell what the sender wants. Where several classes fit and the rules say which wins, it is true",
    ),
  language: z.string().describe("The language that the sender wrote in, as a code such as en or de"),
  needsPerson: z
    .boolean()
    .describe("Whether a person has to do something that the other fields do not settle, whatever the class"),
  reply: z.string().describe("The body of the reply. Empty where none is due"),
  change: change.nullish().describe("For a correction or a listing, if the mail says clearly what should change"),
  askAgainOn: z.string().nullish().describe("For later: the first day that suits them, as YYYY-MM-DD"),
  colleague: z
    .object({ person: z.string(), email: z.string() })
    .nullish()
    .describe("For a referral, as the mail has them"),
});

export type Reading = z.infer<typeof reading>;

const FOR_A_PERSON: Partial<Record<MailClass, string>> = {
  privacy: "It is a privacy request. Make sure who is asking, then use nightdesk contact export or contact erase.",
  legal: "It is a legal matter. Check whether it names an earlier deadline.",
  press: "A journalist asks for comment. Check whether they name an earlier deadline.",
};
const ANSWERED: MailClass[] = ["positive", "answers", "question", "correction", "listing", "later", "referral"];
/** What a person is told of these, where code has arranged nothing. */
const UNARRANGED: Partial<Record<MailClass, string>> = {
  correction: "It reports an error. Nothing public changes unless you edit it.",
  listing: "They ask to be listed. Nothing is published unless you do it.",
  later: "They ask us to write again later, and no mail is planned.",
  referral: "They send us to a colleague, who is not offered as a contact.",
};

interface Circumstances {
  takenOver: boolean;
  /** Another area, such as interviews, carries the conversation on. */
  answered: boolean;
  /** Code has made a suggestion or planned a mail for what it asks. */
  arranged?: boolean;
}

/** What follows from a reading: whether the agent may reply, and why a person has to look, if one does. */
export function triage(
  read: Pick<Reading, "class" | "sure" | "needsPerson">,
  { takenOver, answered, arranged = false }: Circumstances,
): { reply: boolean; person?: string } {
  const delicate = FOR_A_PERSON[read.class];
  if (delicate) return { reply: false, person: delicate };
  if (!read.sure) return { reply: false, person: `The model is not sure what this is. Its guess: ${read.class}.` };
  if (takenOver) return { reply: false, person: "You have taken this thread over." };
  const reply = ANSWERED.includes(read.class) && !answered;
  const left = UNARRANGED[read.class];
  // Their replies take the arrangement for granted.
  if (left && !arranged) return { reply: reply && read.class !== "later" && read.class !== "referral", person: left };
  if (reply && (read.class === "positive" || read.class === "answers"))
    return { reply, person: "They said yes or sent answers, and no task carries this on." };
  if (!read.needsPerson || read.class === "spam") return { reply };
  const unsettled =
    reply && !arranged ? "The facts that the agent has do not settle this." : "They expect something more of you.";
  return { reply, person: unsettled };
}

/** Whether a mail overrides its sender's earlier wish to be asked again. One about another matter does not. */
export function endsAskingAgain(read: Pick<Reading, "class" | "sure">): boolean {
  return !read.sure || !["question", "correction", "listing", "spam"].includes(read.class);
}
