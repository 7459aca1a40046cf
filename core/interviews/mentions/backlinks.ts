import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import { z } from "zod";
import { organisations } from "../../../d1/schema/directory.ts";
import { type Backlink, backlinks, interviews } from "../../../d1/schema/interviews.ts";
import { audited } from "../../base/audit.ts";
import type { Context, Write } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { refused } from "../../base/refusal.ts";
import { pageOf, paging } from "../../base/shapes.ts";
import { after, DAY, HOUR } from "../../base/time.ts";
import { fetchWeb } from "../../corpus/web/read-web.ts";
import { recentReferrers } from "../../publish/referrers.ts";
import { writeTo } from "../letters.ts";
import { reachableContact } from "../reach.ts";
import { belongsTo, hostOf } from "../sites.ts";
import { contactAt, sendCourtesy } from "./courtesy.ts";
import { pageLinks } from "./page-links.ts";

const PAGES_PER_SITE = 5;
const MAX_REFERRERS = 100;
/** A site is read daily for so long after we wrote to it, and weekly after that or once it links. */
const EAGER_DAYS = 14;

/** Has an organisation's site read for a link to ours, from the next run on. */
export function watchSite(ctx: Context, organisationId: string, website: string | null): Write {
  if (website === null) return undefined;
  const set = { website, checkAt: ctx.now(), createdAt: ctx.now() };
  return ctx.store.insert(backlinks, { id: organisationId, organisationId, ...set }, { key: [backlinks.id], set });
}

/** Watches the sites that visitors came from. A referrer proves nothing: it only says where to look. */
export async function watchReferrers(ctx: Context, site: string): Promise<Write> {
  const referrers = (await recentReferrers(ctx)).filter((url) => !belongsTo(site, url)).slice(0, MAX_REFERRERS);
  const writes: Write[] = [];
  for (const [host, [referrer = ""]] of Map.groupBy(referrers, hostOf)) {
    const near = await ctx.store.all(organisations, {
      where: sql`instr(${organisations.website}, ${host}) > 0`,
      limit: 10,
    });
    const [owner, ...others] = near.filter(
      ({ website }) => hostOf(website ?? "") === host && URL.parse(website ?? "")?.pathname === "/",
    );
    const organisationId = owner && others.length === 0 ? owner.id : null;
    const row = {
      id: organisationId ?? host,
      organisationId,
      website: referrer,
      referrer,
      checkAt: ctx.now(),
      createdAt: ctx.now(),
    };
    writes.push(ctx.store.insert(backlinks, row, { key: [backlinks.id], set: { referrer } }));
  }
  return writes;
}

type Sighting = Pick<Backlink, "url" | "kind"> | "absent" | "unreadable";

/** A link counts as absent only if the page that had it was read, or is no longer there. */
async function lookAt(ctx: Context, row: Backlink, site: string): Promise<Sighting> {
  const pages = new Set([row.url, row.referrer, row.website].filter((url) => url !== null));
  let [read, unsure] = [0, false];
  for (const url of pages) {
    if (read++ === PAGES_PER_SITE) break;
    const page = await fetchWeb(ctx, url);
    if (refused(page)) {
      unsure ||= url === row.url && page.details !== 404 && page.details !== 410;
      continue;
    }
    // An address that only redirects to us leads to a page full of our own links.
    if (belongsTo(site, page.url)) continue;
    const { kind, likely } = pageLinks(new TextDecoder().decode(page.bytes), page.url, site);
    if (kind) return { url: page.url, kind };
    for (const link of likely) pages.add(link);
  }
  return unsure ? "unreadable" : "absent";
}

async function thank(ctx: Context, organisationId: string, url: string): Promise<Write> {
  const theirs = and(eq(interviews.organisationId, organisationId), eq(interviews.stage, "live"));
  const interview = await ctx.store.one(interviews, theirs, desc(interviews.seq));
  const contact = await (interview ? reachableContact(ctx, interview) : contactAt(ctx, organisationId));
  if (!contact || refused(contact)) return undefined;
  if (interview) return writeTo(ctx, interview, contact, "thanks", (words) => words.thanks(url));
  const key = `thanks:${organisationId}`;
  return sendCourtesy(ctx, contact, {
    key,
    compose: (words) => ({ subject: words.thanksSubject, body: words.thanks(url) }),
  });
}

/** Reads one site. The first link is thanked for. One that has gone is noted, and nobody is written to. */
export async function checkSite(
  ctx: Context,
  row: Backlink,
  site: string,
): Promise<{ news?: "found" | "gone"; writes: Write }> {
  const now = ctx.now();
  const seen = await lookAt(ctx, row, site);
  const eager = typeof seen === "string" && !row.foundAt && now < after(row.createdAt, EAGER_DAYS * DAY);
  const checkAt = after(now, (eager ? 1 : 7) * DAY - 2 * HOUR);
  const save = (set: Partial<Backlink>) => ctx.store.update(backlinks, { ...set, checkAt }, eq(backlinks.id, row.id));
  if (seen === "absent" && row.foundAt && !row.goneAt)
    return { news: "gone", writes: [save({ goneAt: now }), audited(ctx, "backlink_gone", row.id)] };
  if (typeof seen === "string") return { writes: save({}) };
  if (row.foundAt) return { writes: save({ ...seen, goneAt: null }) };
  const thanks = row.organisationId !== null && (await thank(ctx, row.organisationId, seen.url ?? row.website));
  return { news: "found", writes: [save({ ...seen, foundAt: now }), thanks] };
}

export const listBacklinks = operation({
  name: "backlink_list",
  summary: "List the links and badges that were found on other sites, and those that have gone.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({
      url: z.string().nullable(),
      kind: z.string().nullable(),
      foundAt: z.date().nullable(),
      goneAt: z.date().nullable(),
    }),
  ),
  run: (ctx, page) => ctx.store.page(backlinks, page, isNotNull(backlinks.foundAt)),
});
