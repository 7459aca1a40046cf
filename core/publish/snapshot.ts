import { and, eq, gt, isNotNull, not, or, type SQL, sql } from "drizzle-orm";
import { repeating } from "../../d1/repeat.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among, rarely } from "../../d1/store.ts";
import { keys } from "../../r2-assets/keys.ts";
import type { Context } from "../base/context.ts";
import type { SnapshotHead, SnapshotPage } from "./snapshot-format.ts";

const PAGES_AT_ONCE = 250;

/** The page versions of a release: its own items, and whatever is live on the paths that it leaves alone. */
export function pagesOfRelease(items: { seq: number; path: string }[]): SQL | undefined {
  const newest = new Map(items.toSorted((a, b) => a.seq - b.seq).map(({ path, seq }) => [path, seq]));
  const untouched = and(eq(pages.state, "live"), not(among(pages.path, [...newest.keys()])));
  return and(or(rarely(among(pages.seq, [...newest.values()])), untouched), isNotNull(pages.content));
}

/** Streams a release's whole site into R2, one line for each page. */
export async function writeSnapshot(
  ctx: Context,
  head: SnapshotHead,
  where: SQL | undefined,
  unsaved: SnapshotPage[] = [],
): Promise<void> {
  // D1 builds each line, so that the length, which R2 needs in advance, is counted on the very same bytes.
  const line = sql<string>`json_object('path', ${pages.path}, 'kind', ${pages.kind}, 'content', ${pages.content}) || char(10)`;
  const [total] = await ctx.store.pick(
    pages,
    { bytes: sql<number>`coalesce(sum(octet_length(${line})), 0)` },
    { where },
  );
  const first = Buffer.from([head, ...unsaved].map((one) => `${JSON.stringify(one)}\n`).join(""));

  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield first;
    for (let last: number | undefined = 0; last !== undefined; ) {
      const selection = { where: and(where, gt(pages.seq, last)), orderBy: pages.seq, limit: PAGES_AT_ONCE };
      const rows: { seq: number; line: string }[] = await ctx.store.pick(pages, { seq: pages.seq, line }, selection);
      if (rows.length > 0) yield Buffer.from(rows.map((row) => row.line).join(""));
      last = rows[PAGES_AT_ONCE - 1]?.seq;
    }
  }

  await repeating(() => {
    const { readable, writable } = new FixedLengthStream(first.length + (total?.bytes ?? 0));
    return Promise.all([
      ctx.files.put(keys.snapshot(head.release), readable, "application/x-ndjson"),
      pump(chunks(), writable),
    ]);
  });
}

async function pump(chunks: AsyncIterable<Uint8Array>, writable: WritableStream<Uint8Array>): Promise<void> {
  const writer = writable.getWriter();
  try {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
}
