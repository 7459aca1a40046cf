import { and, eq } from "drizzle-orm";
import { escapeUTF8 } from "entities";
import type { Interview } from "../../../d1/schema/interviews.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { addressOf } from "../../base/addresses.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { Profile } from "../../directory/contacts.ts";
import { badgePath, findListing, publishProfile } from "../../directory/profiles/publish.ts";
import { findArticle } from "../../editorial/articles.ts";
import { articlePath } from "../../editorial/format/article-file.ts";
import { livePaths, siteUrlOf } from "../../publish/inventory.ts";
import { move } from "../interviews.ts";
import { writeTo } from "../letters.ts";
import { watchSite } from "../mentions/backlinks.ts";
import { proposeLogo } from "../pictures.ts";
import type { Wording } from "../wording.ts";

/** The occasion of the one mail that asks for a link. */
export const LINK_REQUEST = "live";

const together = (moves: Write | Refusal, ...writes: Write[]) => (refused(moves) ? moves : [moves, writes]);

async function listProfile(ctx: Context, row: Interview, interviewPath: string): Promise<Write | Refusal> {
  const profile = await publishProfile(ctx, row.organisationId, { interviewPath });
  // A site without a directory, or a profile that was removed on request, leaves the article on its own.
  return together(move(ctx, row, "passed"), !refused(profile) && [profile, proposeLogo(ctx, row)]);
}

async function askForLink(ctx: Context, row: Interview, contact: Profile, path: string): Promise<Write | Refusal> {
  const [site, listing] = await Promise.all([siteUrlOf(ctx), findListing(ctx, row.organisationId)]);
  const profile = listing?.path ?? "";
  if (await ctx.store.one(pages, and(eq(pages.path, profile), eq(pages.state, "queued")))) return undefined;
  const listed = (await livePaths(ctx, [profile])).has(profile);
  const urlOf = (stored: string) => site + addressOf(ctx.settings.site, stored);
  const badge = `<a href="${urlOf(profile)}"><img src="${site}${badgePath}" alt="${escapeUTF8(ctx.settings.site.name)}"></a>`;
  const body = (words: Wording) =>
    [words.live(urlOf(path)), words.request, ...(listed ? [words.badge(urlOf(profile), badge)] : [])].join("\n\n");
  return together(
    move(ctx, row, "passed"),
    writeTo(ctx, row, contact, LINK_REQUEST, body),
    watchSite(ctx, row.organisationId, contact.website),
  );
}

/** Follows the article to the site, then the profile, then asks once for a link. Undefined while there is nothing to do but wait. */
export async function goLive(ctx: Context, row: Interview, contact: Profile): Promise<Write | Refusal> {
  const article = await findArticle(ctx, row.articleId ?? "");
  if (refused(article) || ["rejected", "down", "draft"].includes(article.state)) return move(ctx, row, "shelved");
  if (!article.publishedAt) return undefined;
  const path = articlePath(article.slug);
  return row.stage === "publishing" ? listProfile(ctx, row, path) : askForLink(ctx, row, contact, path);
}
