import type { CheckedClaim, Place, Quote } from "../../../d1/schema/fact-check.ts";
import type { Context } from "../../base/context.ts";
import { cockpitUrl } from "../../base/operation.ts";
import { citedSources } from "../../corpus/sources.ts";
import type { Block, ShownClaim } from "../../governance/approvals/view.ts";
import { displayNames } from "../../governance/display-names.ts";
import { actorLabels } from "../../governance/people.ts";
import { isEntryId } from "../glossary/ids.ts";
import type { CheckResult } from "./check.ts";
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

const SOURCE_ID = /\b[a-z]_[0-9a-f]{8,}\b/g;

/** A check in words for a person. */
export interface ShownCheck {
  claims: (CheckedClaim & { shown: ShownClaim })[];
  omissions: { quote: Quote; shown: ShownClaim }[];
}

function passedAs({ kind, quotes, silent = [], working = [] }: CheckedClaim): string {
  const workings = working.map(({ figure, how, shown }) => `${figure} (${how}): ${shown}`);
  if (kind === "explained") return "As the glossary explains it";
  if (kind === "assessment") return "An assessment, within what the other claims show";
  if (silent.length > 0) return ["The checker found nothing on this in the source", ...workings].join(". ");
  return [quotes.length > 0 ? "Supported" : "States no fact", ...workings].join(". ");
}

/** Each claim with its verdict and its quotes, and what the checker misses. An interview's evidence is that it was confirmed. */
export async function shownCheck(ctx: Context, checkId: string | null, desk?: string): Promise<ShownCheck> {
  const { claims, omissions } = await checkOf(ctx, checkId);
  const quotes = [...claims.flatMap((claim) => claim.quotes), ...omissions.map(({ quote }) => quote)];
  const named = claims.flatMap(({ faults }) => faults.flatMap(({ message }) => message.match(SOURCE_ID) ?? []));
  const rulers = claims.flatMap(({ overruledBy }) => overruledBy ?? []);
  const [sources, people, names, translated] = await Promise.all([
    citedSources(ctx, [...new Set([...quotes.map(({ source }) => source), ...named])]),
    rulers.length > 0 ? actorLabels(ctx, rulers) : undefined,
    rulers.length > 0 ? displayNames(ctx) : undefined,
    translationsOf(ctx, quotes),
  ]);
  const titles = new Map(sources.map(({ id, title }) => [id, title]));
  const shownQuote = (quote: Quote): ShownClaim["quotes"][number] => ({
    ...quote,
    source: titles.get(quote.source) ?? "A source that has been removed",
    translation: translated.get(passageOf(quote)) ?? null,
    link: titles.has(quote.source) && !isEntryId(quote.source) ? `library/${quote.source}` : undefined,
    scan: quote.transcribed && cockpitUrl(ctx, `library/${quote.source}/pages/${quote.page}`),
  });

  function shownClaim(claim: CheckedClaim): ShownClaim {
    const { text, faults, overruledBy, place } = claim;
    const passed = faults.length === 0;
    const isConfirmed = passed && desk === "interviews" && place !== "keyword" && place !== "slug";
    const said = faults.map(({ message }) => message.replace(SOURCE_ID, (id) => `“${titles.get(id) ?? id}”`));
    const found = isConfirmed ? "The person confirmed this wording" : passed ? passedAs(claim) : said.join(" ");
    const ruler = overruledBy && (names?.get(overruledBy)?.name ?? people?.get(overruledBy) ?? "a former editor");
    return {
      claim: text,
      passed,
      standing: passed ? undefined : ruler ? "overruled" : "failed",
      verdict: [place && PLACES[place], ruler && `Overruled by ${ruler}`, found].filter(Boolean).join(". "),
      quotes: isConfirmed ? [] : claim.quotes.map(shownQuote),
    };
  }

  const omitted = { passed: false, standing: "omitted", verdict: "It could change a reader's conclusion." } as const;
  return {
    claims: claims.map((claim) => ({ ...claim, shown: shownClaim(claim) })),
    omissions: omissions.map(({ point, quote }) => ({
      quote,
      shown: { ...omitted, claim: point, quotes: [shownQuote(quote)] },
    })),
  };
}

/** How the check came out, in a sentence made from its verdicts. */
export function checkInWords({ claims, omissions }: ShownCheck): string {
  const {
    passed = [],
    failed = [],
    overruled = [],
  } = Object.groupBy(claims, ({ shown }) => shown.standing ?? "passed");
  const rest = [
    failed.length > 0 && `${failed.length} failed`,
    overruled.length > 0 && `${overruled.length} overruled`,
  ].filter(Boolean);
  const verdicts =
    rest.length === 0
      ? `All ${claims.length} claims passed the fact check.`
      : `${passed.length} of ${claims.length} claims passed the fact check; ${rest.join(", ")}.`;
  const points = omissions.length === 1 ? "1 point is" : `${omissions.length} points are`;
  return omissions.length > 0 ? `${verdicts} ${points} left out.` : verdicts;
}

function claimsBlock(label: string, some: { shown: ShownClaim }[], folded?: true): Block[] {
  if (some.length === 0) return [];
  const claims = some.map(({ shown }) => shown);
  return [{ type: "claims", label: folded ? `${label} (${some.length})` : label, claims, folded }];
}

/**
 * What needs a person's judgement. `deciding` sets apart the next claim to overrule. What they have let pass in the check
 * `judged` is folded away.
 */
export function judgementBlocks(
  { claims, omissions }: ShownCheck,
  { deciding = false, judged }: { deciding?: boolean; judged?: CheckResult } = {},
): Block[] {
  const failed = claims.filter((claim) => !stands(claim));
  const next = deciding ? failed.splice(0, 1) : [];
  const settled = new Set([
    ...(judged?.claims.filter(stands).map(({ key }) => key) ?? []),
    ...(judged?.omissions.map(({ quote }) => passageOf(quote)) ?? []),
  ]);
  const overruled = Object.groupBy(
    claims.filter(({ shown }) => shown.standing === "overruled"),
    ({ key }) => (settled.has(key) ? "before" : "now"),
  );
  const omitted = Object.groupBy(omissions, ({ quote }) => (settled.has(passageOf(quote)) ? "before" : "now"));
  const transcribed = claims.filter(
    ({ key, shown }) => shown.passed && !settled.has(key) && shown.quotes.some(({ scan }) => scan),
  );
  return [
    ...claimsBlock("The claim that you decide", next),
    ...claimsBlock(deciding ? "Other claims that failed" : "Claims that failed", failed),
    ...claimsBlock("Overruled claims", overruled.now ?? []),
    ...claimsBlock("What the article leaves out", omitted.now ?? []),
    ...claimsBlock("Claims that rest on a transcribed page", transcribed),
    ...claimsBlock("Overruled before", overruled.before ?? [], true),
    ...claimsBlock("Left out before", omitted.before ?? [], true),
  ];
}

/** Every claim of a short text beside its quotes, those that need judgement first. */
export async function claimsPreview(ctx: Context, checkId: string | null): Promise<Block[]> {
  const check = await shownCheck(ctx, checkId);
  const passed = check.claims.filter(({ shown }) => shown.passed);
  return [...judgementBlocks(check), ...claimsBlock("Claims that passed", passed)];
}
