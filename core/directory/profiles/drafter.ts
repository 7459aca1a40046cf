import { and, eq, isNull, not, type SQL, sql } from "drizzle-orm";
import { listings } from "../../../d1/schema/directory.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { claimDaily, today, usedOf } from "../../base/tallies.ts";
import { readWeb } from "../../corpus/web/read-web.ts";
import { HOPELESS_CODES } from "../../model/ask.ts";
import { operatorNotes } from "../../runs/playbooks/brief.ts";
import type { Ask, Briefing, Routine } from "../../runs/playbooks/routine.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import { suggest, waitingSuggestions } from "../../suggestions/approval.ts";
import type { Quoted } from "../../suggestions/kind.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { checkProfileDraft, type OwnPage, profileDraft } from "./draft-guard.ts";
import { checkerPlaybook, claimsIn, failedClaims } from "./fact-check.ts";
import { directoryRefusal, findListing, type Listing } from "./publish.ts";
import { reviseProfile } from "./review.ts";
import { profileChange } from "./suggestions.ts";

export const PROFILE_WRITER = "profile-writer";

const DRAFTS = "profile-drafts";
const FURTHER_PAGES = 2;
const PAGE_CHARACTERS = 8000;
const ATTEMPTS = 2;
const ABOUT = /about|mission|ueber|uber|%c3%bcber|portr(ai|ae|%c3%a4)t|propos|chi-siamo|services|angebot|leistungen/i;

const undrafted = (): SQL | undefined =>
  and(eq(listings.state, "listed"), isNull(listings.draftedAt), sql`${listings.page} ->> 'website' is not null`);

