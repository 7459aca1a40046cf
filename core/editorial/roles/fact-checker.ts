import type { Assignment, Stage } from "../../../d1/schema/editorial.ts";
import type { Context } from "../../base/context.ts";
import { notFound } from "../../base/operation.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { verifiedExtraction } from "../../corpus/extraction/verified.ts";
import { pagesOf, sourcesById } from "../../corpus/sources.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { articleAt } from "../articles.ts";
import { checkClaims } from "../fact-check/check.ts";
import { claimsOf } from "../fact-check/claims.ts";
import { checkConfirmed } from "../fact-check/confirmed.ts";
import { isEvaluation, runEvaluation } from "../fact-check/evaluation.ts";
import type { Text } from "../fact-check/judge.ts";
import { checkedClaims, recordCheck, storedAnswers } from "../fact-check/results.ts";
import { stands } from "../fact-check/standing.ts";
import { translateQuotes } from "../fact-check/translations.ts";
import { currentOf, routeOf } from "../pipeline/assignments.ts";
import { type Made, workStage } from "../pipeline/stage-work.ts";
import { type Event, stagesAhead, transition } from "../pipeline/stages.ts";

const SHOWING_QUOTES: Stage[] = ["overrule-gate", "check-gate", "live-gate"];

async function textOf(ctx: Context, id: string): Promise<Text | Refusal> {
  const [source] = await sourcesById(ctx, [id]);
  if (!source) return notFound("source", id);
  const [pages, extraction] = await Promise.all([pagesOf(ctx, id), verifiedExtraction(ctx, id, { quotes: false })]);
  return { id, title: source.title, language: source.language, paged: source.pages !== null, pages, extraction };
}

function personWillLook(ctx: Context, row: Assignment, event: Event): boolean {
  const route = routeOf(ctx, row);
  const next = transition(row, event, route);
  return (
    next !== undefined &&
    next.stage !== "correct" &&
    stagesAhead(next.progress, route).some((stage) => SHOWING_QUOTES.includes(stage))
  );
}

/** An interview's first revision cites one source: the wording that was confirmed. */
async function confirmedOf(ctx: Context, articleId: string): Promise<{ id: string; wording: string }> {
  const id = (await articleAt(ctx, articleId, 1)).meta.sources[0]?.id ?? "";
  return { id, wording: (await pagesOf(ctx, id)).join("\n") };
}

async function check(ctx: Context, row: Assignment, ask: Ask): Promise<Made | Refusal> {
  const { id, article } = await currentOf(ctx, row);
  const found =
    row.desk === "interviews"
      ? checkConfirmed(article, await confirmedOf(ctx, id))
      : await checkClaims({ ask, read: (source) => textOf(ctx, source), ...storedAnswers(ctx) }, claimsOf(article));
  if (refused(found)) return found;
  // A person's ruling holds for as long as its claim is unchanged.
  const rulings = new Map((await checkedClaims(ctx, row.checkId)).map(({ key, overruledBy }) => [key, overruledBy]));
  const claims = found.map((claim) => (stands(claim) ? claim : { ...claim, overruledBy: rulings.get(claim.key) }));
  const failed = claims.filter((claim) => !stands(claim)).length;
  const event: Event = { type: "checked", failed: failed > 0 };

  const no =
    row.desk !== "interviews" && personWillLook(ctx, row, event)
      ? await translateQuotes(
          ctx,
          claims.flatMap(({ quotes }) => quotes),
        )
      : undefined;
  if (no && no.code !== "MODEL_REFUSED") return no;
  const { checkId, writes } = recordCheck(ctx, { claims, omissions: [] });
  return {
    event,
    writes,
    changes: { checkId },
    summary: `${claims.length - failed} of ${claims.length} claims stand in "${row.title}".`,
  };
}

export const factChecker: Routine = {
  name: "check-facts",
  summary: "Checks each claim of an article against the sources that it cites. Code confirms every quote and number.",
  reach: "none",
  run: (ctx, run, ask) =>
    isEvaluation(run) ? runEvaluation(ctx, run, ask) : workStage(ctx, run, (row) => check(ctx, row, ask)),
};
