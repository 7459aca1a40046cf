import type { Interview } from "../../../d1/schema/interviews.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { contactIdOf, findProfile } from "../../directory/contacts.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import type { ProvenReply, ReplyListener } from "../../mail/inbound/listeners.ts";
import { begin, lastInterviewOf, usualWishes } from "../interviews.ts";
import { transition } from "../transition.ts";
import { isOut, withdraw } from "../withdrawal.ts";
import { readAttachments } from "./attachments.ts";
import { addWritings } from "./writings.ts";

type Heard = Awaited<ReturnType<ReplyListener["heard"]>>;

function reportUnread(ctx: Context, row: Interview, { mail }: ProvenReply, causes: Refusal[]): Write {
  return reportTrouble(ctx, {
    kind: "interview-mail",
    subject: mail.id,
    title: "Answers to an interview could not all be taken in",
    urgent: false,
    detail: `The mail ${mail.id} or a file in it: ${causes.map(({ message }) => message).join(" ")}`,
    cure: "Open the mail and paste the answers by hand.",
    actions: [{ label: "Paste the answers", operation: "interview_answer", input: { id: row.id } }],
  });
}

async function takeAnswers(ctx: Context, row: Interview, reply: ProvenReply): Promise<Heard> {
  const read = await readAttachments(await reply.attachments());
  const texts = read.filter((text) => typeof text === "string");
  if (reply.class === "positive" && read.length === 0) return {};
  const kind = reply.class === "correction" ? "corrections" : "answers";
  const added = addWritings(ctx, row, kind, [reply.mail.text, ...texts]);
  const causes = [...read, added].filter(refused);
  return {
    answered: true,
    writes: [!refused(added) && added, causes.length > 0 && reportUnread(ctx, row, reply, causes)],
  };
}

async function heard(ctx: Context, reply: ProvenReply): Promise<Heard> {
  const contactId = contactIdOf(ctx, reply.thread.address);
  const row = await lastInterviewOf(ctx, contactId);
  if (reply.class === "decline" || reply.class === "unsubscribe") {
    // Once the article is out, a no may just as well be to the link that we asked for.
    const stopped = row && !(await isOut(ctx, row)) ? await withdraw(ctx, row) : undefined;
    return { writes: !refused(stopped) && stopped };
  }
  if (reply.thread.takenOver) return {};
  if (row) {
    const bringsText = ["answers", "correction", "positive"].includes(reply.class);
    return bringsText && transition(row, "wrote") ? takeAnswers(ctx, row, reply) : {};
  }
  const contact =
    reply.class === "positive" && !ctx.settings.interviews.byHandOnly && (await findProfile(ctx, contactId));
  if (!contact) return {};
  return {
    answered: true,
    writes: begin(ctx, contact, { wishes: usualWishes(ctx, contact), acceptedIn: reply.mail.id }).writes,
  };
}

/** People answer whichever of our mails they find first, so both threads count. */
export const interviewListeners: ReplyListener[] = [
  { origin: "outreach", heard },
  { origin: "interview", heard },
];
