import type { CheckedClaim, Place, Quote } from "../../../d1/schema/editorial.ts";
import type { Context } from "../../base/context.ts";
import { citedSources } from "../../corpus/sources.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { actorLabels } from "../../governance/people.ts";
import { checkOf } from "./results.ts";
import { passageOf, stands } from "./standing.ts";
import { translationsOf } from "./translations.ts";

/** The places that a claim's own words do not give away. */
const PLACES: Partial<Record<Place, string>> = {
  title: "Title",
  searchTitle: "Title for search engines",
  description: "Description",
  keyword: "Keyword",
  slug: "Slug",
};

function passedAs({ kind, quotes, silent = [], working = [] }: CheckedClaim): string {
  const workings = working.map(({ figure, how, shown }) => `${figure} (${how}): ${shown}`);
  if (kind === "explained") return "As the glossary explains it";
  if (kind === "assessment") return "An assessment, within what the other claims show";
  if (silent.length > 0) return ["The checker found nothing on this in the source", ...workings].join(". ");
  return [quotes.length > 0 ? "Supported" : "States no fact", ...workings].join(". ");
}

/** Each claim beside its quotes, those that failed first, and what the checker misses. `deciding` sets apart the next to overrule. */
export async function claimsPreview(ctx: Context, checkId: string | null, deciding = false): Promise<Block[]> {
  const { claims, omissions } = await checkOf(ctx, checkId);
  const quotes = [...claims.flatMap((claim) => claim.quotes), ...omissions.map(({ quote }) => quote)];
  const [sources, people, translated] = await Promise.all([
    citedSources(ctx, [...new Set(quotes.map(({ source }) => source))]),
    actorLabels(
      ctx,
      claims.flatMap(({ overruledBy }) => overruledBy ?? []),
    ),
    translationsOf(ctx, quotes),
  ]);
  const shown = (quote: Quote) => ({
    ...quote,
    source: sources.find(({ id }) => id === quote.source)?.title ?? quote.source,
    translation: translated.get(passageOf(quote)) ?? null,
  });
  const verdictOn = (claim: CheckedClaim) => {
    const { faults, overruledBy, place } = claim;
    const found = faults.length === 0 ? passedAs(claim) : faults.map(({ message }) => message).join(" ");
    const ruling = overruledBy && `Overruled by ${people.get(overruledBy) ?? overruledBy}`;
    return [place && PLACES[place], ruling, found].filter(Boolean).join(". ");
  };
  const block = (label: string, some: CheckedClaim[]) => ({
    label,
    claims: some.map((claim) => ({
      claim: claim.text,
      passed: claim.faults.length === 0,
      verdict: verdictOn(claim),
      quotes: claim.quotes.map(shown),
    })),
  });

  const next = deciding ? claims.filter((claim) => !stands(claim)).slice(0, 1) : [];
  const { failed = [], passed = [] } = Object.groupBy(
    claims.filter((claim) => !next.includes(claim)),
    ({ faults }) => (faults.length > 0 ? "failed" : "passed"),
  );
  const missing = omissions.map(({ point, quote }) => ({
    claim: point,
    passed: false,
    verdict: "A source says this and the article does not. It could change a reader's conclusion.",
    quotes: [shown(quote)],
  }));
  return [
    block("The claim that you decide", next),
    block(deciding ? "Other claims that failed" : "Claims that failed", failed),
    { label: "What the article leaves out", claims: missing },
    block("Claims that passed", passed),
  ].flatMap((one) => (one.claims.length > 0 ? [{ type: "claims" as const, ...one }] : []));
}
