import { desc, eq } from "drizzle-orm";
import type { Source } from "../../../d1/schema/corpus.ts";
import { type Assignment, articles } from "../../../d1/schema/editorial.ts";
import { verifiedExtraction } from "../../corpus/extraction/verified.ts";
import { sourcesById } from "../../corpus/sources.ts";
import type { Desk } from "../../desk/desk.ts";
import { type Refusal, refused } from "../../desk/refusal.ts";
import { nextLocal } from "../../desk/time.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import type { Outcome } from "../../runs/task.ts";
import { checkDraft, draft } from "../draft.ts";
import { draftOf } from "../draft-file.ts";
import { claimsOf } from "../fact-check/claims.ts";
import { stands } from "../fact-check/evidence.ts";
import { checkedClaims } from "../fact-check/results.ts";
import { articlePath } from "../format/article-file.ts";
import { currentOf, deskSettingsOf } from "../pipeline/assignments.ts";
import { type Made, workStage } from "../pipeline/stage-work.ts";
import { articlesLeft, firstWording, nextWording } from "../wording.ts";
import { askUntilAccepted } from "./drafting.ts";

const ATTEMPTS = 3;
const LINKABLE_ARTICLES = 20;

function houseOf({ settings }: Desk) {
  return {
    language: settings.language,
    categories: settings.site.categories,
    forbiddenPhrases: settings.articles.forbiddenPhrases,
  };
}

/** The notes by source, and the extractions of the `needed` sources or else of all. */
async function sourcesOf(desk: Desk, { notes }: Assignment, needed?: string[]) {
  const bySource = Map.groupBy(notes, ({ source }) => source);
  const describe = async ({ id, title, authors, year, language }: Source) => ({
    id,
    title,
    firstAuthor: authors[0],
    year,
    language,
    extraction: (needed?.includes(id) ?? true) ? await verifiedExtraction(desk, id) : undefined,
    notes: bySource.get(id)?.map(({ point, quote }) => ({ point, quote })),
  });
  return Promise.all((await sourcesById(desk, [...bySource.keys()])).map(describe));
}

async function write(desk: Desk, row: Assignment, ask: Ask): Promise<Made | Outcome | Refusal> {
  if ((await articlesLeft(desk)) <= 0) {
    const until = nextLocal(desk.now(), "00:00", desk.settings.timeZone);
    return {
      state: "later",
      code: "DAILY_LIMIT",
      summary: "Today's articles are written, so this one waits for tomorrow.",
      until,
    };
  }
  const selection = { where: eq(articles.state, "live"), orderBy: desc(articles.seq), limit: LINKABLE_ARTICLES };
  const live = await desk.store.pick(articles, { title: articles.title, slug: articles.slug }, selection);
  const work = {
    job: "write",
    topic: row.title,
    angle: row.angle,
    words: deskSettingsOf(desk, row).words,
    category: row.category ?? undefined,
    ...houseOf(desk),
    liveArticles: live.map(({ title, slug }) => ({ title, path: articlePath(slug) })),
    sources: await sourcesOf(desk, row),
  };
  return askUntilAccepted(ask, { work, schema: draft, attempts: ATTEMPTS }, async (answer) => {
    const checked = await checkDraft(desk, { ...answer, category: row.category ?? answer.category }, { byModel: true });
    const wording = refused(checked) ? checked : await firstWording(desk, checked);
    return refused(wording) ? wording : { ...wording, summary: `Wrote "${answer.title}".` };
  });
}

async function correct(desk: Desk, row: Assignment, ask: Ask): Promise<Made | Refusal> {
  const { article, ...current } = await currentOf(desk, row);
  const { slug, ...text } = draftOf(article);
  const failed = (await checkedClaims(desk, row.checkId)).filter((claim) => !stands(claim));
  const findings = failed.map(({ text, faults, quotes }) => ({
    claim: text,
    faults: faults.map(({ message }) => message),
    sourceSays: quotes.map(({ source, quote }) => ({ source, quote })),
  }));
  const atFault = claimsOf(article).filter(({ key }) => failed.some((claim) => claim.key === key));
  const work = {
    job: "correct",
    ...houseOf(desk),
    draft: text,
    findings,
    editorsNote: row.wish ?? undefined,
    sources: await sourcesOf(desk, row, row.wish ? undefined : atFault.flatMap(({ sources }) => sources)),
  };
  return askUntilAccepted(ask, { work, schema: draft.omit({ slug: true }), attempts: ATTEMPTS }, async (answer) => {
    const checked = await checkDraft(desk, { ...answer, slug }, { byModel: true });
    if (refused(checked)) return checked;
    const { writes, changes } = await nextWording(desk, current, checked, "Corrected by the writer");
    return {
      writes,
      changes: { ...changes, wish: null },
      summary: `Corrected "${answer.title}", where ${failed.length} of its claims had failed.`,
    };
  });
}

export const writer: Routine = {
  name: "write",
  summary: "Writes an article from the researcher's notes, and corrects what fails the fact check.",
  run: (desk, run, ask) =>
    workStage(desk, run, (row) => (row.stage === "write" ? write(desk, row, ask) : correct(desk, row, ask))),
};
