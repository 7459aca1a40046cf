import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Page, releases } from "../../../d1/schema/publish.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { articleAt } from "../../editorial/articles.ts";
import { checkDraft } from "../../editorial/draft.ts";
import { readDraftFile, writeDraftFile } from "../../editorial/draft-file.ts";
import { applyEdit } from "../../editorial/edits.ts";
import { writeArticle } from "../../editorial/format/article-file.ts";
import { assignmentOf } from "../../editorial/pipeline/assignments.ts";
import { trialBuild } from "../../publish/build.ts";
import { buildLogOf } from "../../publish/targets/build-log.ts";
import { targetOf } from "../../publish/targets/target-of.ts";
import { openingMessage } from "../../runs/playbooks/brief.ts";
import type { Routine } from "../../runs/playbooks/routine.ts";
import { IDLE, refusedOutcome } from "../../runs/task.ts";
import { replaced, replacements } from "../../work/replacements.ts";
import { claimFix, HEALER_SWITCH, mendable } from "./healer.ts";

const MAX_LOG = 6000;

/** It has no field for anything but this one article's text. */
const fix = z.object({
  diagnosis: z.string().trim().min(1).max(150),
  replacements: replacements.describe("Empty if the text is not at fault"),
});

async function logOf(ctx: Context, page: Page): Promise<string> {
  const heldIt = sql`exists (select 1 from json_each(${releases.items}) where value = ${page.seq})`;
  const release = await ctx.store.one(releases, and(eq(releases.state, "failed"), heldIt), desc(releases.seq));
  return release ? (await buildLogOf(ctx, release)).slice(-MAX_LOG).toWellFormed() : "";
}

/** The guards, and a build where the site is ours to build. */
async function trialRefusal(
  ctx: Context,
  run: Run,
  page: Page,
  text: string,
  slug: string,
): Promise<Refusal | undefined> {
  const file = readDraftFile(text, slug);
  const article = refused(file) ? file : await checkDraft(ctx, file.draft);
  if (refused(article)) return article;
  if (!(await targetOf(ctx)).wholeSite) return undefined;
  const failure = await trialBuild(ctx, run, { path: page.path, kind: page.kind, content: writeArticle(article) });
  return failure && refusal("TRIAL_FAILED", failure.reason);
}

export const buildFixer: Routine = {
  name: "build-fix",
  summary:
    "An article that breaks the build in a way that code cannot mend. Its fix is checked, and then waits for a person.",
  reach: "none",
  switches: [HEALER_SWITCH],
  async run(ctx, run, ask) {
    const found = run.subject ? await mendable(ctx, Number(run.subject)) : undefined;
    if (!found || found.page.state === "live") return IDLE;
    const { page, row } = found;
    const enough = run.failures === 0 ? await ctx.commit(claimFix(ctx)) : undefined;
    if (enough) return { state: "stopped", code: enough.code, summary: enough.message };

    const before = writeDraftFile(await articleAt(ctx, row.id, row.revision));
    const work = { job: "fix-build", failure: page.reason, log: await logOf(ctx, page), article: before };
    const answer = await ask(await openingMessage(ctx, run.task, JSON.stringify(work)), fix);
    if (refused(answer)) return refusedOutcome(ctx, answer);
    const text = replaced(before, answer.replacements, "BAD_ANSWER");
    if (text === before)
      return { state: "done", code: "NO_FIX", summary: `No change to ${page.path} would help: ${answer.diagnosis}` };
    if (refused(text)) return refusedOutcome(ctx, text);

    const assignment = await assignmentOf(ctx, row.id);
    if (!assignment) return IDLE;
    const edit = { revision: row.revision, text, note: `Fix for the build: ${answer.diagnosis}`, approved: false };
    const writes = (await trialRefusal(ctx, run, page, text, row.slug)) ?? (await applyEdit(ctx, assignment, edit));
    const no = refused(writes) ? writes : await ctx.commit(writes);
    return no
      ? { state: "failed", code: no.code, summary: `The fix was refused. ${no.message}`, handled: true }
      : { state: "done", summary: `Proposed a fix for ${page.path}. After the fact check it waits for approval.` };
  },
};
