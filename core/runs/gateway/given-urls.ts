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

/** The addresses that a person has written into a text. What follows one may be the sentence's or its own, so both count. */
export function addressesNamed(text: string): string[] {
  const found = text.match(/https?:\/\/[^\s<>"`\]]+/gi) ?? [];
  return [...new Set(found.flatMap((url) => [url, url.replace(/[.,;:!?)*_'»”]{1,9}$/, "")]))];
}

/** The addresses of records: their fields `url` and `website`, however deep. An address in a text is none. */
export function addressesIn(records: unknown): string[] {
  if (typeof records !== "object" || records === null) return [];
  return Object.entries(records).flatMap(([field, value]: [string, unknown]) =>
    typeof value === "string" ? (field === "url" || field === "website" ? value : []) : addressesIn(value),
  );
}
