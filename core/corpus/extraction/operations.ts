import type { Usage } from "@anthropic-ai/sdk/resources/messages";
import { and, count, eq, gt, isNull, lte, max, not, or, type SQL, sql, sum } from "drizzle-orm";
import { z } from "zod";
import { sources } from "../../../d1/schema/corpus.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId } from "../../base/shapes.ts";
import { currentDocument } from "../../governance/documents/documents.ts";
import { HURRIED, hurryRuns } from "../../model/batches/rows.ts";
import { declinedBy } from "../../model/failures.ts";
import { costOf, fromMicro, priceOf } from "../../model/prices.ts";
import { playbookPath, readablePlaybooks } from "../../runs/playbooks/playbook.ts";
import { IS_CITABLE_PAPER, sourcesById } from "../sources.ts";
import { EXTRACTION_CHECKER, EXTRACTOR, startPass } from "./passes.ts";

/** Some 80 pages. A longer work is no single study, and one call on it could pass a run's cap. */
const MAX_CHARACTERS = 300_000;
const CHARACTERS_PER_TOKEN = 2.5;
/** What each pass is assumed to read besides the paper, and to write, thinking included. */
const ASSUMED_TOKENS = {
  [EXTRACTOR]: { input: 2500, output: 5000 },
  [EXTRACTION_CHECKER]: { input: 5500, output: 4000 },
};

/** Less is written about an abstract than about a paper. */
const LEAST_OUTPUT_TOKENS = 1500;

const scope = z.object({
  id: anId.optional().describe("Only this source"),
  imports: z.array(anId).optional().describe("Only the papers of these imports"),
  through: z.int().optional().describe("From an estimate: leaves out the papers that came in after it"),
});

const priced = scope.extend({
  hurry: z.boolean().default(false).describe("Use no batches: it takes minutes instead of hours, at twice the price"),
});

const estimate = z.object({
  papers: z.int().describe("Those whose extraction has not been started, or has failed"),
  cost: z.number(),
  currency: z.string(),
  days: z.int().describe("How many days the two tasks' daily caps spread it over"),
  tooLong: z.int().describe("Papers left out for their length"),
  underWay: z.int(),
  through: z.int(),
  message: z.string(),
});
type Estimate = z.infer<typeof estimate>;

function unstarted({ id, imports, through }: z.infer<typeof scope>): SQL | undefined {
  return and(
    or(rarely(isNull(sources.extraction)), rarely(eq(sources.extraction, "failed"))),
    IS_CITABLE_PAPER,
    id === undefined ? undefined : eq(sources.id, id),
    imports && among(sources.lastImport, imports),
    through === undefined ? undefined : lte(sources.seq, through),
  );
}

const FITS = lte(sources.characters, MAX_CHARACTERS);

async function modelOf(ctx: Context, task: string): Promise<string | undefined> {
  const document = await currentDocument(ctx, playbookPath(task));
  return document && readablePlaybooks([document])[0]?.model;
}

/** Matches the papers that a model of the two passes has declined, and would decline again. */
async function declinedPapers(ctx: Context): Promise<SQL> {
  const models = await Promise.all([EXTRACTOR, EXTRACTION_CHECKER].map((task) => modelOf(ctx, task)));
  const by = models.map((model = "") => sql`instr(${sources.extractionNote}, ${declinedBy(model)}) is 1`);
  return sql`${or(...by)}`;
}

/** What one pass costs on a paper of this length, at its playbook's model. */
async function passCost(
  ctx: Context,
  task: keyof typeof ASSUMED_TOKENS,
  characters: number,
  isBatched: boolean,
): Promise<number | Refusal> {
  const price = priceOf(ctx.settings, (await modelOf(ctx, task)) ?? "");
  if (!price) return refusal("NO_TASK", `Extraction needs ${playbookPath(task)}. Add it and run: nightdesk push`);
  const { input, output } = ASSUMED_TOKENS[task];
  const paper = characters / CHARACTERS_PER_TOKEN;
  const usage = { input_tokens: input + paper, output_tokens: Math.min(output, LEAST_OUTPUT_TOKENS + paper) } as Usage;
  return fromMicro(costOf(ctx.settings, price, { ...usage, service_tier: isBatched ? "batch" : null }));
}

