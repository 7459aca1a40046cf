import type { InboundMail, Thread } from "../../../d1/schema/mail.ts";
import type { Context } from "../../base/context.ts";
import { localTime } from "../../base/time.ts";
import { contactIdOf, findProfile, type Profile } from "../../directory/contacts.ts";
import { labelOf } from "../../directory/files/own-fields.ts";
import { findListing } from "../../directory/profiles/publish.ts";
import { draftOf } from "../../editorial/draft-file.ts";
import { articleFacts, listingFacts, profileFacts, publicFacts } from "../known.ts";
import { historyOf } from "../threads.ts";
import { namedIn } from "./named.ts";
import type { Shown } from "./wishes.ts";

export const MAX_READ = 12_000;

export interface Incoming {
  mail: InboundMail;
  thread: Thread;
  /** Only for proven mail. */
  sender?: Profile;
  /** What comes from our own data. */
  ours: object;
  history: { from: string; text: string }[];
  shown: Shown;
}

const readPart = (text: string) => text.slice(0, MAX_READ).toWellFormed();

/** One mail, the pages that it names and, only if it came to the signed address, its thread, contact and profile. */
export async function withBackground(ctx: Context, mail: InboundMail, thread: Thread): Promise<Incoming> {
  const said = `${mail.subject}\n${readPart(mail.text)}`;
  const [publication, sender, history, named] = await Promise.all([
    publicFacts(ctx),
    mail.proven ? findProfile(ctx, contactIdOf(ctx, thread.address)) : undefined,
    mail.proven ? historyOf(ctx, thread.id, mail.id) : [],
    namedIn(ctx, said),
  ]);
  const own = sender && (await findListing(ctx, sender.organisationId));
  const profiles = [...(own?.state === "listed" ? [own] : []), ...named.profiles.filter(({ id }) => id !== own?.id)];
  const ours = {
    publication,
    contact: sender && (await profileFacts(ctx, sender)),
    profiles: await Promise.all(
      profiles.map(async (one) => ({ ...(await listingFacts(ctx, one)), isTheSenders: one === own || undefined })),
    ),
    articles: await Promise.all(named.articles.map(({ article }) => articleFacts(ctx, article))),
  };
  const shown = {
    said,
    profiles: profiles.map(({ id }, n) => ({ id, url: ours.profiles[n]?.url })),
    articles: named.articles.map(({ row, article }, n) => ({
      id: row.id,
      url: ours.articles[n]?.url,
      draft: draftOf(article),
    })),
    fields: ctx.settings.directory.fields,
  };
  return { mail, thread, sender, history, ours, shown };
}

export function questionOf(ctx: Context, { mail, ours, history }: Incoming): string {
  const { subject, text, proven, attachments, receivedAt } = mail;
  const { enabled, fields } = ctx.settings.directory;
  const open = Object.keys(fields).filter((name) => fields[name]?.public);
  const directory = enabled && {
    language: ctx.settings.language,
    ownFields: Object.fromEntries(open.map((name) => [name, labelOf(name, fields)])),
  };
  const receivedOn = localTime(receivedAt, ctx.settings.timeZone).day;
  const read = { proven, receivedOn, subject, text: readPart(text), attachments: attachments.slice(0, 10) };
  return JSON.stringify({ ...ours, directory, history, mail: read }, null, 1);
}
