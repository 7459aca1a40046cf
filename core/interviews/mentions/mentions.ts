import { and, desc, eq, gt, isNotNull, isNull, lte, not, sql } from "drizzle-orm";
import { type Organisation, organisations } from "../../../d1/schema/directory.ts";
import { type ArticleRow, articles } from "../../../d1/schema/editorial.ts";
import { interviews, type Mention, mentions, searchedArticles } from "../../../d1/schema/interviews.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { refused } from "../../desk/refusal.ts";
import { after, DAY } from "../../desk/time.ts";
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

/** The key of a mention's mail, and the matter of its thread. */
export const mentionKey = ({ articleId, organisationId }: Mention): string => `mention:${articleId}:${organisationId}`;

export const articleIdIn = (matter: string): string | undefined => /^mention:([^:]+):/.exec(matter)?.[1];

/** An article as the site shows it, while it does. Its latest revision may be one that nobody has checked. */
export async function liveArticle(desk: Desk, id: string): Promise<Article | undefined> {
  const row = await findArticle(desk, id);
  const page = refused(row) ? undefined : await livePage(desk, articlePath(row.slug));
  const article = readArticle(page?.content ?? "");
  return refused(article) ? undefined : article;
}

/** Whether a text has this name as whole words, in the same capitals. */
export function names(text: string, name: string): boolean {
  const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return name.length >= MIN_NAME && new RegExp(String.raw`(?<![\p{L}\p{N}])${literal}(?![\p{L}\p{N}])`, "u").test(text);
}

/** The live articles of the last week that have not been searched. */
export function unsearched(desk: Desk, limit: number): Promise<ArticleRow[]> {
  const searched = desk.store.exists(searchedArticles, eq(searchedArticles.articleId, articles.id));
  const where = and(
    gt(articles.publishedAt, after(desk.now(), -NEWS_DAYS * DAY)),
    eq(articles.state, "live"),
    not(searched),
  );
  return desk.store.all(articles, { where, orderBy: articles.publishedAt, limit });
}

/** Those that are named, but for the one interviewed. */
async function namedIn(desk: Desk, articleId: string, article: Article | undefined): Promise<Organisation[]> {
  if (!article) return [];
  const text = splitClaims(article)
    .map((claim) => claim.text)
    .join("\n");
  const interviewed = and(eq(interviews.organisationId, organisations.id), eq(interviews.articleId, articleId));
  const where = and(sql`instr(${text}, ${organisations.name}) > 0`, not(desk.store.exists(interviews, interviewed)));
  const candidates = await desk.store.all(organisations, { where, limit: MAX_CANDIDATES });
  return candidates.filter(({ name }) => names(text, name));
}

/** Notes each organisation that an article names as one to tell, and marks the article as searched. */
export async function search(desk: Desk, { id: articleId }: ArticleRow): Promise<Write> {
  const named = (await namedIn(desk, articleId, await liveArticle(desk, articleId))).slice(0, MAX_TOLD);
  const found = { articleId, createdAt: desk.now(), tellAt: desk.now() };
  return [
    desk.store.insert(
      mentions,
      named.map(({ id }) => ({ ...found, organisationId: id })),
    ),
    desk.store.insert(searchedArticles, { articleId }),
  ];
}

/** The article of the mention that has been due longest. */
export async function nextToTellOf(desk: Desk): Promise<string | undefined> {
  return (await desk.store.one(mentions, lte(mentions.tellAt, desk.now()), mentions.tellAt))?.articleId;
}

const restAfter = (desk: Desk, toldAt: Date) => after(toldAt, desk.settings.mentions.restDays * DAY);

async function restsUntil(desk: Desk, organisationId: string): Promise<Date | undefined> {
  const told = and(eq(mentions.organisationId, organisationId), isNull(mentions.tellAt));
  const last = await desk.store.one(mentions, told, desc(mentions.createdAt));
  const until = last && restAfter(desk, last.createdAt);
  return until && until > desk.now() ? until : undefined;
}

/** Puts off all that an organisation is still to be told. */
function putOff(desk: Desk, organisationId: string, tellAt: Date): Write {
  const untold = and(eq(mentions.organisationId, organisationId), isNotNull(mentions.tellAt));
  return desk.store.update(mentions, { tellAt }, untold);
}

function doubtAbout({ id, name, website }: Organisation, article: Article, named: Organisation[]): string | undefined {
  const cited = article.meta.sources.some(({ url }) => belongsTo(website ?? "", url ?? ""));
  const telling = name.includes(" ") && named.every((other) => other.id === id || !other.name.includes(name));
  if (!cited && !telling)
    return "The name could mean somebody or something else. Check that the article is about them.";
}

/** Settles an article's due mentions. One waits while its organisation rests, and lapses with the page, the name or the contact. */
export async function tellOf(desk: Desk, articleId: string): Promise<{ told: number; writes: Write }> {
  const [article, site, due] = await Promise.all([
    liveArticle(desk, articleId),
    siteUrlOf(desk),
    desk.store.all(mentions, { where: and(eq(mentions.articleId, articleId), lte(mentions.tellAt, desk.now())) }),
  ]);
  const named = await namedIn(desk, articleId, article);
  const writes: Write[] = [];
  let told = 0;
  for (const mention of due) {
    const isThis = eq(mentions.seq, mention.seq);
    const organisation = named.find(({ id }) => id === mention.organisationId);
    const contact = organisation && (await contactAt(desk, organisation.id));
    if (!article || !organisation || !contact) {
      writes.push(desk.store.delete(mentions, isThis));
      continue;
    }
    const { id, name, website } = organisation;
    const resting = await restsUntil(desk, id);
    writes.push(putOff(desk, id, resting ?? restAfter(desk, desk.now())));
    if (resting) continue;
    told++;
    writes.push(
      desk.store.update(mentions, { tellAt: null, createdAt: desk.now() }, isThis),
      watchSite(desk, id, website),
      sendCourtesy(desk, contact, {
        key: mentionKey(mention),
        doubt: doubtAbout(organisation, article, named),
        compose: (words) => ({
          subject: words.mentionSubject(desk.settings.site.name),
          body: words.mention(name, article.meta.title, site + articlePath(article.meta.slug)),
        }),
      }),
    );
  }
  return { told, writes };
}
