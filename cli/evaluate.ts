import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import {
  EVALUATION_LIMITS,
  type evaluate,
  type showEvaluation,
  type Trial,
} from "../core/editorial/fact-check/evaluation.ts";
import type { showStatus } from "../core/runs/operations/status.ts";
import { type Client, connect, type GlobalOptions, type ResultOf } from "./client.ts";
import { followRun } from "./follow.ts";
import { inspectSource } from "./inspect-source.ts";
import { type LabelledClaim, readLabelledClaims, scoreOf } from "./labelled-claims.ts";
import { CommandError, printResult } from "./output.ts";
import { confirmed } from "./questions.ts";

interface Batch extends Trial {
  labels: LabelledClaim["label"][];
}

/** Groups claims by source, so that each source is sent once, in batches that one run can check. */
async function batchesOf(claims: LabelledClaim[]): Promise<Batch[]> {
  const batches: Batch[] = [];
  for (const [file, its] of Map.groupBy(claims, ({ source_file }) => source_file)) {
    const read = await inspectSource(file);
    if ("error" in read) throw new CommandError(read.error);
    const text = read.records.map((record) => record.text).join("\n\n");
    while (its.length > 0) {
      const some = its.splice(0, EVALUATION_LIMITS.claims);
      const last = batches.at(-1);
      const fits =
        last &&
        last.sources.length < EVALUATION_LIMITS.sources &&
        last.claims.length + some.length <= EVALUATION_LIMITS.claims;
      const batch = fits ? last : { sources: [], claims: [], labels: [] };
      if (!fits) batches.push(batch);
      const source =
        batch.sources.push({
          title: basename(file),
          text,
          language: some[0]?.source_language ?? some[0]?.language ?? "en",
        }) - 1;
      batch.claims.push(
        ...some.map(({ claim, context, language }) => ({
          text: claim,
          context: context.slice(-2000),
          language,
          source,
        })),
      );
      batch.labels.push(...some.map(({ label }) => label));
    }
  }
  return batches;
}

async function check(client: Client, { sources, claims }: Batch): Promise<ResultOf<typeof showEvaluation>> {
  await using dir = await mkdtempDisposable(join(tmpdir(), "nightdesk-eval-"));
  const file = join(dir.path, "trial.json");
  await writeFile(file, JSON.stringify({ sources, claims }));
  const { id, run } = await client.call<ResultOf<typeof evaluate>>("evaluation_start", {
    file: await client.upload(file),
  });
  const { state, summary } = await followRun(client, run);
  if (state !== "done") throw new CommandError(`There is no score, since the run ${run} is ${state}: ${summary}`);
  return client.call("evaluation_show", { id });
}

/** Has the running checker judge a labelled file, and prints how it did. */
export async function evaluateChecker(
  file: string,
  options: GlobalOptions & { rehearsal?: boolean; yes?: boolean },
): Promise<void> {
  const claims = await readLabelledClaims(file);
  const batches = await batchesOf(claims);
  const client = await connect(options);
  const { rehearsal } = await client.call<ResultOf<typeof showStatus>>("status_show");
  if (rehearsal && !options.rehearsal)
    throw new CommandError(
      "This is a rehearsal: Claude would not be asked, so there is no score of it. " +
        "Set ANTHROPIC_API_KEY, or score the stand-in or the relay with --rehearsal.",
      "REHEARSAL",
    );
  if (!rehearsal && !options.yes && !(await confirmed(`Pay for checking ${claims.length} claims?`)))
    throw new CommandError("Not started.");

  const checked: (ResultOf<typeof showEvaluation> & Batch)[] = [];
  for (const batch of batches) checked.push({ ...batch, ...(await check(client, batch)) });
  const results = checked.flatMap(({ labels, faults }) =>
    labels.map((label, n) => ({ label, stopped: faults[n]?.length !== 0 })),
  );
  const cost = checked.reduce((sum, batch) => sum + batch.cost, 0);
  const standIn = checked[0]?.relayed ? "whoever answered through the relay" : "the rehearsal's rules, not a model";
  const scored = rehearsal ? standIn : [...new Set(checked.flatMap(({ models }) => models))].join(", ");
  printResult(
    { scored, rehearsal, ...scoreOf(results), cost: rehearsal ? null : cost, currency: checked[0]?.currency },
    options.json,
  );
}
