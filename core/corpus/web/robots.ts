import { and, eq, gt, sql } from "drizzle-orm";
import robotsParser from "robots-parser";
import { robotsFiles } from "../../../d1/schema/corpus.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { download, isOutage, ROBOT_NAME } from "./download.ts";

/** RFC 9309 asks a crawler to read at least 500 KiB. */
const MAX_ROBOTS_BYTES = 512 * 1024;
/** What `robotsInMemory` holds at most. Any other file is fetched again. */
const IN_MEMORY = { files: 1000, characters: 16_000 };

/** The robots.txt files of the last day, by origin. */
export interface RobotsCache {
  get(origin: string): Promise<string | undefined>;
  put(origin: string, body: string): Promise<unknown>;
}

const isFresh = (ctx: Context) => gt(robotsFiles.fetchedAt, after(ctx.now(), -DAY));

function keep(ctx: Context, origin: string, body: string): Write {
  const set = { body, fetchedAt: ctx.now() };
  return ctx.store.insert(robotsFiles, { origin, ...set }, { key: [robotsFiles.origin], set });
}

/** For a few downloads: each look and each new file is a query. */
export function robotsInDatabase(ctx: Context): RobotsCache {
  return {
    get: async (origin) => (await ctx.store.one(robotsFiles, and(eq(robotsFiles.origin, origin), isFresh(ctx))))?.body,
    put: (origin, body) => ctx.as(SYSTEM).commit(keep(ctx, origin, body)),
  };
}

export interface RobotsInMemory extends RobotsCache {
  /** Hands over the new files, for a batch that the caller writes anyway. */
  unsaved(): Write;
}

/** For many downloads: one query, however many sites they lead to. */
export async function robotsInMemory(ctx: Context): Promise<RobotsInMemory> {
  const where = and(isFresh(ctx), sql`length(${robotsFiles.body}) <= ${IN_MEMORY.characters}`);
  const rows = await ctx.store.all(robotsFiles, { where, limit: IN_MEMORY.files });
  const known = new Map(rows.map(({ origin, body }) => [origin, body]));
  const writes: Write[] = [];
  return {
    get: async (origin) => known.get(origin),
    async put(origin, body) {
      if (body.length <= IN_MEMORY.characters) known.set(origin, body);
      writes.push(keep(ctx, origin, body));
    },
    unsaved: () => writes.splice(0),
  };
}

/** A site without a robots.txt allows everything. One whose robots.txt cannot be read allows nothing. */
async function robotsOf(ctx: Context, cache: RobotsCache, origin: string): Promise<string | Refusal> {
  const known = await cache.get(origin);
  if (known !== undefined) return known;
  const file = await download(ctx.ports.fetch, `${origin}/robots.txt`);
  const absent = refused(file) && file.code === "HTTP_ERROR" && !isOutage(file);
  // From 520 on it is Cloudflare that answers, for a host that does not.
  const isHostUp = refused(file) && file.code === "HTTP_ERROR" && Number(file.details) < 520;
  if (refused(file) && !absent) return isHostUp ? refusal("ROBOTS_UNREADABLE", file.message) : file;
  const body = refused(file) ? "" : new TextDecoder().decode(file.bytes.subarray(0, MAX_ROBOTS_BYTES));
  await cache.put(origin, body);
  return body;
}

export async function robotsRefusal(ctx: Context, cache: RobotsCache, url: URL): Promise<Refusal | undefined> {
  const robots = await robotsOf(ctx, cache, url.origin);
  if (refused(robots)) return robots;
  const disallowed = robotsParser(`${url.origin}/robots.txt`, robots).isDisallowed(url.href, ROBOT_NAME);
  return disallowed
    ? refusal("ROBOTS", `The robots.txt of ${url.host} does not allow reading ${url.pathname}.`)
    : undefined;
}
