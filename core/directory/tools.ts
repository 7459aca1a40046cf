import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { listings } from "../../d1/schema/directory.ts";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { refused } from "../base/refusal.ts";
import { anId, pageOf, paging } from "../base/shapes.ts";
import { type AgentTool, forAgent } from "../base/tools.ts";
import { profilePage } from "../publish/page-formats.ts";
import { listContacts, showContact } from "./contact-operations.ts";
import { listProfiles, showProfile } from "./profiles/operations.ts";
import { publicFields } from "./profiles/revision.ts";
import { listedProfile } from "./profiles/suggestions.ts";
import { hasWords } from "./search.ts";

const brief = profilePage
  .pick({ name: true, website: true, category: true, city: true, description: true })
  .extend({ id: z.string() });
const whole = brief.extend({ text: profilePage.shape.text, fields: profilePage.shape.fields });

export const IS_LISTED = eq(listings.state, "listed");

/** A profile as the site shows it. A field may have been made private since it was published. */
export function publicProfile(ctx: Context, { id, page }: { id: string; page: unknown }): z.infer<typeof whole> {
  const shown = profilePage.parse(page);
  return whole.parse({ ...shown, id, fields: publicFields(shown.fields, ctx.settings.directory.fields) });
}

const listPublicProfiles = operation({
  name: listProfiles.name,
  summary: "List the published profiles, newest first. You may read their websites.",
  callers: ["agent"],
  reach: "none",
  reads: true,
  input: z.object({ find: z.string().max(200).optional().describe("Words of a name, a city or a website"), ...paging }),
  output: pageOf(brief),
  async run(ctx, { find = "", ...page }) {
    if (!ctx.settings.directory.enabled) return { items: [], next: null };
    const found = hasWords(find, ...["name", "city", "website"].map((field) => sql`(${listings.page} ->> ${field})`));
    const { items, next } = await ctx.store.page(listings, page, and(IS_LISTED, found));
    return { next, items: items.map((row) => publicProfile(ctx, row)) };
  },
});

const showPublicProfile = operation({
  name: showProfile.name,
  summary: "Show a published profile, with its full text and the owner's own fields.",
  callers: ["agent"],
  reach: "none",
  reads: true,
  input: z.object({ id: anId }),
  output: whole,
  async run(ctx, { id }) {
    const listing = await listedProfile(ctx, id);
    return refused(listing) ? listing : publicProfile(ctx, listing);
  },
});

export const directoryTools: AgentTool[] = [
  listPublicProfiles,
  showPublicProfile,
  forAgent(listContacts, "private"),
  forAgent(showContact, "private"),
];
