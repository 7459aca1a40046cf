import type { CheckedClaim, Quote } from "../../../d1/schema/fact-check.ts";
import type { Stated } from "../claims/numbers.ts";
import { isEntryId } from "../glossary/ids.ts";
import { type Answers, CLOSING } from "./answers.ts";
import { type Claim, isBeside } from "./claims.ts";
import { figuresPassed } from "./figures.ts";
import { judge } from "./judge.ts";
import type { Evidence, Held } from "./questions.ts";

export const quoteId = ({ source, quote }: Quote): string => `${source} ${quote}`;

/** The quotes of these claims, each once, for the closing question. */
export function evidenceIn(claims: CheckedClaim[]): Evidence {
  const held = new Map<string, Held>();
  for (const { text, quotes } of claims) {
    for (const found of quotes) {
      const one = held.get(quoteId(found)) ?? { found, claims: [] };
      one.claims.push(text);
      held.set(quoteId(found), one);
    }
  }
  return { held: [...held.values()], silences: claims.filter(({ silent }) => silent).map(({ text }) => text) };
}

/** How many sources a claim cites, and how many all of them do. A glossary entry is no study. */
export function countsOf(claim: Claim, all: Set<string>): number[] {
  if (claim.kind === "uncited" || claim.kind === "explained") return [];
  return [claim.sources, [...all]].map((sources) => sources.filter((id) => !isEntryId(id)).length);
}

/** Decides every claim: first those that cite, then those that rest on them, then the words beside the article. */
export function decideAll(claims: Claim[], answersOn: (claim: Claim) => Answers): CheckedClaim[] {
  const sources = new Set(claims.flatMap((claim) => claim.sources));
  const language = claims[0]?.language ?? "en";
  const decided = new Map<Claim, CheckedClaim>();
  const decide = (some: Claim[], passedFor: (claim: Claim) => Stated | undefined) => {
    for (const claim of some)
      decided.set(
        claim,
        judge(claim, answersOn(claim), { passed: passedFor(claim), counts: countsOf(claim, sources) }),
      );
  };
  const {
    citing = [],
    resting = [],
    beside = [],
  } = Object.groupBy(claims, (claim) => (claim.sources.length > 0 ? "citing" : isBeside(claim) ? "beside" : "resting"));
  decide(citing, () => undefined);

  const cited = [...decided.values()];
  const allCited = resting.some(({ kind }) => kind === "assessment") ? figuresPassed(cited, language) : undefined;
  decide(resting, (claim) => {
    if (claim.kind !== "label") return claim.kind === "assessment" ? allCited : undefined;
    const named = new Set(answersOn(claim).get(CLOSING)?.quotes.map(quoteId));
    return figuresPassed(
      cited.filter(({ quotes }) => quotes.some((quote) => named.has(quoteId(quote)))),
      language,
    );
  });

  const inText = beside.length > 0 ? figuresPassed([...decided.values()], language) : undefined;
  decide(beside, () => inText);
  return claims.flatMap((claim) => decided.get(claim) ?? []);
}
