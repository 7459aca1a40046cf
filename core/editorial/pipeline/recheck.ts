import { isDeepStrictEqual } from "node:util";
import { and, gt, type SQL } from "drizzle-orm";
import { articles } from "../../../d1/schema/editorial.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { citesSource, IS_OUT, REFERENCE_UPDATE } from "../../corpus/citing.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Task } from "../../runs/task.ts";
import { checkDraft } from "../draft.ts";
import { draftOf } from "../draft-file.ts";
import type { Article } from "../format/article-file.ts";
import { nextWording } from "../wording.ts";
import { currentOf, findAssignment } from "./assignments.ts";
import { advance } from "./moves.ts";

const ARTICLES_PER_RUN = 20;

/** A change to something that articles cite, which code carries into them. */
interface Recheck extends Pick<Task, "name" | "summary"> {
  /** For the article's history. */
  note: string;
  failure: { code: string; summary: string };
  where(ctx: Context, sourceId: string): SQL | undefined;
  bodyOf?(this: void, ctx: Context, article: Article, body: string): Promise<string>;
}

/** Gives an article its sources' present details and the body that code makes of its own. Undefined if nothing changes. */
export async function reword(
  ctx: Context,
  id: string,
  note: string,
  bodyOf: Recheck["bodyOf"],
): Promise<Write | Refusal> {
  const row = await findAssignment(ctx, id);
  if (refused(row)) return row;
  const { article, ...current } = await currentOf(ctx, row);
  const before = draftOf(article);
  const body = (await bodyOf?.(ctx, article, before.body)) ?? before.body;
  const checked = await checkDraft(ctx, { ...before, body });
  if (refused(checked)) return checked;
  if (body === before.body && isDeepStrictEqual(checked.meta.sources, article.meta.sources)) return undefined;
  const meta = { ...checked.meta, language: article.meta.language, reviewers: article.meta.reviewers };
  const wording = await nextWording(ctx, current, { ...checked, meta }, note);
  if (refused(wording)) return wording;
  const moves = advance(ctx, row, { type: "rechecked" }, wording.changes);
  return refused(moves) ? moves : [wording.writes, moves];
}

/** A run's subject is where the run before it stopped, and after a space the source that has changed, if one has. */
export function recheckTask(kind: Recheck): Task {
  return {
    name: kind.name,
    summary: kind.summary,
    limits: { minutes: 5, runsPerHour: 600, concurrency: 1, cost: 0 },
    async execute(ctx, run) {
      const { seq, id, title } = articles;
      const [after, sourceId = ""] = (run.subject ?? "").split(" ");
      const where = and(gt(seq, Number(after)), kind.where(ctx, sourceId));
      const batch = await ctx.store.pick(
        articles,
        { seq, id, title },
        { where, orderBy: seq, limit: ARTICLES_PER_RUN },
      );
      if (batch.length === 0) return IDLE;
      const faults: { title: string; no: Refusal }[] = [];
      let sent = 0;
      for (const article of batch) {
        const writes = await reword(ctx, article.id, kind.note, kind.bodyOf);
        const no = refused(writes) ? writes : writes && (await ctx.commit(writes));
        if (no) faults.push({ title: article.title, no });
        else if (writes) sent += 1;
      }
      const next = { subject: `${batch.at(-1)?.seq} ${sourceId}`.trim() };
      if (batch.length === ARTICLES_PER_RUN) await ctx.commit(queueRun(ctx, run.task, `after-${run.seq}`, next));
      if (faults.length === 0) return { state: "done", summary: `Sent ${sent} articles to the fact check.` };
      const causes = faults.map(({ title, no }) => `"${title}": ${no.message}`).join("\n");
      return {
        state: "failed",
        code: kind.failure.code,
        transient: faults.some(({ no }) => no.code === "CHANGED"),
        summary: `${kind.failure.summary}\n${causes}`,
      };
    },
  };
}

export const referenceUpdate = recheckTask({
  name: REFERENCE_UPDATE,
  summary: {
    en: "Gives published articles a source's corrected details, and sends them through the fact check again.",
    de: "Gibt veröffentlichten Artikeln die berichtigten Angaben einer Quelle und schickt sie erneut durch den Faktencheck.",
  },
  note: "A source's details have changed",
  failure: { code: "OLD_REFERENCE", summary: "These still show a source's earlier details. Edit them." },
  where: (ctx, sourceId) => and(IS_OUT, citesSource(ctx, sourceId)),
});
