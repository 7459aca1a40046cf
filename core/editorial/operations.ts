import { and, desc, eq, gte, isNull, lt, or, sql } from "drizzle-orm";
import { z } from "zod";
import {
  ARTICLE_STATES,
  type ArticleRow,
  articles,
  assignments,
  revisions,
  STAGES,
} from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { runs } from "../../d1/schema/runs.ts";
import { among, rarely } from "../../d1/store.ts";
import { addressOf } from "../base/addresses.ts";
import { cockpitUrl, notFound, operation } from "../base/operation.ts";
import { aPeriod, periodOf } from "../base/period.ts";
import { refusal, refused } from "../base/refusal.ts";
import { anId, aVersion, pageOf, paging, said } from "../base/shapes.ts";
import { today } from "../base/tallies.ts";
import { addDays, startOfDay } from "../base/time.ts";
import { besideWeb } from "../base/tools.ts";
import { view } from "../governance/approvals/view.ts";
import { diffOf } from "../governance/documents/save.ts";
import { fromMicro } from "../model/prices.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { leftAt } from "../publish/targets/former.ts";
import { changesBetween } from "./article-changes.ts";
import { articleAt, findArticle, isLive, liveRevision } from "./articles.ts";
import { citeByTitles } from "./cite-by-title.ts";
import { aNotice, writeDraftFile } from "./draft-file.ts";
import { applyEdit } from "./edits.ts";
import { checkInWords, judgementBlocks, shownCheck } from "./fact-check/preview.ts";
import { articlePath } from "./format/article-file.ts";
import { knownAsArticles } from "./known-pages.ts";
import { liveTitles } from "./live.ts";
import { assignmentOf } from "./pipeline/assignments.ts";
import { imageActions } from "./pipeline/gate.ts";
import { changeAssignment } from "./pipeline/operations.ts";
import { imagePreview, placedClaims, preview } from "./preview.ts";
import { takeDown } from "./takedown.ts";

const summary = z.object({
  id: z.string(),
  slug: z.string(),
  title: z.string(),
  state: z.enum(ARTICLE_STATES).describe("Of its latest revision"),
  live: z.boolean().describe("Whether readers can see it, if only in an earlier revision"),
  category: z.string(),
  revision: z.int(),
  publishedAt: z.date().nullable(),
});

export const listArticles = operation({
  name: "article_list",
  summary: "List articles, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    state: z.enum(ARTICLE_STATES).optional(),
    live: z.boolean().default(false).describe("Only those that readers can see, with or without an edit under way"),
    ...paging,
  }),
  output: pageOf(summary),
  async run(ctx, { state, live, ...page }) {
    const where = and(isNull(articles.trashedAt), state && eq(articles.state, state), live ? isLive(ctx) : undefined);
    const { items, next } = await ctx.store.page(articles, page, where);
    const listed = among(
      articles.id,
      items.map(({ id }) => id),
    );
    const seen = await ctx.store.pick(articles, { id: articles.id }, { where: and(listed, isLive(ctx)) });
    return { items: items.map((row) => ({ ...row, live: seen.some(({ id }) => id === row.id) })), next };
  },
});

