import { and, eq, gt, ne, not, sql } from "drizzle-orm";
import { type Source, sources } from "../../../d1/schema/corpus.ts";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import { keys } from "../../../r2-assets/keys.ts";
import { type Context, onlyIf, type Unconditional } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import { HOPELESS_CODES } from "../../model/ask.ts";
import { IN_BATCH } from "../../model/batches/codes.ts";
import { leaseOf } from "../../runs/lease.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { queueFollowUp, queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import { indexAbout } from "../search/indexing.ts";
import { IS_CITABLE_PAPER, markedPages, pagesOf } from "../sources.ts";
import { type Extraction, firstReading, itemLine, secondReading, withQuoteChecked } from "./format.ts";

export const EXTRACTOR = "extractor";
export const EXTRACTION_CHECKER = "extraction-checker";

/** How often a malformed answer is paid for. */
const BAD_ANSWERS = 2;
const MAX_KEYWORDS = 30;

type Pass = (
  ctx: Context,
  source: Source,
  ask: Ask,
  run: Run,
) => Promise<{ summary: string; writes: Unconditional } | Refusal>;

/** Starts a pass, unless a run of it waits for its budget and will go on by itself. */
export async function startPass(ctx: Context, task: string, event: string, hurried: boolean): Promise<Unconditional> {
  const waits = and(
    eq(runs.task, task),
    eq(runs.state, "queued"),
    eq(runs.trigger, "event"),
    gt(runs.notBefore, ctx.now()),
    ne(runs.code, IN_BATCH),
  );
  return !(await ctx.store.one(runs, waits)) && queueRun(ctx, task, event, { hurried });
}

function giveUp(ctx: Context, source: Source, { code, message }: Refusal, followUp: Unconditional): Outcome {
  const writes = [
    ctx.store.update(sources, { extraction: "failed", extractionNote: message }, eq(sources.id, source.id)),
    reportTrouble(ctx, {
      kind: "extraction",
      cause: code,
      title: "A paper could not be extracted",
      detail: `${source.id} ("${source.title}"): ${message}`,
      cure: `It can still be searched and cited. The library marks every such paper. ${
        code === "MODEL_REFUSED"
          ? "This model would decline it again: name another in the playbook, then start the extraction."
          : "Mend the cause and start its extraction again."
      }`,
      urgent: false,
    }),
    followUp,
  ];
  return { state: "failed", code, summary: `${source.id}: ${message}`, handled: true, writes };
}

/**
 * A run takes the oldest paper that waits for this pass and that no other run has, and keeps it as its subject. It leaves the
 * next to another run as soon as its own is in a batch, so that the papers wait side by side.
 */
function overPapers(state: "queued" | "read", pass: Pass): Routine["run"] {
  const waiting = and(eq(sources.extraction, state), IS_CITABLE_PAPER);
  return async (ctx, run, ask) => {
    const { store } = ctx;
    const ofPass = and(eq(runs.task, run.task), among(runs.state, ["queued", "running"]));
    const free = and(waiting, not(store.exists(runs, and(eq(runs.subject, sources.id), ofPass))));
    const own = run.subject === null ? undefined : await store.one(sources, and(waiting, eq(sources.id, run.subject)));
    const source = own ?? (await store.one(sources, free, sources.seq));
    if (!source) return IDLE;
    const no =
      !own &&
      (await ctx.commit(
        onlyIf(store.exists(sources, and(free, eq(sources.id, source.id))), "TAKEN", "Another run took the paper."),
        store.update(runs, { subject: source.id }, leaseOf(run)),
      ));
    if (no) return refusedOutcome(ctx, no, true);
    const result = await pass(ctx, source, ask, run);
    const more = (await store.one(sources, free)) && queueFollowUp(ctx, run);
    if (refused(result) && result.code === IN_BATCH) return { ...refusedOutcome(ctx, result), writes: more };
    if (!refused(result))
      return { state: "done", summary: `${source.id}: ${result.summary}`, writes: [result.writes, more] };
    const hopeless =
      HOPELESS_CODES.includes(result.code) || (result.code === "BAD_ANSWER" && run.failures + 1 >= BAD_ANSWERS);
    return hopeless ? giveUp(ctx, source, result, more) : refusedOutcome(ctx, result);
  };
}

