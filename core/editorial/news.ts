import { and, desc, eq, isNull, ne } from "drizzle-orm";
import { z } from "zod";
import { articles } from "../../d1/schema/editorial.ts";
import { coverEntries, type Entry, newEntries, passEntries } from "../corpus/entries.ts";
import { listedFeeds, pollFeeds } from "../corpus/feeds.ts";
import { runOf } from "../desk/actor.ts";
import type { Desk } from "../desk/desk.ts";
import { idOf } from "../desk/ids.ts";
import { operation } from "../desk/operation.ts";
import { refused } from "../desk/refusal.ts";
import type { Probe } from "../runs/playbooks/probe.ts";
import { articleAt } from "./articles.ts";
import { checkDraft, draft } from "./draft.ts";
import { articlePath } from "./format/article-file.ts";
import { articleStateAt } from "./pipeline/assignments.ts";
import { assign } from "./pipeline/moves.ts";
import { articlesLeft, firstWording } from "./wording.ts";

const ENTRIES_PER_RUN = 20;
const RECENT_ARTICLES = 15;

async function describeWork(desk: Desk, entries: Entry[], left: number): Promise<string> {
  const { title, slug, keyword, state } = articles;
  const where = and(isNull(articles.trashedAt), ne(state, "rejected"));
  const [recent, feeds] = await Promise.all([
    desk.store.pick(
      articles,
      { title, slug, keyword, state },
      { where, orderBy: desc(articles.seq), limit: RECENT_ARTICLES },
    ),
    listedFeeds(desk),
  ]);
  const describe = ({ title, summary, published, url, sourceId, feedId }: Entry) => {
    const feed = feeds.find(({ id }) => id === feedId);
    const place = sourceId && feed?.kind !== "site" ? { source: sourceId } : { url: url ?? feed?.url };
    return { title, from: feed?.title ?? undefined, published: published ?? undefined, ...place, summary };
  };
  return JSON.stringify({
    articlesLeftToday: left,
    language: desk.settings.language,
    words: desk.settings.desks.news.words,
    forbiddenPhrases: desk.settings.articles.forbiddenPhrases,
    categories: desk.settings.site.categories,
    recentArticles: recent.map(({ slug, ...article }) => ({ ...article, path: articlePath(slug) })),
    entries: entries.map(describe),
  });
}

export const newsProbe: Probe = {
  name: "new-entries",
  summary:
    "Reads the listed feeds and sites. There is work if they or the owner's files hold something new and today has room for an article.",
  async find(desk) {
    const left = await articlesLeft(desk);
    if (left <= 0) return undefined;
    await pollFeeds(desk);
    const entries = await newEntries(desk, ENTRIES_PER_RUN);
    return entries.length === 0
      ? undefined
      : { text: await describeWork(desk, entries, left), items: entries.map(({ id }) => id) };
  },
  // What was left only for lack of room is offered again tomorrow.
  settle: async (desk, items) => (await articlesLeft(desk)) > 0 && passEntries(desk, items),
  hasMore: async (desk, items) => (await articlesLeft(desk)) > 0 && (await newEntries(desk, 1, items)).length > 0,
};

export const submitArticle = operation({
  name: "article_submit",
  summary:
    "Submit a finished article for the fact check. A refusal lists what to mend; an accepted article cannot be changed.",
  callers: ["agent"],
  subject: ({ slug }) => idOf("a", slug),
  input: draft,
  output: z.object({ path: z.string(), state: z.string().describe("It is fact-checked next, which is not your work") }),
  async run(desk, input) {
    const article = await checkDraft(desk, input, { byModel: true });
    if (refused(article)) return article;
    const id = idOf("a", article.meta.slug);
    const path = articlePath(article.meta.slug);

    const earlier = await desk.store.one(articles, and(eq(articles.id, id), eq(articles.runId, runOf(desk.actor).id)));
    if (earlier && (await articleAt(desk, id, 1)).body === article.body.trimEnd())
      return { path, state: earlier.state };
    const wording = await firstWording(desk, article);
    if (refused(wording)) return wording;
    const { stage, writes } = assign(desk, { ...wording.changes, desk: "news" });
    const no = await desk.commit(wording.writes, writes, coverEntries(desk, article.sources));
    return no ?? { path, state: articleStateAt(stage) };
  },
});