async function estimateFor(ctx: Context, input: z.infer<typeof priced>): Promise<Estimate | Refusal> {
  if (input.id && (await sourcesById(ctx, [input.id])).length === 0) return notFound("source", input.id);
  const isDeclined = await declinedPapers(ctx);
  const wanted = and(unstarted(input), not(isDeclined));
  const fields = { papers: count(), characters: sum(sources.characters).mapWith(Number), through: max(sources.seq) };
  const [[totals], tooLong, declined, underWay] = await Promise.all([
    ctx.store.pick(sources, fields, { where: and(wanted, FITS) }),
    ctx.store.count(sources, and(wanted, gt(sources.characters, MAX_CHARACTERS))),
    ctx.store.count(sources, and(unstarted(input), isDeclined)),
    ctx.store.count(sources, and(among(sources.extraction, ["queued", "read"]), IS_CITABLE_PAPER)),
  ]);
  const papers = totals?.papers ?? 0;
  const { currency, tasks, taskDay } = ctx.settings.money;
  const isBatched = ctx.settings.money.batches && !input.hurry;
  let [cost, days] = [0, 0];
  for (const task of papers > 0 ? ([EXTRACTOR, EXTRACTION_CHECKER] as const) : []) {
    const each = await passCost(ctx, task, (totals?.characters ?? 0) / papers, isBatched);
    if (refused(each)) return each;
    const cap = tasks[task] ?? taskDay;
    if (cap < each)
      return refusal("TASK_CAP", `A day's cap of ${task} is less than one paper costs. Raise money.tasks.${task}.`);
    cost += each * papers;
    days = Math.max(days, Math.ceil((each * papers) / cap));
  }
  const some = (number: number) => `${number} ${number === 1 ? "paper" : "papers"}`;
  const message = [
    papers === 0
      ? "No paper waits for its extraction to be started."
      : `Extracting and checking ${some(papers)} costs about ${currency} ${cost.toFixed(2)}.`,
    papers > 0 && isBatched && "That is half the price, in batches that mostly take an hour or two.",
    days > 1 && `The daily caps spread that over about ${days} days.`,
    tooLong > 0 && `Left out, being over ${MAX_CHARACTERS.toLocaleString("en")} characters long: ${some(tooLong)}.`,
    declined > 0 && `Left out until the playbook names another model, since this one declined: ${some(declined)}.`,
  ];
  return {
    papers,
    cost,
    currency,
    days,
    tooLong,
    underWay,
    through: totals?.through ?? 0,
    message: message.filter(Boolean).join(" "),
  };
}

export const estimateExtraction = operation({
  name: "extraction_estimate",
  summary: "Say what it would cost to extract and check the papers that have no extraction yet.",
  callers: ["operator"],
  reads: true,
  input: priced,
  output: estimate,
  run: (ctx, input) => estimateFor(ctx, input),
});

export const startExtraction = operation({
  name: "extraction_start",
  summary:
    "Start the extraction of those papers. It pauses at its daily cap and goes on by itself. `hurry` also hurries what is under way.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: priced,
  output: estimate,
  async run(ctx, input) {
    const planned = await estimateFor(ctx, input);
    if (refused(planned)) return planned;
    const starts = planned.papers > 0;
    const hurries = input.hurry && planned.underWay > 0;
    if (!starts && !hurries) return planned;
    const papers = and(unstarted({ ...input, through: planned.through }), FITS, not(await declinedPapers(ctx)));
    const no = await ctx.commit(
      hurries && hurryRuns(ctx, among(runs.task, [EXTRACTOR, EXTRACTION_CHECKER])),
      starts && [
        ctx.store.update(sources, { extraction: "queued", extractionNote: null }, papers),
        await startPass(ctx, EXTRACTOR, newId("start"), input.hurry),
      ],
    );
    const said = [starts && `Started. ${planned.message}`, hurries && `What was under way is hurried. ${HURRIED}`];
    return no ?? { ...planned, message: said.filter(Boolean).join(" ") };
  },
});