export const findArticles = operation({
  name: "article_find",
  summary:
    "Search earlier articles by words in their title or keyword, to see what is covered and what you can link to (only `live` ones).",
  callers: ["agent", "operator"],
  reach: "none",
  reads: true,
  input: z.object({ query: z.string().trim().min(1).max(200) }),
  output: z.object({
    items: z.array(
      z.object({ title: z.string(), keyword: z.string(), path: z.string(), state: z.enum(ARTICLE_STATES) }),
    ),
  }),
  async run(ctx, { query }) {
    const { title, keyword, slug } = articles;
    const state = sql<ArticleRow["state"]>`iif(${isLive(ctx)}, 'live', ${articles.state})`;
    const words = query.toLowerCase().split(/\s+/);
    const all = besideWeb(ctx)
      ? await liveTitles(ctx)
      : await ctx.store.pick(
          articles,
          { title, keyword, slug, state },
          { where: isNull(articles.trashedAt), orderBy: desc(articles.seq) },
        );
    const known = (await knownAsArticles(ctx)).filter((page) => page.state === "live" || !besideWeb(ctx));
    const ours = all.map((one) => ({ ...one, path: articlePath(one.slug) }));
    const scored = [...ours, ...known].map((one) => ({
      ...one,
      hits: words.filter((word) => `${one.title} ${one.keyword}`.toLowerCase().includes(word)).length,
    }));
    const best = scored.filter(({ hits }) => hits > 0).sort((a, b) => b.hits - a.hits);
    return { items: best.slice(0, 15) };
  },
});

export const showArticle = operation({
  name: "article_show",
  summary:
    "Show an article, or an earlier revision of it: its preview, its text for editing and what that revision changed.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId.describe("Its id or slug"), revision: z.int().min(1).optional() }),
  output: summary.extend({
    shown: z.int(),
    liveRevision: z.int().nullable(),
    stage: z.enum(STAGES).nullable(),
    url: z.string(),
    runId: z.string().nullable(),
    publishing: z.string().nullable(),
    diff: z.string(),
    view,
  }),
  async run(ctx, input) {
    const row = await findArticle(ctx, input.id);
    if (refused(row)) return row;
    const shown = input.revision ?? row.revision;
    if (shown > row.revision) return notFound("revision", shown);
    const path = articlePath(row.slug);
    const [article, before, siteUrl, assignment, live, [stuck]] = await Promise.all([
      articleAt(ctx, row.id, shown),
      shown > 1 ? articleAt(ctx, row.id, shown - 1) : undefined,
      siteUrlOf(ctx),
      assignmentOf(ctx, row.id),
      liveRevision(ctx, row),
      ctx.store.pick(
        pages,
        { reason: pages.reason },
        { where: and(eq(pages.path, path), among(pages.state, ["queued", "failed"])), limit: 1 },
      ),
    ]);
    const editable = writeDraftFile(article);
    const diff = before ? diffOf(writeDraftFile(before), editable) : "";
    const latest = shown === row.revision ? assignment : undefined;
    const [image, check] = await Promise.all([
      imagePreview(ctx, latest?.imageId ?? article.meta.image?.id),
      latest?.progress.passed.includes("check") ? shownCheck(ctx, latest.checkId, latest.desk) : undefined,
    ]);
    const claims = placedClaims(article, check);
    const isPending = input.revision === undefined && live !== undefined && live < shown;
    const earlier = isPending ? await articleAt(ctx, row.id, live) : input.revision === undefined ? undefined : before;
    const label = isPending ? "The edit that readers do not see yet" : `What revision ${shown} changed`;
    const blocks = [
      ...(check ? judgementBlocks(check) : []),
      ...(earlier ? [{ type: "changes" as const, label, changes: changesBetween(earlier, article, claims) }] : []),
      ...(await preview(ctx, article, { desk: assignment?.desk, claims, image })),
    ];
    const actions = latest && latest.stage !== "dropped" ? imageActions(row.id) : undefined;
    return {
      ...row,
      stage: assignment?.stage ?? null,
      live: live !== undefined,
      liveRevision: live ?? null,
      shown,
      diff,
      url: siteUrl + addressOf(ctx.settings.site, path),
      publishing: stuck?.reason ?? null,
      view: { summary: check && checkInWords(check), blocks, editable, actions },
    };
  },
});

export const articleHistory = operation({
  name: "article_history",
  summary: "List an article's revisions.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId, ...paging }),
  output: pageOf(z.object({ number: z.int(), author: z.string(), note: z.string(), createdAt: z.date() })),
  async run(ctx, input) {
    const row = await findArticle(ctx, input.id);
    return refused(row) ? row : ctx.store.page(revisions, input, eq(revisions.articleId, row.id));
  },
});

