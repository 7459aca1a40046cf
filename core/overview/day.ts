import { and, desc, eq, gt, isNotNull, lte, ne, not, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import { entries, sources } from "../../d1/schema/corpus.ts";
import { organisations } from "../../d1/schema/directory.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { approvals } from "../../d1/schema/governance.ts";
import { outboundMails, type Purpose } from "../../d1/schema/mail.ts";
import { pages, releases } from "../../d1/schema/publish.ts";
import { among, type OwnedTable } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { after, DAY } from "../base/time.ts";
import { IS_CURRENT } from "../corpus/sources.ts";
import { isLive } from "../editorial/articles.ts";
import { type Line, line } from "./line.ts";
import { comingNext, heldOrFailed, spentOn } from "./work.ts";

/** Of each kind. */
const MOST = 50;

/** Matches the rows that were added since then. It reads only those, although their time has no index. */
function addedSince(ctx: Context, time: SQLiteColumn, since: Date, only?: SQL): SQL | undefined {
  const table = time.table as OwnedTable;
  const lastBefore = ctx.store.newest(table, table.seq, and(only, lte(time, since)));
  return and(only, gt(table.seq, sql`coalesce(${lastBefore}, ${Number.MIN_SAFE_INTEGER})`), gt(time, since));
}

const newestFirst = (lines: Line[]) => lines.sort((a, b) => Number(b.at) - Number(a.at));

async function newArticles(ctx: Context, since: Date): Promise<Line[]> {
  const { id, title, category, publishedAt: at } = articles;
  const selection = { where: and(gt(at, since), isLive(ctx)), orderBy: desc(at), limit: MOST };
  return (await ctx.store.pick(articles, { id, title, category, at }, selection)).map((row) => ({
    ...row,
    detail: ctx.settings.site.categories.find(({ slug }) => slug === row.category)?.name ?? "",
    page: `articles/${row.id}`,
  }));
}

/** The articles and profiles of which a release has brought a revision that the site never had. */
async function changedPages(ctx: Context, since: Date): Promise<Line[]> {
  const { store } = ctx;
  const recent = await store.pick(
    releases,
    { at: releases.endedAt, items: releases.items },
    { where: addedSince(ctx, releases.endedAt, since, eq(releases.state, "live")), orderBy: desc(releases.seq) },
  );
  const times = new Map(recent.flatMap(({ at, items }) => items.slice(0, MOST).map((seq) => [seq, at] as const)));
  if (times.size === 0) return [];
  const wasLive = (
    revision: SQL,
  ) => sql<number>`exists (select 1 from pages as earlier where earlier.owner_id = pages.owner_id
    and earlier.path = pages.path and earlier.state = 'retired' and earlier.live_from is not null and ${revision})`;
  const article = store.select(articles, articles.title, sql`${articles.id} = pages.subject`);
  const profile = store.select(organisations, organisations.name, sql`${organisations.id} = pages.subject`);
  const { seq, kind, subject } = pages;
  const rows = await store.pick(
    pages,
    { seq, kind, subject, title: sql<string | null>`coalesce(${article}, ${profile})`, known: wasLive(sql`true`) },
    {
      where: and(
        among(seq, [...times.keys()]),
        sql`+${pages.state} = 'live'`,
        isNotNull(pages.content),
        not(wasLive(sql`earlier.revision = pages.revision`)),
      ),
      limit: MOST,
    },
  );
  return rows.flatMap(({ title, known, ...row }) => {
    const at = times.get(row.seq) ?? null;
    if (title && row.kind === "profile")
      return { title, at, detail: known ? "Profile, updated" : "New profile", page: `directory/${row.subject}` };
    return title && known ? { title, at, detail: "Updated", page: `articles/${row.subject}` } : [];
  });
}

async function mailsSent(ctx: Context, since: Date, purposes: Purpose[]): Promise<Line[]> {
  const { subject: title, recipient, threadId, purpose, claimedAt, sentAt: at } = outboundMails;
  const where = and(among(purpose, purposes), gt(claimedAt, since), isNotNull(at));
  const rows = await ctx.store.pick(outboundMails, { title, recipient, threadId, at }, { where, limit: MOST });
  return rows.map((row) => ({
    ...row,
    detail: `To ${row.recipient}`,
    page: row.threadId ? `mail/threads/${row.threadId}` : "mail/outbox",
  }));
}

async function papersFound(ctx: Context, since: Date): Promise<Line[]> {
  const { id, title, publisher, year, retrievedAt: at } = sources;
  const where = and(addedSince(ctx, at, since, eq(sources.kind, "paper")), isNotNull(sources.foundBy), IS_CURRENT);
  return (await ctx.store.pick(sources, { id, title, publisher, year, at }, { where, limit: MOST })).map((row) => ({
    ...row,
    detail: ["Paper", row.publisher, row.year].filter(Boolean).join(", "),
    page: `library/${row.id}`,
  }));
}

const STANDINGS = { open: "waits for you", parked: "parked", approved: "listed", rejected: "turned down", void: "" };

/** The agent adds an organisation only by suggesting it. */
async function organisationsFound(ctx: Context, since: Date): Promise<Line[]> {
  const { id, state, createdAt: at } = approvals;
  const title = sql<string>`coalesce(${approvals.payload} ->> '$.input.name', ${approvals.title})`;
  const where = and(addedSince(ctx, at, since), sql`+${approvals.kind} = 'new-profile'`, ne(state, "void"));
  return (await ctx.store.pick(approvals, { id, title, state, at }, { where, limit: MOST })).map((row) => ({
    ...row,
    detail: `Organisation, ${STANDINGS[row.state]}`,
    page: `approvals/${row.id}`,
  }));
}

async function storiesPassed(ctx: Context, since: Date): Promise<Line[]> {
  const { title, fault, createdAt: at } = entries;
  const where = addedSince(ctx, at, since, eq(entries.state, "passed"));
  return (await ctx.store.pick(entries, { title, fault, at }, { where, limit: MOST })).map((row) => ({
    ...row,
    detail: row.fault ?? "The news run read it, and wrote no article on it.",
    page: "runs?task=content-engine",
  }));
}

const lines = z.array(line);

export const showDay = operation({
  name: "overview_day",
  summary: "Tell the last 24 hours by title: published, answered, found, spent and skipped, and what comes next.",
  callers: ["operator"],
  reads: true,
  input: z.object({}),
  output: z.object({
    published: lines,
    answered: lines,
    written: lines.describe("First mails and those of interviews"),
    found: lines,
    skipped: lines,
    spent: z.array(line.extend({ cost: z.number() })),
    next: lines,
  }),
  async run(ctx) {
    const since = after(ctx.now(), -DAY);
    const all = async (...parts: Promise<Line[]>[]) => newestFirst((await Promise.all(parts)).flat());
    const [published, answered, written, found, held, passed, spent, next] = await Promise.all([
      all(newArticles(ctx, since), changedPages(ctx, since)),
      all(mailsSent(ctx, since, ["reply", "manual"])),
      all(mailsSent(ctx, since, ["outreach", "interview", "announcement"])),
      all(papersFound(ctx, since), organisationsFound(ctx, since)),
      heldOrFailed(ctx, since),
      all(storiesPassed(ctx, since)),
      spentOn(ctx, since),
      comingNext(ctx),
    ]);
    const once = published.filter(({ page }, n) => published.findLastIndex((one) => one.page === page) === n);
    return { published: once, answered, written, found, skipped: [...held, ...passed], spent, next };
  },
});
