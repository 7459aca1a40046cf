import { and, desc, gt, isNull, sql } from "drizzle-orm";
import { contacts, listings } from "../../d1/schema/directory.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { today } from "../base/tallies.ts";
import { addDays, after, DAY } from "../base/time.ts";
import { outagesAt } from "../corpus/web/outages.ts";
import { isLive } from "../editorial/articles.ts";
import { liveOnes } from "../editorial/live.ts";
import { profilePage } from "../publish/page-formats.ts";
import type { Probe } from "../runs/playbooks/probe.ts";
import { isUnseen, markSeen, roundProbe, workOf } from "../suggestions/rounds.ts";
import { fullInbox } from "../suggestions/tool.ts";
import { findsLeft } from "./contact-suggestions.ts";
import { profilesOf } from "./contacts.ts";
import { directoryRefusal } from "./profiles/publish.ts";
import { IS_LISTED, publicProfile } from "./tools.ts";

const RETRY_DEAD_AFTER_DAYS = 7;
const NEW_ARTICLES = { days: 30, perRun: 5, characters: 5000 };
const SHOWN_PROFILES = 200;

const websiteOf = ({ page }: { page: unknown }) => profilePage.parse(page).website ?? "";

/** The owner's own fields that a profile may show, as a model needs to know them. */
function openFields({ settings }: Context): object | undefined {
  const open = Object.entries(settings.directory.fields).filter(([, field]) => field.public);
  return open.length > 0 ? Object.fromEntries(open) : undefined;
}

const eachProfile = roundProbe({
  name: "each-profile",
  summary: `Each published profile that has a website, in turn. One whose website has failed comes back after ${RETRY_DEAD_AFTER_DAYS} days.`,
  reach: "none",
  table: listings,
  where: ({ settings }) =>
    settings.directory.enabled ? and(IS_LISTED, sql`${listings.page} ->> 'website' is not null`) : sql`0`,
  async describe(ctx, rows) {
    const failing = await outagesAt(ctx, rows.map(websiteOf));
    const profiles = rows.map((row) => ({
      ...publicProfile(ctx, row),
      failingSince: failing.get(websiteOf(row))?.since,
    }));
    return { language: ctx.settings.language, ownFields: openFields(ctx), profiles };
  },
  async sooner(ctx, ids) {
    const rows = await ctx.store.all(listings, { where: among(listings.id, ids) });
    const failing = await outagesAt(ctx, rows.map(websiteOf));
    const day = addDays(today(ctx), RETRY_DEAD_AFTER_DAYS);
    return new Map(rows.filter((row) => failing.has(websiteOf(row))).map(({ id }) => [id, day]));
  },
});

const eachContact = roundProbe({
  name: "each-contact",
  summary: "Each contact in turn, with its organisation.",
  reach: "private",
  table: contacts,
  where: () => isNull(contacts.trashedAt),
  describe: async (ctx, rows) => ({
    contacts: (await profilesOf(ctx, rows)).map(({ id, name, email, person, country, language, form }) => ({
      id,
      organisation: name,
      email,
      person,
      country,
      language,
      form,
    })),
  }),
});

const isWanted = ({ settings: { directory } }: Context) => directory.enabled && directory.lookFor !== undefined;

const organisationsToFind: Probe = {
  name: "organisations-to-find",
  summary:
    "There is work if directory.lookFor describes whom to list, and today has room for more. It brings the new articles.",
  reach: "none",
  hasWork: (ctx) => [isWanted(ctx) ? sql`1` : sql`0`],
  async find(ctx, _run, playbook) {
    const { store, settings } = ctx;
    const left = isWanted(ctx) && !(await directoryRefusal(ctx)) ? await findsLeft(ctx) : 0;
    if (left <= 0) return undefined;
    const isNew = gt(articles.publishedAt, after(ctx.now(), -NEW_ARTICLES.days * DAY));
    const [full, fresh, listed] = await Promise.all([
      fullInbox(ctx, playbook.name),
      store.all(articles, {
        where: and(isNew, isLive(ctx), isUnseen(ctx, playbook, articles.id)),
        orderBy: articles.publishedAt,
        limit: NEW_ARTICLES.perRun,
      }),
      store.all(listings, { where: IS_LISTED, orderBy: desc(listings.seq), limit: SHOWN_PROFILES }),
    ]);
    if (full) return full;
    const profiles = listed.map((row) => publicProfile(ctx, row));
    const work = {
      lookFor: settings.directory.lookFor,
      roomToday: left,
      language: settings.language,
      categories: [...new Set(profiles.flatMap(({ category }) => category ?? []))],
      ownFields: openFields(ctx),
      listedLately: profiles.map(({ name }) => name),
      newArticles: (await liveOnes(ctx, fresh)).map(({ article: { meta, body } }) => ({
        title: meta.title,
        text: body.slice(0, NEW_ARTICLES.characters).toWellFormed(),
        sources: meta.sources.flatMap(({ url }) => (url ? { url } : [])),
      })),
    };
    return workOf(
      work,
      fresh.map(({ id }) => id),
    );
  },
  settle: async (ctx, ids, playbook) => markSeen(ctx, playbook.name, ids),
};

export const directoryProbes: Probe[] = [eachProfile, eachContact, organisationsToFind];