/** The home page, and those of its own links that look as if they described the organisation. */
async function ownPages(ctx: Context, website: string): Promise<OwnPage[] | Refusal> {
  const home = await readWeb(ctx, website);
  if (refused(home)) return refusal("NO_DRAFT", home.message);
  const isOwn = (url: string) => URL.parse(url)?.host === new URL(home.url).host;
  const links = new Set(home.records[0]?.links.map((link) => link.replace(/#.*/, "")));
  const about = [...links].filter((url) => isOwn(url) && url !== home.url && ABOUT.test(new URL(url).pathname));
  const readings = [home, ...(await Promise.all(about.slice(0, FURTHER_PAGES).map((url) => readWeb(ctx, url))))];
  const pages = readings.flatMap((reading) => {
    const record = !refused(reading) && isOwn(reading.url) ? reading.records[0] : undefined;
    if (refused(reading) || !record?.text) return [];
    const text = record.text.slice(0, PAGE_CHARACTERS).toWellFormed();
    return [{ url: reading.url, language: record.language ?? ctx.settings.language, text }];
  });
  return pages.length > 0 ? pages : refusal("NO_DRAFT", `${website} has no text that can be read without script.`);
}

async function draftOf(
  ctx: Context,
  run: Run,
  { page }: Listing,
  { writer, checker }: Record<"writer" | "checker", Ask>,
): Promise<{ changes: { description: string; text: string }; evidence: Quoted[] } | Refusal> {
  const { name, city, category, website } = page;
  const pages = await ownPages(ctx, website ?? "");
  if (refused(pages)) return pages;
  const { language, articles } = ctx.settings;
  const rules = { name, language, forbiddenPhrases: articles.forbiddenPhrases };
  const notesFromTheOperator = await operatorNotes(ctx, run.task);
  const work = { organisation: { name, city, category }, language, pages, notesFromTheOperator };
  const job = { work, schema: profileDraft, attempts: ATTEMPTS, question: JSON.stringify };
  const made = await askUntilAccepted(writer, job, async (draft) => {
    if (!draft.usable) return refusal("NO_DRAFT", `${website} does not say what this organisation does.`);
    const { problems: guarded, evidence } = checkProfileDraft(draft, pages, rules);
    const claims = [draft.description, ...draft.paragraphs].flatMap(({ text }) => claimsIn(text, language));
    const problems =
      guarded.length > 0 ? guarded : await failedClaims(checker, claims, pages, { name, isTheirs: true });
    if (refused(problems)) return problems;
    if (problems.length > 0) return refusal("GUARD", problems.join(". "));
    const text = draft.paragraphs.map((paragraph) => paragraph.text.trim()).join("\n\n");
    return { changes: { description: draft.description.text.trim(), text }, evidence };
  });
  return refused(made) && made.code === "GUARD"
    ? refusal("NO_DRAFT", `The checks refused it twice. ${made.message.slice(0, 500)}`)
    : made;
}

function settle(ctx: Context, { id, revision }: Listing, draftNote: string | null): Write {
  const asRead = and(eq(listings.id, id), eq(listings.revision, revision));
  return [
    onlyIf(ctx.store.exists(listings, asRead), "CHANGED", "The profile was changed while it was being drafted."),
    ctx.store.update(listings, { draftedAt: ctx.now(), draftNote }, asRead),
  ];
}

async function draftOne(ctx: Context, run: Run, id: string, writer: Ask, briefing: Briefing): Promise<Outcome> {
  const listing =
    (await ctx.store.count(listings, and(eq(listings.id, id), undrafted()))) > 0 && (await findListing(ctx, id));
  if (!listing) return IDLE;
  const checker = await checkerPlaybook(ctx);
  if (refused(checker)) return refusedOutcome(ctx, checker);
  const { draftsPerDay, approval } = ctx.settings.directory;
  const enough = refusal("DAILY_LIMIT", `Today's ${draftsPerDay} profiles are drafted. The rest follow tomorrow.`);
  const full = await ctx.commit(claimDaily(ctx, DRAFTS, draftsPerDay, enough));
  if (full) return full === enough ? { ...IDLE, summary: full.message } : refusedOutcome(ctx, full);

  const draft = await draftOf(ctx, run, listing, { writer, checker: briefing.askAs(checker) });
  if (refused(draft)) {
    if (draft.code !== "NO_DRAFT" && !HOPELESS_CODES.includes(draft.code)) return refusedOutcome(ctx, draft);
    await ctx.commit(settle(ctx, listing, draft.message));
    return {
      state: "failed",
      code: draft.code,
      summary: `${listing.path} stays a basic profile. ${draft.message}`,
      handled: true,
    };
  }
  const { changes, evidence } = draft;
  const input = { id, ...changes };
  const checked = { fields: Object.keys(changes), firsthand: true };
  const writes = approval
    ? await suggest(ctx, { operation: profileChange.operation, input, evidence, checked })
    : await reviseProfile(ctx, { id, by: "agent", changes, sources: evidence.flatMap(({ url }) => url ?? []) });
  const no = refused(writes) ? writes : await ctx.commit(settle(ctx, listing, null), writes);
  if (no) return no.code === "CHANGED" ? { ...IDLE, summary: no.message } : refusedOutcome(ctx, no);
  return { state: "done", summary: `Drafted ${listing.path}${approval ? ", which waits for approval" : ""}.` };
}

/** Starts one run for each profile that today has room for. */
async function plan(ctx: Context, run: Run): Promise<Outcome> {
  const limit = ctx.settings.directory.draftsPerDay - (await usedOf(ctx, { name: DRAFTS, period: today(ctx) }));
  // A draft would take the place of a suggestion that waits.
  const isAskedAbout = ctx.store.exists(approvals, and(eq(approvals.subject, listings.id), waitingSuggestions(ctx)));
  const due =
    limit > 0
      ? await ctx.store.pick(
          listings,
          { id: listings.id },
          { where: and(undrafted(), not(isAskedAbout)), orderBy: listings.seq, limit },
        )
      : [];
  if (due.length === 0) return IDLE;
  const writes = due.map(({ id }) => queueRun(ctx, run.task, `${id}-${run.seq}`, { subject: id }));
  return { state: "done", summary: `Profiles to draft: ${due.length}.`, writes };
}

export const profileDrafter: Routine = {
  name: "profiles-to-draft",
  summary: "Each published profile that has a website and no full text yet.",
  reach: "web",
  async run(ctx, run, ask, briefing) {
    if (await directoryRefusal(ctx)) return IDLE;
    return run.subject ? draftOne(ctx, run, run.subject, ask, briefing) : plan(ctx, run);
  },
};
