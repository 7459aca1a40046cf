import { and, eq, gt } from "drizzle-orm";
import robotsParser from "robots-parser";
import { robotsFiles } from "../../../d1/schema/corpus.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { isPdf, MAX_WORKER_BYTES, type Reading, readSource } from "../readers/read-source.ts";
import { type Download, download, isOutage, ROBOT_NAME } from "./download.ts";

/** RFC 9309 asks a crawler to read at least 500 KiB. */
const MAX_ROBOTS_BYTES = 512 * 1024;

/** A site without a robots.txt allows everything. One whose robots.txt cannot be read allows nothing. */
async function robotsOf(ctx: Context, origin: string): Promise<string | Refusal> {
  const known = await ctx.store.one(
    robotsFiles,
    and(eq(robotsFiles.origin, origin), gt(robotsFiles.fetchedAt, after(ctx.now(), -DAY))),
  );
  if (known) return known.body;
  const file = await download(ctx.ports.fetch, `${origin}/robots.txt`);
  const absent = refused(file) && file.code === "HTTP_ERROR" && !isOutage(file);
  if (refused(file) && !absent) return file;
  const set = {
    body: refused(file) ? "" : new TextDecoder().decode(file.bytes.subarray(0, MAX_ROBOTS_BYTES)),
    fetchedAt: ctx.now(),
  };
  await ctx.as(SYSTEM).commit(ctx.store.insert(robotsFiles, { origin, ...set }, { key: [robotsFiles.origin], set }));
  return set.body;
}

async function robotsRefusal(ctx: Context, url: URL): Promise<Refusal | undefined> {
  const robots = await robotsOf(ctx, url.origin);
  if (refused(robots)) return robots;
  const disallowed = robotsParser(`${url.origin}/robots.txt`, robots).isDisallowed(url.href, ROBOT_NAME);
  return disallowed
    ? refusal("ROBOTS", `The robots.txt of ${url.host} does not allow reading ${url.pathname}.`)
    : undefined;
}

/** Downloads as a well-behaved robot. */
export function fetchWeb(ctx: Context, url: string): Promise<Download | Refusal> {
  return download(ctx.ports.fetch, url, (hop) => robotsRefusal(ctx, hop));
}

/** Fetches a page, feed or PDF, and reads it. */
export async function readWeb(ctx: Context, url: string): Promise<(Reading & Download) | Refusal> {
  const file = await fetchWeb(ctx, url);
  if (refused(file)) return file;
  if (isPdf(file.bytes) && file.bytes.length > MAX_WORKER_BYTES)
    return refusal(
      "TOO_LARGE",
      `${url} is a PDF of over ${MAX_WORKER_BYTES / 2 ** 20} MB. The operator can import it.`,
    );
  const reading = await readSource(file.bytes, file);
  return refused(reading) ? reading : { ...reading, ...file };
}
