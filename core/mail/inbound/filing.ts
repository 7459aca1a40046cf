import { and, desc, eq, inArray, isNotNull, ne } from "drizzle-orm";
import { type InboundMail, inboundMails, outboundMails, type Thread, threads } from "../../../d1/schema/mail.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { refused } from "../../base/refusal.ts";
import { normaliseAddress } from "../../directory/address.ts";
import { isOwnAddress } from "../../directory/privacy.ts";
import { accountOf } from "../account.ts";
import { compose } from "../outbound/compose.ts";
import type { Mail } from "../reading/read-mail.ts";
import type { Earlier } from "../reading/typed-in.ts";
import { findThread, type ThreadKey } from "../threads.ts";
import { isContact } from "./opt-out.ts";

const COMPARED_MAILS = 8;
const MAX_COMPARED_TEXT = 10_000;

/** Whose an unproven mail is. A stored contact in From is that contact, whatever Reply-To says. */
export async function writerAddress(ctx: Context, { from, writer }: Mail): Promise<string | undefined> {
  const sender = normaliseAddress(from);
  if (writer === null) return undefined;
  if (writer === from || (sender && !isOwnAddress(ctx, sender) && (await isContact(ctx, sender)))) return sender;
  return normaliseAddress(writer) ?? sender;
}

async function threadAnswered(ctx: Context, { from, references }: Mail): Promise<Thread | undefined> {
  if (references.length === 0) return undefined;
  const ids = references.slice(-20).filter((id) => id.length <= 500);
  // A service names a mail by its whole Message-ID, or by the part before the @.
  const providerIds = ids.flatMap((id) => [id, id.slice(1, -1), id.slice(1).replace(/@.*/, "")]);
  const [ours, theirs] = await Promise.all([
    ctx.store.one(outboundMails, rarely(among(outboundMails.providerId, providerIds))),
    ctx.store.one(inboundMails, and(eq(inboundMails.sender, from), among(inboundMails.messageId, ids))),
  ]);
  return findThread(ctx, ours?.threadId ?? theirs?.threadId);
}

/** The thread of a mail that came to no signed address. It is about the mail with which its conversation began. */
export async function strangerThread(ctx: Context, row: InboundMail, mail: Mail, address: string): Promise<ThreadKey> {
  const earlier = await threadAnswered(ctx, mail);
  const first = idOf("mail", mail.references[0] ?? mail.messageId ?? row.id);
  return {
    origin: "stranger",
    address,
    about: earlier?.origin === "stranger" ? earlier.about : (earlier?.id ?? first),
  };
}

/** The latest mails between us and an address, ours as they left, since a reply may quote any of them. */
export async function earlierMails(ctx: Context, address: string, except: string): Promise<Earlier> {
  const account = accountOf(ctx);
  const inThreads = ctx.store.select(threads, threads.id, eq(threads.address, address));
  const { threadId, purpose, claimedAt } = outboundMails;
  const sent = and(rarely(inArray(threadId, inThreads)), ne(purpose, "operator"), isNotNull(claimedAt));
  const received = and(
    rarely(inArray(inboundMails.threadId, inThreads)),
    eq(inboundMails.proven, true),
    ne(inboundMails.id, except),
  );
  const [ours, theirs] = await Promise.all([
    ctx.store.all(outboundMails, { where: sent, orderBy: desc(outboundMails.seq), limit: COMPARED_MAILS }),
    ctx.store.all(inboundMails, { where: received, orderBy: desc(inboundMails.seq), limit: COMPARED_MAILS }),
  ]);
  return {
    ours: ours.map((mail) => (refused(account) ? mail : compose(ctx, account, mail)).text),
    theirs: theirs.map(({ text }) => text.slice(0, MAX_COMPARED_TEXT)),
  };
}
