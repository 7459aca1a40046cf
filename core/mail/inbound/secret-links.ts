// Tokens can read a mail's text, so a personal link that comes back is cut out of it. The raw mail is guarded where it is downloaded.
import type { OutboundMail } from "../../../d1/schema/mail.ts";
import type { Context } from "../../base/context.ts";
import { domainOf } from "../../directory/address.ts";
import type { Mail } from "../reading/read-mail.ts";
import { personalSecret } from "../signing.ts";

declare module "../../base/parts.ts" {
  interface Parts {
    /** The mails of ours whose personal link must stand in no stored text. */
    secretLinks: (ctx: Context) => Promise<OutboundMail[]>;
  }
}

/** A mail of ours, with the signature of its link. */
export type SentLink = Pick<OutboundMail, "recipient" | "subject"> & { secret: string };

/** What wrapping and quoting put between two characters. */
const GAP = String.raw`[\s>]{0,12}`;
const URL_PARTS = /(https?:\/\/[^\s/<>"]+\/)([^\s<>"]+)/gi;
const CODE_IN_PATH = /[a-z\d]{10}/i;

export async function sentLinks(ctx: Context): Promise<SentLink[]> {
  const mails = await Promise.all(ctx.parts("secretLinks").map((find) => find(ctx)));
  return mails.flat().map((mail) => ({ ...mail, secret: personalSecret(ctx, mail.id) }));
}

/** A recipient's mail filter swaps a link for a coded address of its own that leads there. */
function withoutCodedUrls(text: string): string {
  const isCoded = (path: string) => CODE_IN_PATH.test(path) && /[A-Z\d]/.test(path);
  return text.replace(URL_PARTS, (url, site: string, path: string) => (isCoded(path) ? `${site}…` : url));
}

/** A text of this mail without these links, and without coded addresses if the mail is from their recipient's side. */
export function withoutLinks(
  text: string,
  { from, subject }: Pick<Mail, "from" | "subject">,
  links: SentLink[],
): string {
  const cut = links.reduce((rest, { secret }) => rest.replace(new RegExp(secret.split("").join(GAP), "gi"), "…"), text);
  const fromTheirSide = links.some(
    (link) => domainOf(link.recipient) === domainOf(from.toLowerCase()) || subject.includes(link.subject),
  );
  return fromTheirSide ? withoutCodedUrls(cut) : cut;
}
