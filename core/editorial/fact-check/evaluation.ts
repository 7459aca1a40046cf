import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Run, runs, steps } from "../../../d1/schema/runs.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { idOf, newId } from "../../base/ids.ts";
import { checked } from "../../base/input-faults.ts";
import { notFound, operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { anId } from "../../base/shapes.ts";
import { anUpload, consumeUpload } from "../../base/uploads.ts";
import { fromMicro } from "../../model/prices.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { eventRunId, queueRun } from "../../runs/queue-run.ts";
import { type Outcome, refusedOutcome } from "../../runs/task.ts";
import { checkClaims } from "./check.ts";
import type { Claim } from "./claims.ts";
import { checkedClaims, recordCheck, storedAnswers } from "./results.ts";

const CHECKER = "fact-checker";
const MAX_MEGABYTES = 16;
/** As many as one run checks well within its time and its cap. */
export const EVALUATION_LIMITS = { sources: 12, claims: 120 };

/** Claims and the texts that they cite. The labels stay with the caller, so the checker cannot see them. */
const trial = z.object({
  sources: z
    .array(z.object({ title: z.string(), language: z.string(), text: z.string() }))
    .min(1)
    .max(EVALUATION_LIMITS.sources),
  claims: z
    .array(
      z.object({
        text: z.string().min(1).max(2000),
        context: z.string().max(2000),
        language: z.string(),
        source: z.int(),
      }),
    )
    .min(1)
    .max(EVALUATION_LIMITS.claims),
});
export type Trial = z.infer<typeof trial>;

export function isEvaluation(run: Run): boolean {
  return run.subject?.startsWith("eval_") ?? false;
}

/** Puts a trial's claims through the very check that an article's go through. */
export async function runEvaluation(ctx: Context, run: Run, ask: Ask): Promise<Outcome> {
  const id = run.subject ?? "";
  const { sources, claims } = await ctx.files.json<Trial>(keys.evaluation(id));
  const read = async (n: string) => {
    const source = sources[Number(n)];
    return source ? { ...source, id: n, pages: [source.text], paged: false } : notFound("source", n);
  };
  const cited = claims.map(
    ({ source, ...claim }, n): Claim => ({
      ...claim,
      key: idOf("k", id, `${n}`),
      kind: "cited",
      sources: [`${source}`],
      markers: [],
    }),
  );
  const checked = await checkClaims({ ask, read, ...storedAnswers(ctx) }, cited);
  if (refused(checked)) return refusedOutcome(ctx, checked);
  return {
    state: "done",
    summary: `Checked ${claims.length} claims for an evaluation.`,
    writes: recordCheck(ctx, { claims: checked, omissions: [] }, id).writes,
  };
}

export const evaluate = operation({
  name: "evaluation_start",
  summary:
    "Have the fact checker judge a file of claims and sources, within the usual caps. `nightdesk eval` makes the file and the score.",
  callers: ["operator"],
  noForm: true,
  input: z.object({ file: anUpload }),
  output: z.object({ id: z.string(), run: z.string() }),
  async run(ctx, { file }) {
    const json = await consumeUpload(ctx, file, async (object) =>
      object.size > MAX_MEGABYTES * 1e6 ? undefined : object.json().catch(() => undefined),
    );
    if (refused(json)) return json;
    const data = checked(trial, json);
    if (refused(data))
      return refusal("INVALID_INPUT", `${file.name} is not a trial of at most ${MAX_MEGABYTES} MB. ${data.message}`);
    const id = newId("eval");
    await ctx.files.putJson(keys.evaluation(id), data);
    return (await ctx.commit(queueRun(ctx, CHECKER, id, { subject: id }))) ?? { id, run: eventRunId(CHECKER, id) };
  },
});

export const showEvaluation = operation({
  name: "evaluation_show",
  summary: "Show why each claim of an evaluation failed, if it did, and what the evaluation cost.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId }),
  output: z.object({
    rehearsal: z.boolean().describe("True means that Anthropic's API was not asked"),
    relayed: z.boolean().describe("True means that in this rehearsal somebody answered through the relay"),
    models: z.array(z.string()).describe("Empty in a rehearsal"),
    cost: z.number(),
    currency: z.string(),
    faults: z.array(z.array(z.string())).describe("For each claim. Empty until the run is done"),
  }),
  async run(ctx, { id }) {
    const run = await ctx.store.one(runs, eq(runs.id, eventRunId(CHECKER, id)));
    if (!run) return notFound("evaluation", id);
    const rehearsal = Boolean(ctx.ports.config.REHEARSAL);
    const asked = await ctx.store.pick(
      steps,
      { name: steps.name },
      { where: eq(steps.runId, run.id), groupBy: [steps.name] },
    );
    return {
      rehearsal,
      relayed: ctx.ports.config.REHEARSAL === "relay",
      models: rehearsal ? [] : asked.map(({ name }) => name),
      cost: fromMicro(run.cost),
      currency: ctx.settings.money.currency,
      faults: (await checkedClaims(ctx, id)).map(({ faults }) => faults.map(({ code }) => code)),
    };
  },
});
