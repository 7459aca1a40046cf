import { and, count, eq, inArray, isNotNull, max, type SQL, sql } from "drizzle-orm";
import { contacts } from "../../../d1/schema/directory.ts";
import { outboundMails, threads } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";

/** Mail outlives a contact that a restore has removed. So one who is added again is not taken for somebody never written to. */
export function countEarlierMail({ store }: Context, ids: string[]): Write {
  const theirs = eq(threads.address, contacts.email);
  const hasLeft = and(
    inArray(outboundMails.threadId, store.select(threads, threads.id, theirs)),
    isNotNull(outboundMails.claimedAt),
  );
  const sent = (value: SQL) => store.select(outboundMails, value, and(hasLeft, eq(outboundMails.purpose, "outreach")));
  const history = {
    attempts: sql`max(${contacts.attempts}, ${sent(count())})`,
    lastMailAt: sql`nullif(max(coalesce(${contacts.lastMailAt}, 0), coalesce(${sent(max(outboundMails.claimedAt))}, 0)), 0)`,
    repliedAt: sql`coalesce(${contacts.repliedAt}, ${store.select(threads, max(threads.heardAt), theirs)})`,
  };
  const wasApproached = store.exists(threads, and(theirs, eq(sql`+${threads.origin}`, "outreach")));
  return ids.length > 0 && store.update(contacts, history, and(among(contacts.id, ids), wasApproached));
}
