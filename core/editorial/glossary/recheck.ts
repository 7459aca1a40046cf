import { and, gt, isNull, type SQL, sql } from "drizzle-orm";
import { articles } from "../../../d1/schema/editorial.ts";
import { glossary } from "../../../d1/schema/glossary.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { sourcesById } from "../../corpus/sources.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Task } from "../../runs/task.ts";
import { checkDraft } from "../draft.ts";
import { draftOf } from "../draft-file.ts";
import { applyEdits, nodesOf, parseBody, spanOf } from "../format/syntax-tree.ts";
import { currentOf, findAssignment } from "../pipeline/assignments.ts";
import { advance } from "../pipeline/moves.ts";
import { nextWording } from "../wording.ts";
import { IS_APPROVED, RECHECK } from "./entries.ts";

const ARTICLES_PER_RUN = 20;

/** Matches the articles on the site, or on their way there, that cite a wording which is no longer in the glossary. */
function citesOldWording(ctx: Context): SQL | undefined {
  const inForce = ctx.store.select(glossary, glossary.sourceId, IS_APPROVED);
  return and(
    among(articles.state, ["working", "waiting", "scheduled", "queued", "live"]),
    isNull(articles.trashedAt),
    sql`exists (select 1 from json_each(${articles.sourceIds}) where value glob 'g_*' and value not in ${inForce})`,
  );
}

/** A draft's body, citing each source's successor in its place. One without a successor is no longer cited. */
export function withSuccessors(body: string, successors: Map<string, string | undefined>): string {
  const edits = nodesOf(parseBody(body), "citation").flatMap((node) => {
    const id = node.keys[0]?.slice(1) ?? "";
    if (!successors.has(id)) return [];
    const [{ start, end }, next] = [spanOf(node), successors.get(id)];
    const spaceGoesToo = !next && body[start - 1] === " " && body[end] !== "[";
    return { start: spaceGoesToo ? start - 1 : start, end, text: next ? `[@${next}]` : "" };
  });
  return applyEdits(body, edits);
}

async function recheck(ctx: Context, articleId: string): Promise<Refusal | undefined> {
  const row = await findAssignment(ctx, articleId);
  if (refused(row)) return row;
  const { article, ...current } = await currentOf(ctx, row);
  const cited = article.meta.sources.flatMap(({ id, term }) => (term ? id : []));
  const present = new Map((await sourcesById(ctx, cited)).map(({ id, replacedBy }) => [id, replacedBy ?? id]));
  const before = draftOf(article);
  const body = withSuccessors(before.body, new Map(cited.map((id) => [id, present.get(id)])));
  const checked = await checkDraft(ctx, { ...before, body });
  if (refused(checked)) return checked;
  const meta = { ...checked.meta, language: article.meta.language, reviewers: article.meta.reviewers };
  const wording = await nextWording(ctx, current, { ...checked, meta }, "The glossary has changed");
  if (refused(wording)) return wording;
  const moves = advance(ctx, row, { type: "rechecked" }, wording.changes);
  return refused(moves) ? moves : ctx.commit(wording.writes, moves);
}

/** A run's subject is where the run before it stopped. */
export const glossaryRecheck: Task = {
  name: RECHECK,
  summary: "Sends the articles that use a changed or removed glossary entry through the fact check again.",
  limits: { minutes: 5, runsPerHour: 600, concurrency: 1, cost: 0 },
  async execute(ctx, run) {
    const { seq, id, title } = articles;
    const where = and(gt(seq, Number(run.subject)), citesOldWording(ctx));
    const batch = await ctx.store.pick(articles, { seq, id, title }, { where, orderBy: seq, limit: ARTICLES_PER_RUN });
    if (batch.length === 0) return IDLE;
    const faults: { title: string; no: Refusal }[] = [];
    for (const article of batch) {
      const no = await recheck(ctx, article.id);
      if (no) faults.push({ title: article.title, no });
    }
    const next = { subject: `${batch.at(-1)?.seq}` };
    if (batch.length === ARTICLES_PER_RUN) await ctx.commit(queueRun(ctx, run.task, `after-${run.seq}`, next));
    if (faults.length === 0) return { state: "done", summary: `Sent ${batch.length} articles to the fact check.` };
    const causes = faults.map(({ title, no }) => `"${title}": ${no.message}`).join("\n");
    return {
      state: "failed",
      code: "OLD_WORDING",
      transient: faults.some(({ no }) => no.code === "CHANGED"),
      summary: `These still show an entry's earlier wording. Edit them.\n${causes}`,
    };
  },
};