export const editArticle = operation({
  name: "article_edit",
  summary:
    "Save a new revision, which is guarded and fact-checked. A person's edit of a published article then goes live; any other waits.",
  callers: ["operator"],
  role: "editor",
  async overwrites(ctx, { id }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    const article = await articleAt(ctx, row.id, row.revision);
    return { revision: row.revision, text: citeByTitles(writeDraftFile(article), article.meta.sources) };
  },
  input: z.object({
    id: anId,
    revision: aVersion.describe("The revision that was edited"),
    text: z
      .string()
      .max(110_000)
      .describe("As `view.editable` of article_show gave it, changed. Cite as [@id] or [@first words of the title]"),
    note: z.string().max(200).default("Edited"),
    correction: aNotice.optional().describe("A notice for readers, shown with its date below a published article"),
  }),
  output: said,
  async run(ctx, { id, ...edit }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    const approved = ctx.actor.kind === "person" && (row.state === "live" || row.state === "queued");
    const message = approved
      ? "Saved. It goes to the site once what changed has passed the fact check, and any assessment is signed again."
      : `Saved. After the fact check it waits for approval: ${cockpitUrl(ctx, "approvals")}`;
    return changeAssignment(ctx, row.id, message, (assignment) => applyEdit(ctx, assignment, { ...edit, approved }));
  },
});

export const takeDownArticle = operation({
  name: "article_takedown",
  summary:
    "Remove an article for good and unlink it from others. This goes out despite the kill switch, and no rollback undoes it.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { id }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    if (!row.publishedAt && row.state !== "queued")
      return [`The article "${row.title}" has not been on the site. Work on it ends, and it can never be published.`];
    return [
      `The article "${row.title}" leaves the site, even with the kill switch pulled. No rollback brings it back.`,
      "The links to it in other articles become text.",
    ];
  },
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    if (row.state === "down") return refusal("TAKEN_DOWN", "It is down already.");
    const no = await takeDown(ctx, row);
    const [former] = (await leftAt(ctx, [articlePath(row.slug)])).values();
    const left = former
      ? ` The page is also at ${former}, which is no longer the target. Remove it there yourself.`
      : "";
    return no ?? { message: `The takedown is on its way.${left}` };
  },
});

export const articleCosts = operation({
  name: "article_costs",
  summary: "Show what a published article cost: the spending of the runs that made them, divided among them.",
  callers: ["operator"],
  reads: true,
  input: aPeriod,
  output: z.object({ currency: z.string(), published: z.int(), perArticle: z.number().nullable() }),
  async run(ctx, input) {
    const { first, last } = periodOf(input, today(ctx));
    const startOf = (day: string) => startOfDay(day, ctx.settings.timeZone);
    const published = await ctx.store.pick(
      articles,
      { id: articles.id, runId: articles.runId },
      { where: and(gte(articles.publishedAt, startOf(first)), lt(articles.publishedAt, startOf(addDays(last, 1)))) },
    );
    const ids = published.map(({ id }) => id);
    const made = await ctx.store.pick(
      assignments,
      { id: assignments.id },
      { where: among(assignments.articleId, ids) },
    );
    const theirs = or(
      rarely(
        among(
          runs.id,
          published.flatMap(({ runId }) => runId ?? []),
        ),
      ),
      rarely(
        among(
          runs.subject,
          made.map(({ id }) => id),
        ),
      ),
    );
    const [spent] = await ctx.store.pick(
      runs,
      { cost: sql<number>`coalesce(sum(${runs.cost}), 0)` },
      { where: theirs },
    );
    const perArticle = published.length > 0 ? fromMicro(spent?.cost ?? 0) / published.length : null;
    return { currency: ctx.settings.money.currency, published: published.length, perArticle };
  },
});
