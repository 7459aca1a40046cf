import { and, desc, isNull } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import { addressOf } from "../base/addresses.ts";
import type { Context } from "../base/context.ts";
import type { Profile } from "../directory/contacts.ts";
import { findListing, type Listing } from "../directory/profiles/publish.ts";
import { publicFields } from "../directory/profiles/revision.ts";
import { isLive } from "../editorial/articles.ts";
import type { Article } from "../editorial/format/article-file.ts";
import { articlePath } from "../editorial/format/article-path.ts";
import { rewriteCitations } from "../editorial/format/citations.ts";
import { listedSources } from "../editorial/format/references.ts";
import { liveOnes } from "../editorial/live.ts";
import { currentDocument } from "../governance/documents/documents.ts";
import { withFigures } from "../governance/documents/figures.ts";
import { ownerOf } from "../governance/owners.ts";
import { publicUrlOf } from "../publish/inventory.ts";

const RECENT_ARTICLES = 10;
const ARTICLE_CHARACTERS = 10_000;

/** All that the model may tell anybody about the publication. */
export async function publicFacts(ctx: Context): Promise<Record<string, unknown>> {
  const { name, tagline, url } = ctx.settings.site;
  const where = and(isLive(ctx), isNull(articles.trashedAt));
  const [{ pagesHost }, facts, recent] = await Promise.all([
    ownerOf(ctx),
    currentDocument(ctx, "templates/facts.md"),
    ctx.store.all(articles, { where, orderBy: desc(articles.seq), limit: RECENT_ARTICLES }),
  ]);
  const site = url ?? (pagesHost && `https://${pagesHost}`);
  const recentArticles = site
    ? (await liveOnes(ctx, recent)).map(({ article: { meta } }) => ({
        title: meta.title,
        url: site + addressOf(ctx.settings.site, articlePath(meta.slug)),
      }))
    : [];
  return { name, tagline, site, facts: withFigures(facts?.body ?? "", ctx.settings), recentArticles };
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
    profileUrl: listing && published && (await publicUrlOf(ctx, listing.path)),
    addressFrom: obtainedFrom,
  };
}

/** A profile as the site shows it. */
export async function listingFacts(
  ctx: Context,
  { path, page }: Listing,
): Promise<{ url: string } & Record<string, unknown>> {
  const { name, website, category, city, description, text } = page;
  const fields = publicFields(page.fields, ctx.settings.directory.fields);
  return { url: await publicUrlOf(ctx, path), name, website, category, city, description, text, fields };
}

/** A live article, without its marks of citation. */
export async function articleFacts(
  ctx: Context,
  { meta, body }: Article,
): Promise<{ url: string } & Record<string, unknown>> {
  return {
    url: await publicUrlOf(ctx, articlePath(meta.slug)),
    title: meta.title,
    text: rewriteCitations(body, () => "")
      .slice(0, ARTICLE_CHARACTERS)
      .toWellFormed(),
    sources: [...listedSources(meta).values()].map(({ title, url }) => ({ title, url })),
  };
}

/** Every text and number inside a value, a line each. */
export function textsIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "number") return String(value);
  return value && typeof value === "object" ? Object.values(value).map(textsIn).join("\n") : "";
}
