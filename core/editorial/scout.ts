import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import { z } from "zod";
import { entries } from "../../d1/schema/corpus.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { among } from "../../d1/store.ts";
import { operation } from "../base/operation.ts";
import { refusal } from "../base/refusal.ts";
import { said } from "../base/shapes.ts";
import { addTo, hasRoom, today } from "../base/tallies.ts";
import { addEntry, entryIdOf } from "../corpus/entries.ts";
import { listedFeeds, pollFeeds } from "../corpus/feeds.ts";
import { sourceRecord } from "../corpus/readers/source-record.ts";
import { hostOf } from "../corpus/web/public-address.ts";
import { wasGiven } from "../runs/gateway/given-urls.ts";
import type { Probe } from "../runs/playbooks/probe.ts";
import { isKnownNews } from "./live.ts";
import { allWritten, articlesLeft } from "./wording.ts";

const RECENT = 20;
/** The news run reads all that it is offered, at a cost. */
const STORIES_PER_DAY = 10;

export const scoutProbe: Probe = {
  name: "news-field",
  summary: "There is work if the settings name a field for the news and today has room for an article.",
  reach: "none",
  hasWork: ({ settings }) => [settings.articles.newsField ? sql`1` : sql`0`],
  async find(ctx) {
    const field = ctx.settings.articles.newsField;
    if (!field) return undefined;
    if ((await articlesLeft(ctx)) <= 0) return allWritten(ctx, "so no further news is looked for");
    // A story that a listed feed has becomes that feed's entry first, and keeps its trust.
    await pollFeeds(ctx);
    const [ours, offered, feeds] = await Promise.all([
      ctx.store.pick(
        articles,
        { title: articles.title },
        { where: isKnownNews(ctx), orderBy: desc(articles.seq), limit: RECENT },
      ),
      ctx.store.pick(
        entries,
        { title: entries.title },
        { where: and(eq(entries.state, "new"), isNotNull(entries.url)), orderBy: desc(entries.seq), limit: RECENT },
      ),
      listedFeeds(ctx),
    ]);
    const work = {
      field,
      knownStories: [...ours, ...offered].map(({ title }) => title),
      trustedSites: feeds.filter(({ kind, vouched }) => kind === "site" && vouched).map(({ url }) => hostOf(url)),
    };
    return { text: JSON.stringify(work), items: [] };
  },
};

export const offerStories = operation({
  name: "news_offer",
  summary:
    "Offer the next news run stories that a web search gave you. It reads them, and chooses what to write about.",
  callers: ["agent"],
  reach: "none",
  input: z.object({
    stories: z
      .array(
        z.object({
          url: z.string().max(2000).describe("Exactly as the search gave it"),
          title: z.string().trim().min(1).max(300),
          summary: z.string().trim().max(300).describe("What is new, and when it happened"),
        }),
      )
      .min(1)
      .max(STORIES_PER_DAY),
  }),
  output: said,
  async run(ctx, { stories }) {
    for (const { url } of stories)
      if (!(await wasGiven(ctx, url)))
        return refusal("URL_NOT_GIVEN", `No search or page gave you ${url}. Leave it out, and offer the others again.`);
    const byId = new Map(stories.map((story) => [entryIdOf(story), story]));
    const known = await ctx.store.pick(entries, { id: entries.id }, { where: among(entries.id, [...byId.keys()]) });
    for (const { id } of known) byId.delete(id);
    const full = refusal("TOO_MANY", `A day takes ${STORIES_PER_DAY} stories. Offer fewer, or finish.`);
    const day = { name: "offered-stories", period: today(ctx) };
    const no = await ctx.commit(
      hasRoom(ctx, day, byId.size, STORIES_PER_DAY, full),
      addTo(ctx, day, byId.size),
      [...byId.values()].map(({ url, title, summary }) =>
        addEntry(ctx, sourceRecord({ title, text: summary }), null, { url }),
      ),
    );
    return no ?? { message: `Offered ${byId.size}. ${known.length} were known already.` };
  },
});