function paperBlock(source: Source, pages: string[]): string {
  const text = [source.title, ...markedPages(source, pages)].join("\n\n");
  return `<paper>\n${text.replace(/<(?=\/?(paper|extraction)>)/gi, "‹")}\n</paper>`;
}

/** A paid answer is stored before its row changes, so a run that dies in between does not pay for it again. */
async function once<Answer>(
  ctx: Context,
  key: string,
  obtain: () => Promise<Answer | Refusal>,
): Promise<Answer | Refusal> {
  const stored = await ctx.files.get(key);
  if (stored) return stored.json<Answer>();
  const answer = await obtain();
  if (!refused(answer)) await ctx.files.putJsonOnce(key, answer);
  return answer;
}

const read: Pass = async (ctx, source, ask, run) => {
  const extraction = await once<Extraction>(ctx, keys.extraction(source.id), async () => {
    const pages = await pagesOf(ctx, source.id);
    const answer = await ask(paperBlock(source, pages), firstReading);
    if (refused(answer)) return answer;
    const items = answer.items.map((item, n) => ({ number: n + 1, ...withQuoteChecked(pages, item) }));
    const invented = items.length > 0 && !items.some(({ found }) => found);
    return invented ? refusal("BAD_ANSWER", "None of the model's quotes is in the paper.") : { ...answer, items };
  });
  if (refused(extraction)) return extraction;

  const { items } = extraction;
  const about = { summary: extraction.summary.slice(0, 2000), keywords: extraction.keywords.slice(0, MAX_KEYWORDS) };
  const language = sql`coalesce(${sources.language}, ${/^[a-z]{2,3}\b/.exec(extraction.language)?.[0] ?? null})`;
  return {
    summary: `${items.length} items, ${items.filter(({ found }) => !found).length} of them without a true quote.`,
    writes: [
      ctx.store.update(sources, { ...about, language, extraction: "read" }, eq(sources.id, source.id)),
      indexAbout(ctx, { id: source.id, ...about }),
      await startPass(ctx, EXTRACTION_CHECKER, `read-${run.seq}`, run.hurried),
    ],
  };
};

const check: Pass = async (ctx, source, ask) => {
  const objections = await once(ctx, keys.objections(source.id), async () => {
    const [pages, { summary, items }] = await Promise.all([
      pagesOf(ctx, source.id),
      ctx.files.json<Extraction>(keys.extraction(source.id)),
    ]);
    const lines = [
      `Summary: ${summary}`,
      ...items.filter(({ found }) => found).map((item) => itemLine(item, { quotes: true })),
    ];
    const answer = await ask(
      `${paperBlock(source, pages)}\n\n<extraction>\n${lines.join("\n")}\n</extraction>`,
      secondReading,
    );
    return refused(answer) ? answer : answer.objections.map((objection) => withQuoteChecked(pages, objection));
  });
  if (refused(objections)) return objections;
  return {
    summary: `${objections.length} objections.`,
    writes: ctx.store.update(sources, { extraction: "verified" }, eq(sources.id, source.id)),
  };
};

export const extraction: Routine = {
  name: "extraction",
  summary: "Reads each paper whose extraction was started: summary, keywords, and items with quote and page.",
  reach: "none",
  canWait: true,
  run: overPapers("queued", read),
};

export const extractionCheck: Routine = {
  name: "extraction-check",
  summary: "Holds each extraction against its paper's full text, and records the objections beside it.",
  reach: "none",
  canWait: true,
  run: overPapers("read", check),
};
