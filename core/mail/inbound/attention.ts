import { and, eq, type SQL } from "drizzle-orm";
import { z } from "zod";
import { type InboundMail, inboundMails, type MailClass, type Thread, threads } from "../../../d1/schema/mail.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { after, DAY, localTime } from "../../base/time.ts";
import { suppressionOf } from "../../directory/suppression.ts";
import { type ApprovalKind, raise } from "../../governance/approvals/approval.ts";
import type { Action, View } from "../../governance/approvals/view.ts";
import { isOnlyNamed } from "./opt-out.ts";

/** A month is the law's limit for a privacy request, and the shortest has 28 days. The others are our own. */
const DAYS_TO_ANSWER: Partial<Record<MailClass, number>> = { privacy: 28, legal: 2, press: 1 };
const USUAL_DAYS = 3;

export function inState({ id, state }: Pick<InboundMail, "id" | "state">): SQL | undefined {
  return and(eq(inboundMails.id, id), eq(inboundMails.state, state));
}

/** Moves a mail on, unless somebody else has since it was read. */
export function moveInbound(ctx: Context, row: InboundMail, set: Partial<InboundMail>): Write {
  return [
    onlyIf(ctx.store.exists(inboundMails, inState(row)), "TAKEN", "This mail has been dealt with."),
    ctx.store.update(inboundMails, { dueAt: null, ...set }, inState(row)),
  ];
}

/** An interview goes on by itself after a word from a person. In any other thread the agent would get in their way. */
export const writingTakesOver = ({ origin }: { origin: string }): boolean => origin !== "interview";

async function actionsIn(ctx: Context, thread: Thread): Promise<Action[]> {
  const stopped = await suppressionOf(ctx, thread.address);
  if (stopped === "held")
    return [{ label: "Lift the hold", operation: "suppression_lift", input: { target: thread.address } }];
  const label = writingTakesOver(thread) ? "Take over and answer by hand" : "Answer by hand";
  return stopped ? [] : [{ label, operation: "thread_write", input: { id: thread.id } }];
}

/** A mail with its sender, and what a person can do in its thread. Empty once it is erased. */
export async function showMail(ctx: Context, id: string): Promise<View> {
  const mail = await ctx.store.one(inboundMails, eq(inboundMails.id, id));
  if (!mail) return { blocks: [] };
  const thread = await ctx.store.one(threads, eq(threads.id, mail.threadId ?? ""));
  const named = thread && isOnlyNamed(mail, thread) ? `, in the name of ${thread.address}` : "";
  const label = `From ${mail.sender ?? "an unknown sender"}${named}${mail.proven ? "" : " (unproven)"}: ${mail.subject}`;
  return { blocks: [{ type: "text", label, text: mail.text }], actions: thread ? await actionsIn(ctx, thread) : [] };
}

const request = z.object({ id: z.string(), why: z.string(), answerBy: z.string() });

export const mailAttention: ApprovalKind<z.infer<typeof request>> = {
  kind: "mail",
  label: "Mail that needs you",
  role: "editor",
  payload: request,
  async show(ctx, { id, why, answerBy }) {
    const { blocks, actions } = await showMail(ctx, id);
    return { blocks: [{ type: "text", label: `Answer by ${answerBy}`, text: why }, ...blocks], actions };
  },
  approve: async (ctx, { id }) =>
    ctx.store.update(inboundMails, { state: "handled" }, inState({ id, state: "person" })),
};

function dueBy({ receivedAt }: InboundMail, found?: MailClass | null): Date {
  return after(receivedAt, ((found && DAYS_TO_ANSWER[found]) ?? USUAL_DAYS) * DAY);
}

/** The day by which a mail of this class has to be answered. */
export function deadlineOf(ctx: Context, row: InboundMail, found?: MailClass | null): string {
  return localTime(dueBy(row, found), ctx.settings.timeZone).day;
}

/** Puts a mail in the inbox with its deadline. `why` goes into records that outlive an erasure, so it quotes nobody. */
export function handToPerson(ctx: Context, row: InboundMail, why: string, set: Partial<InboundMail> = {}): Write {
  const answerBy = deadlineOf(ctx, row, set.class);
  return [
    moveInbound(ctx, row, { ...set, state: "person" }),
    raise(ctx, mailAttention, {
      subject: row.id,
      title: `A ${set.class && set.class in DAYS_TO_ANSWER ? `${set.class} ` : ""}mail needs you by ${answerBy}`,
      urgent: set.class === "legal" || set.class === "press",
      deadline: set.class === "privacy" || set.class === "legal" ? dueBy(row, set.class) : undefined,
      payload: { id: row.id, why, answerBy },
    }),
  ];
}
