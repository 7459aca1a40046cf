import type { Assignment, CheckedClaim } from "../../../d1/schema/editorial.ts";
import { actorName } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { sourcesById } from "../../corpus/sources.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { actorLabels } from "../../governance/people.ts";
import { checkedClaims, checkOf, recordCheck } from "./results.ts";
import { stands } from "./standing.ts";
import { translationsOf } from "./translations.ts";

/** Lets the claims that failed pass in the name of the person who decides. */
export async function overrule(ctx: Context, row: Assignment): Promise<{ checkId: string; writes: Write }> {
  const { claims, omissions } = await checkOf(ctx, row.checkId);
  const ruled = claims.map((claim) => (stands(claim) ? claim : { ...claim, overruledBy: actorName(ctx.actor) }));
  return recordCheck(ctx, { claims: ruled, omissions });
}

/** Each claim beside its quotes, those that failed first. */
export async function claimsPreview(ctx: Context, checkId: string | null): Promise<Block[]> {
  const claims = await checkedClaims(ctx, checkId);
  const quotes = claims.flatMap((claim) => claim.quotes);
  const [sources, people, translated] = await Promise.all([
    sourcesById(
      ctx,
      quotes.map(({ source }) => source),
    ),
    actorLabels(
      ctx,
      claims.flatMap(({ overruledBy }) => overruledBy ?? []),
    ),
    translationsOf(ctx, quotes),
  ]);
  const verdictOn = ({ faults, overruledBy, quotes }: CheckedClaim) => {
    if (faults.length === 0) return quotes.length > 0 ? "Supported" : "States no fact";
    const found = faults.map(({ message }) => message).join(" ");
    return overruledBy ? `Overruled by ${people.get(overruledBy) ?? overruledBy}. ${found}` : found;
  };
  const block = (label: string, some: CheckedClaim[]): Block => ({
    type: "claims",
    label,
    claims: some.map((claim) => ({
      claim: claim.text,
      passed: claim.faults.length === 0,
      verdict: verdictOn(claim),
      quotes: claim.quotes.map((quote) => ({
        ...quote,
        source: sources.find(({ id }) => id === quote.source)?.title ?? quote.source,
        translation: translated.get(quote.quote) ?? null,
      })),
    })),
  });
  const { failed = [], passed = [] } = Object.groupBy(claims, ({ faults }) =>
    faults.length > 0 ? "failed" : "passed",
  );
  return [
    ...(failed.length > 0 ? [block("Claims that failed", failed)] : []),
    ...(passed.length > 0 ? [block("Claims that passed", passed)] : []),
  ];
}
