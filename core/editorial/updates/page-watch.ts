import { and, eq, isNotNull, isNull, lte, not, or, type SQL, sql } from "drizzle-orm";
import { type Source, sources } from "../../../d1/schema/corpus.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { troubles } from "../../../d1/schema/troubles.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context, Unconditional, Write } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { after, localTime } from "../../base/time.ts";
import { IS_OUT, updateReferences } from "../../corpus/citing.ts";
import { readWeb } from "../../corpus/web/read-web.ts";
import { current, endTrouble, endTroublesWhere, reportTrouble } from "../../governance/troubles/troubles.ts";
import { queueFollowUp } from "../../runs/queue-run.ts";
import { IDLE, refusedOutcome, type Task } from "../../runs/task.ts";
import { articlePath, readArticle } from "../format/article-file.ts";
import { afterSight, REREAD_MS, type Sight, sightOf } from "./page-state.ts";

export const PAGE_WATCH = "page-watch";
/** Its subject is the article, and its cause the source and what became of it. */
const LOST_PAGE = "cited-page";
/** Each can take 40 seconds, with its robots.txt. */
const PAGES_PER_RUN = 12;
const LOOKED_AT = 500;

/** Matches what was read from the web. A paper with a DOI does not depend on one address. */
export const IS_FROM_WEB: SQL | undefined = and(
  isNotNull(sources.url),
  isNull(sources.file),
  or(eq(sources.kind, "page"), isNull(sources.doi)),
);

function isDue(ctx: Context): SQL | undefined {
  const now = ctx.now();
  const isFirstDue = and(isNull(sources.rereadAt), lte(sources.retrievedAt, after(now, -REREAD_MS)));
  return and(IS_FROM_WEB, or(rarely(lte(sources.rereadAt, now)), isFirstDue && rarely(isFirstDue)));
}

interface Citing {
  id: string;
  title: string;
  quotes: string[];
}

/** Those of these articles whose page cites the source, each with the words that it quotes. */
async function citing(ctx: Context, source: Source, rows: { slug: string }[]): Promise<Citing[]> {
  const paths = rows.map(({ slug }) => articlePath(slug));
  const where = and(rarely(among(pages.path, paths)), among(pages.state, ["live", "queued"]));
  const versions = await ctx.store.all(pages, { where, orderBy: pages.seq });
  const newest = new Map(versions.map((page) => [page.subject, page.content]));
  return [...newest].flatMap(([id, content]) => {
    const article = readArticle(content ?? "");
    const reference = refused(article) ? undefined : article.meta.sources.find((one) => one.id === source.id);
    if (refused(article) || !reference) return [];
    const quotes = (article.meta.evidence ?? [])
      .flatMap((statement) => statement.quotes)
      .flatMap(({ n, text, record }) => (n === reference.n && !record ? text : []));
    return { id, title: article.meta.title, quotes: [...new Set(quotes)] };
  });
}

/** What the editor is told about one article; undefined if the sight does not concern it. */
function wordsOn(sight: Sight, { title, quotes }: Citing, url: string, seen: string) {
  const marked = `It was last seen as quoted on ${seen}, and the article's list of sources says so.`;
  const mend = "Edit the article so that it rests on another source, or dismiss this to leave it as it is.";
  if (sight.kind === "dead")
    return { title: `"${title}" cites a dead link`, detail: `${sight.why} ${marked}`, cure: mend };
  if (sight.kind === "unreadable")
    return {
      title: `A page that "${title}" cites cannot be checked any more`,
      detail: `${sight.why} It was last seen as quoted on ${seen}.`,
      cure: "Open it in a browser to see whether it still says what is quoted.",
    };
  const gone = sight.kind === "changed" ? quotes.filter((quote) => sight.missing.includes(quote)) : [];
  if (gone.length === 0) return undefined;
  return {
    title: `"${title}" quotes words that have gone from their page`,
    detail: [`${url} no longer says:`, ...gone.map((quote) => `“${quote}”`), marked].join("\n"),
    cure: `See what the page says now: it may have been corrected. ${mend}`,
  };
}

function tell(ctx: Context, source: Source, sight: Sight, readers: Citing[]): Write {
  const seen = localTime(new Date(source.reread?.seen ?? source.retrievedAt), ctx.settings.timeZone).day;
  const cause = `${source.id} ${sight.kind}`;
  const told = readers.flatMap((article) => {
    const words = wordsOn(sight, article, source.url ?? "", seen);
    const actions = [{ label: "Read the page again", operation: "source_reread", input: { id: source.id } }];
    return words
      ? { ...words, kind: LOST_PAGE, subject: article.id, cause, actions, lasting: true, urgent: false }
      : [];
  });
  const isAboutIt = and(current({ kind: LOST_PAGE }), sql`instr(${troubles.cause}, ${`${source.id} `}) = 1`);
  const subjects = told.map(({ subject }) => subject);
  const isOver = or(not(eq(troubles.cause, cause)), not(among(troubles.subject, subjects)));
  return [endTroublesWhere(ctx, and(isAboutIt, isOver), "mended"), told.map((trouble) => reportTrouble(ctx, trouble))];
}

