import { and, eq } from "drizzle-orm";
import { imports } from "../../../d1/schema/corpus.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { IDLE, refusedOutcome, type Task } from "../../runs/task.ts";
import { settleLargeFile } from "../literature/fetching.ts";
import { fail, IMPORTER, type Progress, takePart, unfitRefusal } from "./intake.ts";
import type { Part } from "./parts.ts";
import { READING_MINUTES, readInSandbox, SANDBOX_LOST } from "./sandboxed.ts";
import type { Job } from "./shelve.ts";

async function step(ctx: Context, run: Run, job: Job): Promise<Progress | Refusal> {
  const parts = job.parts ?? (await readInSandbox(ctx, run, job));
  if (refused(parts)) return parts.code === SANDBOX_LOST ? parts : fail(ctx, job, parts);
  const key = keys.importPart(job.id, job.partsDone);
  const part = await ctx.files.json<Part>(key);
  const unfit = job.partsDone === 0 && unfitRefusal(job, parts, part);
  const progress = await (unfit ? fail(ctx, job, unfit) : takePart(ctx, { ...job, parts }, part));
  if (!refused(progress)) await ctx.files.delete([key]);
  return progress;
}

/** Each attempt takes one part, which keeps it within a Worker's limits on queries and memory. */
export const importer: Task = {
  name: IMPORTER,
  summary: {
    en: "Reads large files in a sandbox, and adds long bibliographies part by part.",
    de: "Liest umfangreiche Dateien in einer Sandbox und übernimmt lange Literaturlisten Stück für Stück.",
  },
  limits: { minutes: READING_MINUTES + 2, runsPerHour: 3600, concurrency: 1, cost: 0 },
  async execute(ctx, run) {
    const row = await ctx.store.one(imports, and(eq(imports.id, run.subject ?? ""), eq(imports.state, "queued")));
    if (!row) return IDLE;
    const { seq: _seq, ownerId: _owner, ...waiting } = row;
    const progress = await step(ctx, run, waiting);
    if (refused(progress)) return refusedOutcome(ctx, progress, true);
    const { state, name, code, message, added, known } = progress.job;
    const summary = message ?? `${name}: ${added} new, ${known} known.`;
    if (state === "queued") return { state: "later", summary, until: ctx.now() };
    await settleLargeFile(ctx, progress);
    return state === "done" ? { state, summary } : { state, summary, code: code ?? undefined, handled: true };
  },
};
