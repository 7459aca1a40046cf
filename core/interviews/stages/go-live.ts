import { and, eq } from "drizzle-orm";
import { escapeUTF8 } from "entities";
import type { Interview } from "../../../d1/schema/interviews.ts";
import { pages } from "../../../d1/schema/publish.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { type Refusal, refused } from "../../desk/refusal.ts";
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

async function listProfile(desk: Desk, row: Interview, interviewPath: string): Promise<Write | Refusal> {
  const profile = await publishProfile(desk, row.organisationId, { interviewPath });
  // A site without a directory, or a profile that was removed on request, leaves the article on its own.
  return together(move(desk, row, "passed"), !refused(profile) && [profile, proposeLogo(desk, row)]);
}

async function askForLink(desk: Desk, row: Interview, contact: Profile, path: string): Promise<Write | Refusal> {
  const [site, listing] = await Promise.all([siteUrlOf(desk), findListing(desk, row.organisationId)]);
  const profile = listing?.path ?? "";
  if (await desk.store.one(pages, and(eq(pages.path, profile), eq(pages.state, "queued")))) return undefined;
  const listed = (await livePaths(desk, [profile])).has(profile);
  const badge = `<a href="${site}${profile}"><img src="${site}${badgePath}" alt="${escapeUTF8(desk.settings.site.name)}"></a>`;
  const body = (words: Wording) =>
    [words.live(site + path), words.request, ...(listed ? [words.badge(site + profile, badge)] : [])].join("\n\n");
  return together(
    move(desk, row, "passed"),
    writeTo(desk, row, contact, LINK_REQUEST, body),
    watchSite(desk, row.organisationId, contact.website),
  );
}

/** Follows the article to the site, then the profile, then asks once for a link. Undefined while there is nothing to do but wait. */
export async function goLive(desk: Desk, row: Interview, contact: Profile): Promise<Write | Refusal> {
  const article = await findArticle(desk, row.articleId ?? "");
  if (refused(article) || ["rejected", "down", "draft"].includes(article.state)) return move(desk, row, "shelved");
  if (!article.publishedAt) return undefined;
  const path = articlePath(article.slug);
  return row.stage === "publishing" ? listProfile(desk, row, path) : askForLink(desk, row, contact, path);
}
