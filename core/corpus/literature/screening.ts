import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { type Hit, hits } from "../../../d1/schema/literature.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { chunksOf } from "../../base/chunks.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { cockpitUrl } from "../../base/operation.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { after } from "../../base/time.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import { asWork } from "../../model/ask.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { type Made, runStage } from "../../work/driver.ts";
import { rowOfRun } from "../../work/stuck.ts";
import { NOTICE_MS } from "./fetching.ts";
import { goOn, hitsIn, type SearchRow, searchFlow } from "./flow.ts";
import { checkTerms, someTerms, termsText } from "./terms.ts";

export const UNDECIDED_HITS = "undecided-hits";
const HITS_PER_ASK = 10;
const ASKS_PER_RUN = 10;
const ABSTRACT_CHARACTERS = 3000;

const verdicts = z.object({
  verdicts: z.array(
    z.object({
      number: z.int(),
      reason: z.string().trim().min(1).max(400).describe("One sentence: which criterion it meets or misses"),
      keep: z.boolean(),
    }),
  ),
});

async function makeTerms(ctx: Context, { question }: SearchRow, ask: Ask): Promise<Made<SearchRow> | Refusal> {
  const job = { work: { job: "terms", question }, schema: z.object({ terms: someTerms }), attempts: 2 };
  const terms = await askUntilAccepted(ask, job, async (answer) => checkTerms(answer.terms, "GUARD"));
  if (refused(terms)) return terms;
  return { summary: `It searches for: ${termsText(terms)}`, handIn: (fresh) => goOn(ctx, fresh, { terms }) };
}

type Decision = Pick<Hit, "id" | "state" | "reason">;

/** A hit without a verdict is neither kept nor lost: it waits for a person. */
async function screenSome(row: SearchRow, some: Hit[], ask: Ask, run: Run): Promise<Decision[] | Refusal> {
  const papers = some.map(({ paper: { title, abstract, types, year, preprint } }, n) => ({
    number: n + 1,
    title,
    year,
    types,
    preprint,
    abstract: abstract.slice(0, ABSTRACT_CHARACTERS).toWellFormed(),
  }));
  const answer = await ask(asWork({ job: "screen", question: row.question, criteria: row.criteria, papers }), verdicts);
  if (refused(answer)) {
    const isHopeless = answer.code === "MODEL_REFUSED" || (answer.code === "BAD_ANSWER" && run.failures > 0);
    return isHopeless ? some.map(({ id }) => ({ id, state: "undecided", reason: answer.message })) : answer;
  }
  return some.map(({ id }, n) => {
    const verdict = answer.verdicts.find(({ number }) => number === n + 1);
    if (!verdict) return { id, state: "undecided", reason: "The model gave no verdict on it." };
    return { id, state: verdict.keep ? "wanted" : "left-out", reason: verdict.reason };
  });
}

function tellOfUndecided(ctx: Context, { id, question }: SearchRow): Unconditional {
  return reportTrouble(ctx, {
    kind: UNDECIDED_HITS,
    subject: id,
    title: `Some hits of the standing search "${question}" could not be screened`,
    detail: "The model declined them, or gave no verdict.",
    cure: `Add those that you want: ${cockpitUrl(ctx, `searches/${id}?state=undecided`)}`,
    urgent: false,
    expiresAt: after(ctx.now(), NOTICE_MS),
  });
}

async function screen(ctx: Context, row: SearchRow, ask: Ask, run: Run): Promise<Made<SearchRow> | Refusal> {
  const selection = { where: hitsIn(row.id, "new"), orderBy: hits.seq, limit: HITS_PER_ASK * ASKS_PER_RUN };
  const chunks = chunksOf(await ctx.store.all(hits, selection), HITS_PER_ASK);
  const answers = await Promise.all(chunks.map((some) => screenSome(row, some, ask, run)));
  const decisions = answers.flatMap((answer) => (refused(answer) ? [] : answer));
  // Verdicts that were paid for are kept even if another ask has failed.
  const no = await ctx.commit(
    decisions.map(({ id, ...set }) => {
      const retryAt = set.state === "wanted" ? ctx.now() : null;
      return ctx.store.update(hits, { ...set, retryAt }, and(eq(hits.id, id), eq(hits.state, "new")));
    }),
    decisions.some(({ state }) => state === "undecided") && tellOfUndecided(ctx, row),
  );
  const kept = decisions.filter(({ state }) => state === "wanted").length;
  const summary = `Screened ${decisions.length} hits, and kept ${kept}.`;
  return no ?? answers.find(refused) ?? { summary, handIn: (fresh) => goOn(ctx, fresh) };
}

export const screening: Routine = {
  name: "screening",
  summary: "Turns a standing search's question into search terms, and holds each new hit against its criteria.",
  // The terms are sent to the literature services.
  reach: "web",
  // Whoever has just typed a question waits for its terms.
  canWait: async (ctx, run) => (await rowOfRun(ctx, searchFlow, run))?.stage === "screen",
  run: (ctx, run, ask) =>
    runStage(ctx, searchFlow, run, (row) =>
      row.stage === "terms" ? makeTerms(ctx, row, ask) : screen(ctx, row, ask, run),
    ),
};
