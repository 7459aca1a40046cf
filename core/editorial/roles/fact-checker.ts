import type { Assignment } from "../../../d1/schema/editorial.ts";
import type { CheckedClaim, Omission } from "../../../d1/schema/fact-check.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { Ask, Briefing, Routine } from "../../runs/playbooks/routine.ts";
import { articleAt } from "../articles.ts";
import { checkWithOmissions } from "../fact-check/check.ts";
import { claimsOf } from "../fact-check/claims.ts";
import { checkConfirmed, confirmedWording } from "../fact-check/confirmed.ts";
import { isEvaluation, runEvaluation } from "../fact-check/evaluation.ts";
import { evidenceOf } from "../fact-check/evidence.ts";
import { examinerOf } from "../fact-check/examiner.ts";
import { DECLINED } from "../fact-check/judge.ts";
import { checkOf, recordCheck } from "../fact-check/results.ts";
import { findingsOn, passageOf, stands } from "../fact-check/standing.ts";
import { translateQuotes, translationsOf } from "../fact-check/translations.ts";
import { type Article, writeArticle } from "../format/article-file.ts";
import { checkEntry, isEntryCheck } from "../glossary/proposals.ts";
import { currentOf, routeOf } from "../pipeline/assignments.ts";
import { basisOf } from "../pipeline/signature.ts";
import { LATER_BYTES, sizeRefusal } from "../pipeline/size.ts";
import { isPlanned, type Made, workStage } from "../pipeline/stage-work.ts";
import { type Event, transition } from "../pipeline/stages.ts";

/** Once a person has had the article before them, only an omission that is new to them holds it up. */
function unseen({ progress }: Assignment, omissions: Omission[], earlier: Omission[]): Omission[] {
  const wasShown = progress.edited || progress.passed.includes("check-gate") || progress.passed.includes("live-gate");
  const shown = new Set(wasShown ? earlier.map(({ quote }) => passageOf(quote)) : []);
  return omissions.filter(({ quote }) => !shown.has(passageOf(quote)));
}

/** Whether claims rest on transcribed pages, and whether one of them is new to the person who compares them with the pages. */
function onTranscriptions(claims: CheckedClaim[], earlier: CheckedClaim[]): "as before" | "anew" | undefined {
  const resting = (some: CheckedClaim[]) => some.filter(({ quotes }) => quotes.some(({ transcribed }) => transcribed));
  const before = new Set(resting(earlier).map(({ key }) => key));
  const now = resting(claims);
  if (now.length === 0) return undefined;
  return now.every(({ key }) => before.has(key)) ? "as before" : "anew";
}

/** An interview's first revision is the wording that was confirmed. Its one source holds the same, unless an erasure emptied that. */
async function confirmedOf(ctx: Context, articleId: string): Promise<{ id: string; wording: string }> {
  const first = await articleAt(ctx, articleId, 1);
  return { id: first.meta.sources[0]?.id ?? "", wording: confirmedWording(first) };
}

/** Nobody is asked to approve an article that could not be stored with its quotes. */
async function wouldNotFit(
  ctx: Context,
  { meta, body }: Article,
  claims: CheckedClaim[],
): Promise<Refusal | undefined> {
  const quotes = claims.flatMap((claim) => claim.quotes);
  const beside = { translations: await translationsOf(ctx, quotes), names: new Map(), forbidden: [] };
  const { evidence } = evidenceOf(meta, claims, beside);
  return sizeRefusal(writeArticle({ meta: { ...meta, evidence }, body }), LATER_BYTES);
}

async function check(ctx: Context, row: Assignment, ask: Ask, { askWith }: Briefing): Promise<Made | Refusal> {
  const { id, revision, article } = await currentOf(ctx, row);
  const earlier = await checkOf(ctx, row.checkId);
  const { findings, edited } = row.progress;
  const wasUpdated = findings === "sent-back" && row.newEvidence !== null;
  const wasCorrected = wasUpdated || ((findings === "failed" || findings === "omitted") && !edited);
  const asked = wasCorrected && revision > 1 && claimsOf(await articleAt(ctx, id, revision - 1));
  const found =
    row.desk === "interviews"
      ? { claims: checkConfirmed(article, await confirmedOf(ctx, id)), omissions: [] }
      : await checkWithOmissions(
          examinerOf(ctx, ask),
          claimsOf(article),
          id,
          asked ? { ...earlier, asked } : undefined,
        );
  if (refused(found)) return found;
  // A person's ruling holds for as long as its claim, and what that refers to, are unchanged.
  const rulingOn = findingsOn(earlier.claims);
  const claims = found.claims.map((claim) =>
    stands(claim) ? claim : { ...claim, overruledBy: rulingOn(claim)?.overruledBy },
  );
  const failed = claims.filter((claim) => !stands(claim));
  const event: Event = {
    type: "checked",
    failed: failed.length > 0,
    omitted: unseen(row, found.omissions, earlier.omissions).length > 0,
    declined: failed.some(({ faults }) => faults.some(({ code }) => code === DECLINED)),
    toSign: basisOf(article),
    transcribed: onTranscriptions(claims, earlier.claims),
  };

  // What the writer is about to correct may lose its quotes.
  const isCorrected = transition(row, event, routeOf(ctx, row))?.stage === "correct";
  const quotes = isCorrected ? [] : claims.flatMap(({ quotes }) => quotes);
  const no = await translateQuotes(ctx, { checker: ask, askWith }, quotes);
  if (no) return no;
  const tooLarge = !isCorrected && (await wouldNotFit(ctx, article, claims));
  if (tooLarge) return tooLarge;
  const { checkId, writes } = recordCheck(ctx, { claims, omissions: found.omissions });
  const omitted = found.omissions.length > 0 ? ` Omissions: ${found.omissions.length}.` : "";
  return {
    event,
    writes,
    changes: { checkId },
    summary: `${claims.length - failed.length} of ${claims.length} claims stand in "${row.title}".${omitted}`,
  };
}

export const factChecker: Routine = {
  name: "check-facts",
  summary: "Checks each claim of an article against the sources that it cites. Code confirms every quote and number.",
  reach: "none",
  canWait: isPlanned,
  run(ctx, run, ask, briefing) {
    if (isEvaluation(run)) return runEvaluation(ctx, run, ask);
    return isEntryCheck(run) ? checkEntry(ctx, run, ask) : workStage(ctx, run, (row) => check(ctx, row, ask, briefing));
  },
};
