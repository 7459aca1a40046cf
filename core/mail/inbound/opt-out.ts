import { eq } from "drizzle-orm";
import { contacts } from "../../../d1/schema/directory.ts";
import type { InboundMail, Thread } from "../../../d1/schema/mail.ts";
import type { Context, Write } from "../../base/context.ts";
import { domainOf } from "../../directory/address.ts";
import { contactIdOf } from "../../directory/contacts.ts";
import { isOwnAddress } from "../../directory/privacy.ts";
import { addressHash, suppress } from "../../directory/suppression.ts";
import { readerContextOf } from "../account.ts";
import { takesNoReplies } from "../reading/mail-kind.ts";
import { isOwnDomain } from "../reading/writer.ts";

type Arrived = Pick<InboundMail, "sender" | "proven">;

const OWN = "It asks for no more mail, but comes from an address of yours or of a form. Find out who wrote it.";
const HELD =
  "It asks for no more mail, but only Reply-To or a group names the writer. Mail to that address is held. " +
  "Lift the hold if they did not write it.";

/** Whether a mail was filed under another address than its From, on the word of a header that anybody can set. */
export function isOnlyNamed({ sender, proven }: Arrived, { address }: Pick<Thread, "address">): boolean {
  return !proven && sender !== address;
}

export async function isContact(ctx: Context, address: string): Promise<boolean> {
  return (await ctx.store.count(contacts, eq(contacts.id, contactIdOf(ctx, address)))) > 0;
}

export function isOwnHash(ctx: Context, hash: string): boolean {
  return ctx.parts("ownAddresses").some((of) => of(ctx).some((own) => own && addressHash(ctx, own) === hash));
}

/** At the owner's domain a stored contact speaks for themselves. Any other address there may be a form's or a group's. */
async function speaksForOthers(ctx: Context, address: string): Promise<boolean> {
  if (isOwnAddress(ctx, address)) return true;
  const mayRelay = takesNoReplies(address) || isOwnDomain(domainOf(address), readerContextOf(ctx));
  return mayRelay && !(await isContact(ctx, address));
}

/** Stops mail to whoever asked for that in this mail. `doubt` says why a person has to look. */
export async function honourOptOut(
  ctx: Context,
  mail: Arrived,
  thread: Pick<Thread, "address">,
): Promise<{ writes: Write; doubt?: string }> {
  if (isOnlyNamed(mail, thread)) {
    if (isOwnAddress(ctx, thread.address)) return { writes: [], doubt: OWN };
    return { writes: await suppress(ctx, addressHash(ctx, thread.address), "held"), doubt: HELD };
  }
  const writes: Write[] = [];
  for (const address of new Set([thread.address, mail.sender ?? thread.address]))
    if (!(await speaksForOthers(ctx, address))) writes.push(await suppress(ctx, addressHash(ctx, address), "opt-out"));
  return { writes, doubt: writes.length === 0 ? OWN : undefined };
}
