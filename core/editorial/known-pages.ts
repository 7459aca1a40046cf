import { and, eq, type SQL, sql } from "drizzle-orm";
import { pages } from "../../d1/schema/publish.ts";
import { knownPages } from "../../d1/schema/transfer.ts";
import { among } from "../../d1/store.ts";
import { addressOf } from "../base/addresses.ts";
import type { Context } from "../base/context.ts";
import { isOnSite, siteUrlOf } from "../publish/inventory.ts";
import { destinationOf } from "../publish/targets/destination.ts";
import { duplicateOf, type Likeness } from "./guards/duplicates.ts";

// What the owner published without Nightdesk, as `nightdesk import blog` has recorded it.

/** The imported page that a new article repeats, or whose address it would take. */
export async function knownRepeatOf(
  ctx: Context,
  likeness: Likeness,
  path: string,
): Promise<{ article: { title: string; url: string }; reason: string } | undefined> {
  const known = (await ctx.store.all(knownPages)).map((page) => ({ ...page, keyword: "", sourceIds: [] }));
  const siteUrl = await siteUrlOf(ctx);
  const occupant = known.find(
    (page) => page.path === addressOf(ctx.settings.site, path) && isOnSite(page.url, siteUrl),
  );
  return duplicateOf(likeness, known) ?? (occupant && { article: occupant, reason: "the same address" });
}

/** Those of these addresses that are no imported page's. */
export async function notKnown(ctx: Context, urls: string[]): Promise<string[]> {
  if (urls.length === 0) return [];
  const known = await ctx.store.all(knownPages, {
    where: and(among(knownPages.url, urls), eq(knownPages.reachable, true)),
  });
  return urls.filter((url) => !known.some((page) => page.url === url));
}

/** Matches the imported pages that this site serves as posts. */
export function hasMovedIn(ctx: Context): SQL {
  return ctx.store.exists(pages, and(eq(pages.path, knownPages.path), eq(pages.state, "live"), eq(pages.kind, "post")));
}

/** The imported pages, for the search of earlier articles. A site on Pages is built whole, so it has only those that moved in. */
export async function knownAsArticles(
  ctx: Context,
): Promise<{ title: string; keyword: string; path: string; state: "live" | "down" }[]> {
  const { title, url, path, reachable } = knownPages;
  const [known, siteUrl, { kind }] = await Promise.all([
    ctx.store.pick(knownPages, { title, url, path, reachable, movedIn: sql<number>`${hasMovedIn(ctx)}` }),
    siteUrlOf(ctx),
    destinationOf(ctx),
  ]);
  return known.map((page) => {
    if (page.movedIn) return { title: page.title, keyword: "", path: page.path, state: "live" };
    const onSite = isOnSite(page.url, siteUrl);
    const state = page.reachable && !(onSite && kind === "pages") ? "live" : "down";
    return { title: page.title, keyword: "", path: onSite ? page.path : page.url, state };
  });
}
