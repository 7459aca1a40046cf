import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import { listings } from "../../../d1/schema/directory.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { readWeb } from "../../corpus/web/read-web.ts";
import { type Desk, onlyIf, type Write } from "../../desk/desk.ts";
import { type Refusal, refusal, refused } from "../../desk/refusal.ts";
import { claimDaily, today, usedOf } from "../../desk/tallies.ts";
import { HOPELESS_CODES } from "../../model/ask.ts";
import { operatorNotes } from "../../runs/playbooks/brief.ts";
import type { Ask, Briefing, Routine } from "../../runs/playbooks/routine.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import { checkProfileDraft, type OwnPage, profileDraft } from "./draft-guard.ts";
import { checkerPlaybook, uncheckedStatements } from "./fact-check.ts";
import { directoryRefusal, findListing, type Listing } from "./publish.ts";
import { proposeRevision, type RevisionRequest, reviseProfile } from "./review.ts";

export const PROFILE_WRITER = "profile-writer";

const DRAFTS = "profile-drafts";
const FURTHER_PAGES = 2;
const PAGE_CHARACTERS = 8000;
const ATTEMPTS = 2;
const ABOUT = /about|mission|ueber|uber|%c3%bcber|portr(ai|ae|%c3%a4)t|propos|chi-siamo|services|angebot|leistungen/i;

const undrafted = (): SQL | undefined =>
  and(eq(listings.state, "listed"), isNull(listings.draftedAt), sql`${listings.page} ->> 'website' is not null`);

/** The home page, and those of its own links that look as if they described the organisation. */
async function ownPages(desk: Desk, website: string): Promise<OwnPage[] | Refusal> {
  const home = await readWeb(desk, website);
  if (refused(home)) return refusal("NO_DRAFT", home.message);
  const isOwn = (url: string) => URL.parse(url)?.host === new URL(home.url).host;
  const links = new Set(home.records[0]?.links.map((link) => link.replace(/#.*/, "")));
  const about = [...links].filter((url) => isOwn(url) && url !== home.url && ABOUT.test(new URL(url).pathname));
  const readings = [home, ...(await Promise.all(about.slice(0, FURTHER_PAGES).map((url) => readWeb(desk, url))))];
  const pages = readings.flatMap((reading) => {
    const record = !refused(reading) && isOwn(reading.url) ? reading.records[0] : undefined;
    if (refused(reading) || !record?.text) return [];
    const text = record.text.slice(0, PAGE_CHARACTERS).toWellFormed();
    return [{ url: reading.url, language: record.language ?? desk.settings.language, text }];
  });
  return pages.length > 0 ? pages : refusal("NO_DRAFT", `${website} has no text that can be read without script.`);
}

async function draftOf(
  desk: Desk,
  run: Run,
  { page }: Listing,
  { writer, checker }: Record<"writer" | "checker", Ask>,
): Promise<Pick<RevisionRequest, "changes" | "evidence"> | Refusal> {
  const { name, city, category, website } = page;
  const pages = await ownPages(desk, website ?? "");
  if (refused(pages)) return pages;
  const { language, articles } = desk.settings;
  const rules = { name, language, forbiddenPhrases: articles.forbiddenPhrases };
  const notesFromTheOperator = await operatorNotes(desk, run.task);
  let refusedDraft: { draft: unknown; problems: string[] } | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const question = { organisation: { name, city, category }, language, pages, notesFromTheOperator, refusedDraft };
    const draft = await writer(JSON.stringify(question, null, 1), profileDraft);
    if (refused(draft)) return draft;
    if (!draft.usable) return refusal("NO_DRAFT", `${website} does not say what this organisation does.`);
    const { problems: guarded, evidence } = checkProfileDraft(draft, pages, rules);
    const problems = guarded.length > 0 ? guarded : await uncheckedStatements(checker, draft, pages, rules);
    if (refused(problems)) return problems;
    const text = draft.paragraphs.map((paragraph) => paragraph.text.trim()).join("\n\n");
    if (problems.length === 0) return { changes: { description: draft.description.text.trim(), text }, evidence };
    refusedDraft = { draft, problems };
  }
  return refusal("NO_DRAFT", `The checks refused it twice. ${refusedDraft?.problems.join(". ").slice(0, 500)}`);
}

function settle(desk: Desk, { id, revision }: Listing, draftNote: string | null): Write {
  const asRead = and(eq(listings.id, id), eq(listings.revision, revision));
  return [
    onlyIf(desk.store.exists(listings, asRead), "CHANGED", "The profile was changed while it was being drafted."),
    desk.store.update(listings, { draftedAt: desk.now(), draftNote }, asRead),
  ];
}

async function draftOne(desk: Desk, run: Run, id: string, writer: Ask, briefing: Briefing): Promise<Outcome> {
  const listing =
    (await desk.store.count(listings, and(eq(listings.id, id), undrafted()))) > 0 && (await findListing(desk, id));
  if (!listing) return IDLE;
  const checker = await checkerPlaybook(desk);
  if (refused(checker)) return refusedOutcome(desk, checker);
  const { draftsPerDay, approval } = desk.settings.directory;
  const enough = refusal("DAILY_LIMIT", `Today's ${draftsPerDay} profiles are drafted. The rest follow tomorrow.`);
  const full = await desk.commit(claimDaily(desk, DRAFTS, draftsPerDay, enough));
  if (full) return full === enough ? { ...IDLE, summary: full.message } : refusedOutcome(desk, full);

  const draft = await draftOf(desk, run, listing, { writer, checker: briefing.askAs(checker) });
  if (refused(draft)) {
    if (draft.code !== "NO_DRAFT" && !HOPELESS_CODES.includes(draft.code)) return refusedOutcome(desk, draft);
    await desk.commit(settle(desk, listing, draft.message));
    return {
      state: "failed",
      code: draft.code,
      summary: `${listing.path} stays a basic profile. ${draft.message}`,
      handled: true,
    };
  }
  const request = { ...draft, by: "agent" } as const;
  const writes = approval
    ? proposeRevision(desk, listing, request, run.task)
    : await reviseProfile(desk, { id, ...request });
  const no = refused(writes) ? writes : await desk.commit(settle(desk, listing, null), writes);
  if (no) return no.code === "CHANGED" ? { ...IDLE, summary: no.message } : refusedOutcome(desk, no);
  return { state: "done", summary: `Drafted ${listing.path}${approval ? ", which waits for approval" : ""}.` };
}

/** Starts one run for each profile that today has room for. */
async function plan(desk: Desk, run: Run): Promise<Outcome> {
  const limit = desk.settings.directory.draftsPerDay - (await usedOf(desk, { name: DRAFTS, period: today(desk) }));
  const due =
    limit > 0
      ? await desk.store.pick(listings, { id: listings.id }, { where: undrafted(), orderBy: listings.seq, limit })
      : [];
  if (due.length === 0) return IDLE;
  const writes = due.map(({ id }) => queueRun(desk, run.task, `${id}-${run.seq}`, { subject: id }));
  return { state: "done", summary: `Profiles to draft: ${due.length}.`, writes };
}

export const profileDrafter: Routine = {
  name: "profiles-to-draft",
  summary: "Each published profile that has a website and no full text yet.",
  reach: "web",
  async run(desk, run, ask, briefing) {
    if (await directoryRefusal(desk)) return IDLE;
    return run.subject ? draftOne(desk, run, run.subject, ask, briefing) : plan(desk, run);
  },
};
