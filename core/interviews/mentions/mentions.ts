import { and, desc, eq, gt, isNotNull, isNull, lte, not, sql } from "drizzle-orm";
import { type Organisation, organisations } from "../../../d1/schema/directory.ts";
import { type ArticleRow, articles } from "../../../d1/schema/editorial.ts";
import { interviews, type Mention, mentions, searchedArticles } from "../../../d1/schema/interviews.ts";
import { addressOf } from "../../base/addresses.ts";
import type { Context, Write } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { findArticle } from "../../editorial/articles.ts";
import { splitClaims } from "../../editorial/claims/split.ts";
import { type Article, articlePath, readArticle } from "../../editorial/format/article-file.ts";
import { livePage } from "../../editorial/takedown.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { belongsTo } from "../sites.ts";
import { watchSite } from "./backlinks.ts";
import { contactAt, sendCourtesy } from "./courtesy.ts";

const NEWS_DAYS = 7;
const MIN_NAME = 3;
const MAX_CANDIDATES = 200;
const MAX_TOLD = 20;

/** The key of a mention's mail, and what its thread is about. */
export const mentionKey = ({ articleId, organisationId }: Mention): string => `mention:${articleId}:${organisationId}`;

export const articleIdIn = (about: string): string | undefined => /^mention:([^:]+):/.exec(about)?.[1];

/** An article as the site shows it, while it does. Its latest revision may be one that nobody has checked. */
export async function liveArticle(ctx: Context, id: string): Promise<Article | undefined> {
  const row = await findArticle(ctx, id);
  const page = refused(row) ? undefined : await livePage(ctx, articlePath(row.slug));
  const article = readArticle(page?.content ?? "");
  return refused(article) ? undefined : article;
}

/** Whether a text has this name as whole words, in the same capitals. */
export function names(text: string, name: string): boolean {
  const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return name.length >= MIN_NAME && new RegExp(String.raw`(?<![\p{L}\p{N}])${literal}(?![\p{L}\p{N}])`, "u").test(text);
}

/** The live articles of the last week that have not been searched. */
export function unsearched(ctx: Context, limit: number): Promise<ArticleRow[]> {
  const searched = ctx.store.exists(searchedArticles, eq(searchedArticles.articleId, articles.id));
  const where = and(
    gt(articles.publishedAt, after(ctx.now(), -NEWS_DAYS * DAY)),
    eq(articles.state, "live"),
    not(searched),
  );
  return ctx.store.all(articles, { where, orderBy: articles.publishedAt, limit });
}

/** Those that are named, but for the one interviewed. */
async function namedIn(ctx: Context, articleId: string, article: Article | undefined): Promise<Organisation[]> {
  if (!article) return [];
  const text = splitClaims(article)
    .map((claim) => claim.text)
    .join("\n");
  const interviewed = and(eq(interviews.organisationId, organisations.id), eq(interviews.articleId, articleId));
  const where = and(sql`instr(${text}, ${organisations.name}) > 0`, not(ctx.store.exists(interviews, interviewed)));
  const candidates = await ctx.store.all(organisations, { where, limit: MAX_CANDIDATES });
  return candidates.filter(({ name }) => names(text, name));
}

/** Notes each organisation that an article names as one to tell, and marks the article as searched. */
export async function search(ctx: Context, { id: articleId }: ArticleRow): Promise<Write> {
  const named = (await namedIn(ctx, articleId, await liveArticle(ctx, articleId))).slice(0, MAX_TOLD);
  const found = { articleId, createdAt: ctx.now(), tellAt: ctx.now() };
  return [
    ctx.store.insert(
      mentions,
      named.map(({ id }) => ({ ...found, organisationId: id })),
    ),
    ctx.store.insert(searchedArticles, { articleId }),
  ];
}

/** The article of the mention that has been due longest. */
export async function nextToTellOf(ctx: Context): Promise<string | undefined> {
  return (await ctx.store.one(mentions, lte(mentions.tellAt, ctx.now()), mentions.tellAt))?.articleId;
}

const restAfter = (ctx: Context, toldAt: Date) => after(toldAt, ctx.settings.mentions.restDays * DAY);

async function restsUntil(ctx: Context, organisationId: string): Promise<Date | undefined> {
  const told = and(eq(mentions.organisationId, organisationId), isNull(mentions.tellAt));
  const last = await ctx.store.one(mentions, told, desc(mentions.createdAt));
  const until = last && restAfter(ctx, last.createdAt);
  return until && until > ctx.now() ? until : undefined;
}

/** Puts off all that an organisation is still to be told. */
function putOff(ctx: Context, organisationId: string, tellAt: Date): Write {
  const untold = and(eq(mentions.organisationId, organisationId), isNotNull(mentions.tellAt));
  return ctx.store.update(mentions, { tellAt }, untold);
}

function doubtAbout({ id, name, website }: Organisation, article: Article, named: Organisation[]): string | undefined {
  const cited = article.meta.sources.some(({ url }) => belongsTo(website ?? "", url ?? ""));
  const telling = name.includes(" ") && named.every((other) => other.id === id || !other.name.includes(name));
  if (!cited && !telling)
    return "The name could mean somebody or something else. Check that the article is about them.";
}

/** Settles an article's due mentions. One waits while its organisation rests, and lapses with the page, the name or the contact. */
export async function tellOf(ctx: Context, articleId: string): Promise<{ told: number; writes: Write }> {
  const [article, site, due] = await Promise.all([
    liveArticle(ctx, articleId),
    siteUrlOf(ctx),
    ctx.store.all(mentions, { where: and(eq(mentions.articleId, articleId), lte(mentions.tellAt, ctx.now())) }),
  ]);
  const named = await namedIn(ctx, articleId, article);
  const writes: Write[] = [];
  let told = 0;
  for (const mention of due) {
    const isThis = eq(mentions.seq, mention.seq);
    const organisation = named.find(({ id }) => id === mention.organisationId);
    const contact = organisation && (await contactAt(ctx, organisation.id));
    if (!article || !organisation || !contact) {
      writes.push(ctx.store.delete(mentions, isThis));
      continue;
    }
    const { id, name, website } = organisation;
    const resting = await restsUntil(ctx, id);
    writes.push(putOff(ctx, id, resting ?? restAfter(ctx, ctx.now())));
    if (resting) continue;
    told++;
    writes.push(
      ctx.store.update(mentions, { tellAt: null, createdAt: ctx.now() }, isThis),
      watchSite(ctx, id, website),
      sendCourtesy(ctx, contact, {
        key: mentionKey(mention),
        doubt: doubtAbout(organisation, article, named),
        compose: (words) => ({
          subject: words.mentionSubject(ctx.settings.site.name),
          body: words.mention(
            name,
            article.meta.title,
            site + addressOf(ctx.settings.site, articlePath(article.meta.slug)),
          ),
        }),
      }),
    );
  }
  return { told, writes };
}
