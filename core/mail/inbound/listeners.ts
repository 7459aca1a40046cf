import type { InboundMail, MailClass, Thread } from "../../../d1/schema/mail.ts";
import type { Context, Write } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { type Mail, readMail } from "../reading/read-mail.ts";
import { rawMail } from "./receive.ts";

/** A mail that came to a thread's signed address, and that the model has put in a class with confidence. */
export interface ProvenReply {
  thread: Thread;
  mail: InboundMail;
  class: MailClass;
  /** Empty once the raw mail's retention has ended. */
  attachments(): Promise<Mail["attachments"]>;
}

/** How an area hears of replies to its mail. */
export interface ReplyListener {
  /** The threads that it hears of. */
  origin: Thread["origin"];
  /**
   * `writes` are committed once, together with the mail's class. With `answered`, the area replies itself and the model's
   * reply is dropped. What needs a person reaches one in any case. A broken precondition has the mail read again.
   */
  heard(ctx: Context, reply: ProvenReply): Promise<{ writes?: Write; answered?: boolean }>;
}

declare module "../../base/parts.ts" {
  interface Parts {
    replyListeners: ReplyListener;
  }
}

async function attachmentsOf(ctx: Context, mailId: string): Promise<Mail["attachments"]> {
  const raw = await rawMail(ctx, mailId);
  const mail = raw && (await readMail(raw));
  return mail && !refused(mail) ? mail.attachments : [];
}

export async function tellListeners(
  ctx: Context,
  reply: Omit<ProvenReply, "attachments">,
): Promise<{ writes: Write; answered: boolean }> {
  const listeners = ctx.parts("replyListeners").filter(({ origin }) => origin === reply.thread.origin);
  const attachments = () => attachmentsOf(ctx, reply.mail.id);
  const said = await Promise.all(listeners.map((listener) => listener.heard(ctx, { ...reply, attachments })));
  return { writes: said.map(({ writes }) => writes), answered: said.some(({ answered }) => answered) };
}
