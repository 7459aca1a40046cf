import { and, eq } from "drizzle-orm";
import { givenUrls } from "../../../d1/schema/runs.ts";
import { holds } from "../../../d1/store.ts";
import { runOf } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";

// A model that could make up an address could put anything it knows into one and send it out.

/** An address as it is compared: parsed, and without its fragment. */
export function plainUrl(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return url;
  parsed.hash = "";
  return parsed.href;
}

/** Lets this run fetch addresses that a feed, a page or a search gave it. */
export function giveUrls(ctx: Context, urls: string[]): Write {
  return urls.length > 0 && ctx.store.insert(givenUrls, { runId: runOf(ctx.actor).id, urls: urls.map(plainUrl) });
}

export async function wasGiven(ctx: Context, url: string): Promise<boolean> {
  return (
    (await ctx.store.count(
      givenUrls,
      and(eq(givenUrls.runId, runOf(ctx.actor).id), holds(givenUrls.urls, plainUrl(url))),
    )) > 0
  );
}