/** Reads a page again for the articles that cite it. Their references are written anew when it is lost, or back. */
async function reread(ctx: Context, source: Source, readers: Citing[]): Promise<{ sight: Sight; writes: Write }> {
  const quotes = readers.flatMap((article) => article.quotes);
  const sight = sightOf(await readWeb(ctx, source.url ?? ""), quotes, source.reread, ctx.now());
  const next = afterSight(sight, source.reread, ctx.now());
  const writes = [
    ctx.store.update(sources, next, eq(sources.id, source.id)),
    sight.kind !== "down" && tell(ctx, source, sight, readers),
    next.reread.lost !== source.reread?.lost && updateReferences(ctx, source.id),
  ];
  return { sight, writes };
}

/** For pages that no article cites at present. */
function putOff(ctx: Context, ids: string[]): Write {
  return ctx.store.update(sources, { rereadAt: after(ctx.now(), REREAD_MS) }, rarely(among(sources.id, ids)));
}

export const pageWatch: Task = {
  name: PAGE_WATCH,
  summary: {
    en: "Reads each web page that an article cites again once a month, and reports dead links and quotes that have gone.",
    de: "Liest jede Webseite, die ein Artikel zitiert, monatlich erneut und meldet tote Links und verschwundene Zitate.",
  },
  schedule: "50 3 * * *",
  limits: { minutes: 10, runsPerHour: 600, concurrency: 1, cost: 0 },
  hasWork: (ctx) => [ctx.store.exists(sources, isDue(ctx))],
  async execute(ctx, run) {
    const { store } = ctx;
    const due = await store.pick(sources, { id: sources.id }, { where: isDue(ctx), limit: LOOKED_AT });
    if (due.length === 0) return IDLE;
    const ids = due.map(({ id }) => id);
    const citesOne = sql`exists (select 1 from json_each(${articles.cites}) as cited where ${among(sql`cited.value`, ids)})`;
    const out = await store.pick(
      articles,
      { slug: articles.slug, cites: articles.cites },
      { where: and(IS_OUT, citesOne) },
    );
    const everCited = new Set(out.flatMap(({ cites }) => cites));
    const { cited = [], uncited = [] } = Object.groupBy(ids, (id) => (everCited.has(id) ? "cited" : "uncited"));
    await ctx.commit(putOff(ctx, uncited));

    const sights: Sight["kind"][] = [];
    for (const source of await store.all(sources, { where: among(sources.id, cited.slice(0, PAGES_PER_RUN)) })) {
      const readers = await citing(
        ctx,
        source,
        out.filter(({ cites }) => cites.includes(source.id)),
      );
      const read = readers.length > 0 ? await reread(ctx, source, readers) : undefined;
      const no = await ctx.commit(
        read?.writes ?? [putOff(ctx, [source.id]), tell(ctx, source, { kind: "intact" }, [])],
      );
      if (no) return refusedOutcome(ctx, no, true);
      if (read) sights.push(read.sight.kind);
    }
    const more = cited.length > PAGES_PER_RUN || due.length === LOOKED_AT;
    if (sights.length === 0 && !more) return IDLE;
    const counts = [...Map.groupBy(sights, (kind) => kind)].map(([kind, some]) => ` ${some.length} ${kind}`);
    return {
      state: "done",
      summary: `Cited pages read again:${counts.join() || " none"}.`,
      writes: more && queueFollowUp(ctx, run),
    };
  },
};

/** An article that goes out anew may have been mended, so the pages that it had lost are looked at the next night. */
export function lookAtLostPages(ctx: Context, articleId: string): Unconditional {
  const { store } = ctx;
  const sourceId = sql`substr(${troubles.cause}, 1, instr(${troubles.cause}, ' ') - 1)`;
  const lost = store.select(troubles, sourceId, current({ kind: LOST_PAGE, subject: articleId }));
  return store.update(sources, { rereadAt: ctx.now() }, rarely(sql`${sources.id} in ${lost}`));
}

export function forgetLostPages(ctx: Context, articleId: string): Unconditional {
  return endTrouble(ctx, { kind: LOST_PAGE, subject: articleId }, "obsolete");
}
