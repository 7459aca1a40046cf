import { and, eq, inArray, not, or, type SQL, sql } from "drizzle-orm";
import { contacts } from "../../../d1/schema/directory.ts";
import { type OutboundMail, outboundMails, threads } from "../../../d1/schema/mail.ts";
import type { Context } from "../../base/context.ts";
import { contactIdOf } from "../../directory/contacts.ts";

/** Something that ends outreach to a contact, while other mail to them goes on. */
export interface OutreachStop {
  reason: string;
  /** For a query on contacts. */
  holds(ctx: Context): SQL;
}

declare module "../../base/parts.ts" {
  interface Parts {
    outreachStops: OutreachStop;
  }
}

export const bouncedForGood: OutreachStop = {
  reason: "A mail to them has bounced for good.",
  holds({ store }) {
    const theirThreads = store.select(threads, threads.id, eq(threads.address, contacts.email));
    const bounced = eq(outboundMails.trouble, "permanent-bounce");
    return store.exists(outboundMails, and(inArray(outboundMails.threadId, theirThreads), bounced));
  },
};

/** For a query on contacts. */
export function outreachHasEnded(ctx: Context): SQL {
  return or(...ctx.parts("outreachStops").map((stop) => stop.holds(ctx))) ?? sql`0`;
}

export async function isOpenToOutreach(ctx: Context, contactId: string): Promise<boolean> {
  return (await ctx.store.count(contacts, and(eq(contacts.id, contactId), not(outreachHasEnded(ctx))))) > 0;
}

/** For the gate, and for the approval of a draft. */
export async function whyOutreachEnded(
  ctx: Context,
  { purpose, recipient }: OutboundMail,
): Promise<string | undefined> {
  if (purpose !== "outreach") return undefined;
  const isThem = eq(contacts.id, contactIdOf(ctx, recipient));
  for (const stop of ctx.parts("outreachStops"))
    if ((await ctx.store.count(contacts, and(isThem, stop.holds(ctx)))) > 0) return stop.reason;
}
