// What on the site a mail speaks of. All of it is public, so it may be shown whoever has written.
import { inArray, type SQL } from "drizzle-orm";
import { listings, organisationKeys } from "../../../d1/schema/directory.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import { among, rarely } from "../../../d1/store.ts";
import { pathsBehind } from "../../base/addresses.ts";
import type { Context } from "../../base/context.ts";
import { nameWords, plainName, plainSite, shortHash } from "../../directory/organisations/identity.ts";
import { type Listing, listingsOf } from "../../directory/profiles/publish.ts";
import { articlePath } from "../../editorial/format/article-path.ts";
import { type LiveArticle, liveOnes, liveTitles } from "../../editorial/live.ts";
import { addressingOf } from "../../publish/inventory.ts";
import { linksIn } from "../outbound/text-guard.ts";

const MAX_PROFILES = 5;
const MAX_ARTICLES = 2;
const MAX_CANDIDATES = 100;
const WORDS_SEARCHED = 600;
const LONGEST_NAME = 8;
const MAX_LINKS = 20;
/** A shorter word, such as "with", says nothing of a title. */
const TELLING_LETTERS = 5;
/** Words are compared by so many letters, since people inflect a title when they speak of it. */
const COMPARED_LETTERS = 7;

/** Every run of words that could be a name, as `nameWords` spells it. */
export function possibleNames(text: string): Set<string> {
  const words = nameWords(text).slice(0, WORDS_SEARCHED);
  const from = (start: number) =>
    Array.from({ length: LONGEST_NAME }, (_, more) => words.slice(start, start + more + 1).join(" "));
  return new Set(words.flatMap((_, start) => from(start)));
}

function tellingWords(text: string): Set<string> {
  const words = plainName(text).split(" ");
  return new Set(
    words.filter(({ length }) => length >= TELLING_LETTERS).map((word) => word.slice(0, COMPARED_LETTERS)),
  );
}

/** Those of which a text has at least half the title's words, or the keyword. The closest come first. */
export function titlesIn<Titled extends { title: string; keyword: string }>(text: string, all: Titled[]): Titled[] {
  const said = tellingWords(text);
  const shareOf = (words: Set<string>) => words.intersection(said).size / Math.max(words.size, 1);
  return all
    .map((one) => ({ one, title: shareOf(tellingWords(one.title)), keyword: shareOf(tellingWords(one.keyword)) }))
    .filter(({ title, keyword }) => title >= 0.5 || keyword === 1)
    .sort((a, b) => b.title + b.keyword - a.title - a.keyword)
    .map(({ one }) => one);
}

async function profilesNamed(ctx: Context, text: string, links: URL[], paths: string[]): Promise<Listing[]> {
  const { store } = ctx;
  const names = possibleNames(text);
  const sites = new Set(links.flatMap(({ href, origin }) => [plainSite(href), plainSite(origin)]));
  const keys = [...[...names].map((one) => shortHash("name", one)), ...[...sites].map((one) => shortHash("site", one))];
  const holders = store.select(organisationKeys, organisationKeys.organisationId, among(organisationKeys.key, keys));
  const listed = (where: SQL) =>
    store.pick(listings, { id: listings.id }, { where: rarely(where), limit: MAX_CANDIDATES });
  const ids = await Promise.all([listed(among(listings.path, paths)), listed(inArray(listings.id, holders))]);
  // The index also has the names that only a private record knows.
  const rankOf = ({ path, page: { name, website } }: Listing) => {
    if (paths.includes(path) || (website && sites.has(plainSite(website)))) return LONGEST_NAME + 1;
    return names.has(nameWords(name).join(" ")) ? nameWords(name).length : 0;
  };
  return [...(await listingsOf(ctx, ids.flat())).values()]
    .filter((one) => one.state === "listed" && rankOf(one) > 0)
    .sort((a, b) => rankOf(b) - rankOf(a))
    .slice(0, MAX_PROFILES);
}

async function articlesNamed(ctx: Context, text: string, paths: string[]): Promise<LiveArticle[]> {
  const all = await liveTitles(ctx);
  const found = [...all.filter(({ slug }) => paths.includes(articlePath(slug))), ...titlesIn(text, all)];
  const slugs = [...new Set(found.map(({ slug }) => slug))].slice(0, MAX_ARTICLES);
  return slugs.length > 0 ? liveOnes(ctx, await ctx.store.all(articles, { where: among(articles.slug, slugs) })) : [];
}

/** The published profiles and articles that a text names or links to. */
export async function namedIn(ctx: Context, text: string): Promise<{ profiles: Listing[]; articles: LiveArticle[] }> {
  const links = linksIn(text)
    .filter((link) => !link.includes("@"))
    .slice(0, MAX_LINKS)
    .flatMap((link) => URL.parse(`https://${link}`) ?? []);
  const site = links.length > 0 ? await addressingOf(ctx) : {};
  const paths = links.flatMap(({ pathname }) => pathsBehind(site, pathname.replace(/\/?$/, "/")));
  const [profiles, found] = await Promise.all([
    profilesNamed(ctx, text, links, paths),
    articlesNamed(ctx, text, paths),
  ]);
  return { profiles, articles: found };
}
