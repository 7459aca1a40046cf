import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { isPdf, MAX_WORKER_BYTES, type Reading, readSource } from "../readers/read-source.ts";
import { type Download, download } from "./download.ts";
import { robotsInDatabase, robotsRefusal } from "./robots.ts";

/** Downloads as a well-behaved robot. */
export function fetchWeb(ctx: Context, url: string, robots = robotsInDatabase(ctx)): Promise<Download | Refusal> {
  return download(ctx.ports.fetch, url, (hop) => robotsRefusal(ctx, robots, hop));
}

/** Fetches a page, feed or PDF, and reads it. */
export async function readWeb(
  ctx: Context,
  url: string,
  robots = robotsInDatabase(ctx),
): Promise<(Reading & Download) | Refusal> {
  const file = await fetchWeb(ctx, url, robots);
  if (refused(file)) return file;
  if (isPdf(file.bytes) && file.bytes.length > MAX_WORKER_BYTES)
    return refusal(
      "TOO_LARGE",
      `${url} is a PDF of over ${MAX_WORKER_BYTES / 2 ** 20} MB. The operator can import it.`,
    );
  const reading = await readSource(file.bytes, file);
  return refused(reading) ? reading : { ...reading, ...file };
}
