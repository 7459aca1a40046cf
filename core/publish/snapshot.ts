import { and, desc, eq, gt, isNotNull, not, or, type SQL, sql } from "drizzle-orm";
import { isRequeued } from "../../d1/requeue.ts";
import { type Page, pages, releases } from "../../d1/schema/publish.ts";
import { among, rarely } from "../../d1/store.ts";
import { keys } from "../../r2-assets/keys.ts";
import type { Context } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";
import { pageDates } from "./page-dates.ts";
import { openRelease } from "./releases.ts";
import type { PageContent, PageDates, SnapshotHead, SnapshotPage } from "./snapshot-format.ts";
import { systemReport } from "./system-source.ts";

const PAGES_AT_ONCE = 5000;

/** The page versions of a release: its own items, and whatever is live on the paths that it leaves alone. */
export function pagesOfRelease(items: { seq: number; path: string }[]): SQL | undefined {
  const newest = new Map(items.toSorted((a, b) => a.seq - b.seq).map(({ path, seq }) => [path, seq]));
  const untouched = and(eq(pages.state, "live"), not(among(pages.path, [...newest.keys()])));
  return and(or(rarely(among(pages.seq, [...newest.values()])), untouched), isNotNull(pages.content));
}

function withDates(line: string, dates: PageDates | undefined): string {
  if (!dates) return line;
  const page: SnapshotPage = JSON.parse(line);
  return JSON.stringify({ ...page, dates, version: `${page.version} ${hashOf(JSON.stringify(dates)).slice(0, 12)}` });
}

/** Stores the list of a site's pages, one line for each. A build asks for the content of those that it needs. */
export async function writeSnapshot(
  ctx: Context,
  { release, site }: Pick<SnapshotHead, "release" | "site">,
  items: Pick<Page, "seq" | "path" | "change" | "takedown">[],
  unsaved: SnapshotPage[] = [],
): Promise<void> {
  const [dates, system, earlier] = await Promise.all([
    pageDates(ctx),
    systemReport(ctx),
    ctx.store.pick(
      releases,
      { id: releases.id },
      { where: eq(releases.takedown, true), orderBy: desc(releases.seq), limit: 1 },
    ),
  ]);
  const lastTakedown = items.some(({ takedown }) => takedown) ? release : earlier[0]?.id;
  const added = items.filter((item) => !item.takedown && !isRequeued(item)).map(({ seq }) => seq);
  const head: SnapshotHead = {
    release,
    site,
    system,
    lastTakedown,
    added: [...added, ...unsaved.map(({ seq }) => seq)],
  };
  const lines = [head, ...unsaved].map((one) => JSON.stringify(one));

  const { seq, path, kind, change, subject, revision, content } = pages;
  // A row's content never changes, but a restore can give its `seq` to another. None of this reads the content.
  const version = sql`concat_ws(' ', ${seq}, ${change}, ${subject}, ${revision}, octet_length(${content}))`;
  const line = sql<string>`json_object('seq', ${seq}, 'path', ${path}, 'kind', ${kind}, 'version', ${version})`;
  const replaced = unsaved.map((page) => page.path);
  const where = and(pagesOfRelease(items), not(among(path, replaced)));
  for (let last: number | undefined = 0; last !== undefined; ) {
    const selection = { where: and(where, gt(seq, last)), orderBy: seq, limit: PAGES_AT_ONCE };
    const rows: { seq: number; path: string; line: string }[] = await ctx.store.pick(
      pages,
      { seq, path, line },
      selection,
    );
    lines.push(...rows.map((row) => withDates(row.line, dates.get(row.path))));
    last = rows[PAGES_AT_ONCE - 1]?.seq;
  }
  await ctx.files.put(keys.snapshot(release), lines.join("\n"), "application/x-ndjson");
}

/** Those of these versions that are live or in the open release. */
export async function contentsOf(ctx: Context, seqs: number[]): Promise<PageContent[]> {
  const { seq, content, state } = pages;
  const items = (await openRelease(ctx))?.items ?? [];
  const where = and(rarely(among(seq, seqs)), sql`(${state} = 'live' or ${among(seq, items)})`);
  return ctx.store.pick(pages, { seq, content }, { where });
}
