import type { Release } from "../../d1/schema/publish.ts";
import type { Run } from "../../d1/schema/runs.ts";
import { keys } from "../../r2-assets/keys.ts";
import { SYSTEM } from "../base/actor.ts";
import type { Context } from "../base/context.ts";
import { setTroubles } from "../governance/troubles/troubles.ts";
import { storeStep } from "../model/transcript.ts";
import { type Ending, runProgram } from "../runs/sandboxed.ts";
import { siteOf } from "./inventory.ts";
import { fileLimit } from "./pages-api/proxy.ts";
import { siteAt } from "./releases.ts";
import { type Failure, hostFailure } from "./selection.ts";
import { writeSnapshot } from "./snapshot.ts";
import {
  type BuildJob,
  type BuildResult,
  buildResult,
  KEPT_FILE,
  type SnapshotPage,
  type Theme,
} from "./snapshot-format.ts";
import { themeFiles } from "./theme.ts";

export const BUILD_MINUTES = 15;
/** Of the files that Pages allows, these are kept free, so that a takedown goes out even from a full site. */
const SPARE_FILES = 100;
const CONTENT_STEPS: BuildResult["step"][] = ["theme", "content", "build", "links"];
const PROBLEMS_REPORTED = 20;

function failureOf(box: Ending<BuildResult>): Failure {
  if (box.ended === "lost") return hostFailure(box.reason);
  if (box.ended === "crashed")
    return { reason: `The build crashed. ${box.log.slice(-500)}`, content: true, problems: [] };
  const { step, problems, log } = box.result;
  if (step === "size") return hostFailure(log);
  if (step === "theme")
    return { reason: problems[0]?.message ?? log.trim().slice(-500), content: true, theme: true, problems };
  const cause = problems[0] ? `${problems[0].path}: ${problems[0].message}` : log.trim().slice(-500);
  return { reason: `The ${step} step failed. ${cause}`, content: CONTENT_STEPS.includes(step), problems };
}

async function build(
  ctx: Context,
  run: Run,
  { snapshot, name, theme, ...job }: Omit<BuildJob, "theme"> & { snapshot: string; name: string; theme?: Theme },
): Promise<Ending<BuildResult>> {
  const at = ctx.now();
  const kept = !job.takedown && (await ctx.files.has(keys.kept));
  const { sources, stored } = await themeFiles(ctx, theme);
  const box = await runProgram(ctx, run, {
    program: "build-site",
    instance: "standard-1",
    minutes: BUILD_MINUTES,
    job: { ...job, theme: sources },
    stored: { ...stored, "snapshot.ndjson": keys.snapshot(snapshot), ...(kept && { [KEPT_FILE]: keys.kept }) },
    result: buildResult,
  });
  await ctx.as(SYSTEM).commit(await storeStep(ctx, { kind: "log", name, result: box.ended, at }, box));
  return box;
}

/** Builds, link-checks and uploads a release in a sandbox. Gives what to blame in case no deployment comes of it. */
export async function buildRelease(ctx: Context, run: Run, release: Release): Promise<Failure> {
  const { id, number, takedown } = release;
  const { theme } = siteAt(release);
  const limit = await fileLimit(ctx);
  const maxFiles = limit && limit - (takedown ? 0 : SPARE_FILES);
  const box = await build(ctx, run, { snapshot: id, name: `build of release ${number}`, maxFiles, takedown, theme });
  if (box.ended === "finished" && box.result.step === "done") await reportLeftOut(ctx, box.result.problems);
  return failureOf(box);
}

/** Only a takedown's build goes on past a page that is at fault. */
async function reportLeftOut(ctx: Context, problems: BuildResult["problems"]): Promise<void> {
  const troubles = problems.slice(0, PROBLEMS_REPORTED).map(({ path, message }) => ({
    subject: path,
    title: `A takedown went out without ${path}`,
    detail: `It could not be built: ${message}`,
    cure: "Edit that page or take it down. Then try the releases that failed again.",
  }));
  await ctx.commit(await setTroubles(ctx, "left-out", troubles));
}

/** The name of the snapshot that exists while a run makes a trial build. */
export const trialOf = (runId: string): string => `trial_${runId}`;

/** Builds and link-checks the live site with one page put in, and uploads nothing. Undefined if that works. */
export async function trialBuild(
  ctx: Context,
  run: Run,
  page: Required<Pick<SnapshotPage, "path" | "kind" | "content">>,
): Promise<Failure | undefined> {
  const snapshot = trialOf(run.id);
  const site = await siteOf(ctx);
  await writeSnapshot(ctx, { release: snapshot, site }, [], [{ ...page, seq: 0, version: snapshot }]);
  const box = await build(ctx, run, { snapshot, name: "trial build", trial: true, theme: site.theme }).finally(() =>
    ctx.files.delete([keys.snapshot(snapshot)]),
  );
  return box.ended === "finished" && box.result.step === "done" ? undefined : failureOf(box);
}
