import type { Usage } from "@anthropic-ai/sdk/resources/messages";
import { and, eq, like, not } from "drizzle-orm";
import { z } from "zod";
import { runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId } from "../../base/shapes.ts";
import { currentDocument } from "../../governance/documents/documents.ts";
import { costOf, fromMicro, priceOf } from "../../model/prices.ts";
import { playbookPath, readablePlaybooks } from "../../runs/playbooks/playbook.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { librarySource, pagesOf } from "../sources.ts";
import { NO_PDF, withOriginal } from "./original.ts";
import { type Need, pagesInNeed } from "./pages.ts";
import { subjectFor, TRANSCRIBER } from "./transcriber.ts";

/** So many fit into one run's time and cap. */
const MAX_PAGES = 30;
/** Assumed of one page: its picture, its text and the playbook, then a dense page and some thought. */
const PAGE_USAGE = { input_tokens: 6000, output_tokens: 3000 } as Usage;
const NEEDS: Record<Need, string> = {
  scan: "Scanned",
  glyphs: "With unreadable glyphs",
  table: "With a table of results",
};

const scope = z.object({
  id: anId,
  pages: z
    .array(z.coerce.number<number | string>().int().min(1))
    .max(MAX_PAGES)
    .default([])
    .describe("Their numbers. Default: those of a scan, and those with unreadable glyphs or a table of results"),
});

const estimate = z.object({
  pages: z.array(z.int()),
  cost: z.number(),
  currency: z.string(),
  underWay: z.boolean(),
  message: z.string(),
});

const isUnderWay = (id: string) =>
  and(eq(runs.task, TRANSCRIBER), among(runs.state, ["queued", "running"]), like(runs.subject, `${id} %`));

async function pageCost(ctx: Context): Promise<number | Refusal> {
  const document = await currentDocument(ctx, playbookPath(TRANSCRIBER));
  const price = document && priceOf(ctx.settings, readablePlaybooks([document])[0]?.model ?? "");
  return price
    ? fromMicro(costOf(ctx.settings, price, PAGE_USAGE))
    : refusal("NO_TASK", `Transcription needs ${playbookPath(TRANSCRIBER)}. Run: nightdesk upgrade`);
}

async function estimateFor(ctx: Context, input: z.output<typeof scope>): Promise<z.infer<typeof estimate> | Refusal> {
  const source = await librarySource(ctx, input.id);
  if (refused(source)) return source;
  if (source.replacedBy) return refusal("REPLACED", `${source.replacedBy} has replaced this text. Transcribe that.`);
  if (source.original === null || (source.pages === null && source.characters > 0)) return NO_PDF;
  const count = source.pages ?? (await withOriginal(ctx, source, async (pdf) => pdf.count));
  if (refused(count)) return count;
  if (input.pages.some((page) => page > count))
    return refusal("INVALID_INPUT", `Its last page is ${count}.`).at("pages");

  const needs = input.pages.length > 0 ? [] : pagesInNeed(await pagesOf(ctx, source.id), count);
  const offered = needs.slice(0, MAX_PAGES);
  const pages = [...new Set([...input.pages, ...offered.map(({ page }) => page)])].sort((a, b) => a - b);
  const each = pages.length > 0 ? await pageCost(ctx) : 0;
  if (refused(each)) return each;
  const { currency } = ctx.settings.money;
  const cost = each * pages.length;
  const message = [
    pages.length === 0
      ? "No page is a scan, or has unreadable glyphs or a table of results. You can name pages yourself."
      : `Transcribing ${pages.length === 1 ? "1 page" : `${pages.length} pages`} costs about ${currency} ${cost.toFixed(2)}.`,
    ...[...Map.groupBy(offered, ({ need }) => need)].map(
      ([need, some]) => `${NEEDS[need]}: ${some.map(({ page }) => page).join(", ")}.`,
    ),
    needs.length > offered.length && `The other ${needs.length - offered.length} are offered afterwards.`,
  ];
  const underWay = (await ctx.store.count(runs, isUnderWay(source.id))) > 0;
  return { pages, cost, currency, underWay, message: message.filter(Boolean).join(" ") };
}

export const estimateTranscription = operation({
  name: "transcription_estimate",
  summary: "Say which pages of a PDF are worth transcribing, and what that would cost.",
  callers: ["operator"],
  reads: true,
  input: scope,
  output: estimate,
  run: (ctx, input) => estimateFor(ctx, input),
});

export const startTranscription = operation({
  name: "transcription_start",
  summary:
    "Have a model transcribe those pages. The result has a new id, and a claim that rests on it waits for a person.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: scope,
  output: estimate,
  async run(ctx, input) {
    const planned = await estimateFor(ctx, input);
    if (refused(planned)) return planned;
    if (planned.pages.length === 0) return refusal("NO_PAGES", planned.message);
    const no = await ctx.commit(
      onlyIf(not(ctx.store.exists(runs, isUnderWay(input.id))), "UNDER_WAY", "It is being transcribed already."),
      queueRun(ctx, TRANSCRIBER, newId("pages"), { subject: subjectFor(input.id, planned.pages) }),
    );
    return no ?? { ...planned, underWay: true, message: `Started. ${planned.message}` };
  },
});
