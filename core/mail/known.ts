import { and, desc, isNull } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import { addressOf } from "../base/addresses.ts";
import type { Context } from "../base/context.ts";
import type { Profile } from "../directory/contacts.ts";
import { findListing } from "../directory/profiles/publish.ts";
import { publicFields } from "../directory/profiles/revision.ts";
import { isLive } from "../editorial/articles.ts";
import { articlePath } from "../editorial/format/article-path.ts";
import { currentDocument } from "../governance/documents/documents.ts";
import { withFigures } from "../governance/documents/figures.ts";
import { ownerOf } from "../governance/owners.ts";

const RECENT_ARTICLES = 10;

export async function templateOf(ctx: Context, name: string): Promise<string> {
  return withFigures((await currentDocument(ctx, `templates/${name}.md`))?.body ?? "", ctx.settings);
}

/** All that the model may tell anybody about the publication. */
export async function publicFacts(ctx: Context): Promise<Record<string, unknown>> {
  const { name, tagline, url } = ctx.settings.site;
  const where = and(isLive(ctx), isNull(articles.trashedAt));
  const [{ pagesHost }, facts, recent] = await Promise.all([
    ownerOf(ctx),
    templateOf(ctx, "facts"),
    ctx.store.all(articles, { where, orderBy: desc(articles.seq), limit: RECENT_ARTICLES }),
  ]);
  const site = url ?? (pagesHost && `https://${pagesHost}`);
  const recentArticles = site
    ? recent.map(({ title, slug }) => ({ title, url: site + addressOf(ctx.settings.site, articlePath(slug)) }))
    : [];
  return { name, tagline, site, facts, recentArticles };
}

/** What the model may know of a contact. Of a listed organisation that is what the site shows: nobody has approved what an import says. */
export async function profileFacts(ctx: Context, contact: Profile): Promise<Record<string, unknown>> {
  const listing = await findListing(ctx, contact.organisationId);
  const published = listing?.state === "listed" ? listing.page : undefined;
  const { name, website, category, city, description } = published ?? contact;
  const { person, form, obtainedFrom } = contact;
  return {
    organisation: name,
    person,
    form: form ?? "formal",
    website,
    category,
    city,
    description,
    fields: published && publicFields(published.fields, ctx.settings.directory.fields),
    addressFrom: obtainedFrom,
  };
}

/** Every text and number inside a value, a line each. */
export function textsIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "number") return String(value);
  return value && typeof value === "object" ? Object.values(value).map(textsIn).join("\n") : "";
}
