import type { Answer, CheckedClaim, Omission, Quote } from "../../../d1/schema/fact-check.ts";
import { MAX_OMISSIONS } from "./answers.ts";
import type { Claim } from "./claims.ts";

// A few sentences of a paper can bear out what the rest of it denies. So a corrected claim is spared a second reading of its source
// only if it says the same as a wording that the checker accepted, or proposed, while it had the whole source before it.

/** The check that led to the correction. */
export interface Earlier {
  claims: CheckedClaim[];
  omissions: Omission[];
  /** The claims as they were asked about, with their contexts. */
  asked: Claim[];
}

/** A shorter source costs little more than its passages. */
export const LONG_SOURCE = 8000;
/** Of a claim's words, how many it must share with a wording to be compared with it. */
const SHARED_WORDS = 0.5;

/** Something that the article said about a source, or was to add. */
interface Point {
  /** Of the claim. An omission has none. */
  key?: string;
  /** What the whole source bears out, if the checker has said so. */
  accepted?: string;
  context?: string;
  sources?: string[];
  quotes: Quote[];
}

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

function pointsOn(source: string, { claims, omissions, asked }: Earlier): Point[] {
  const byKey = new Map(asked.map((claim) => [claim.key, claim]));
  const said = claims.flatMap(({ key, text, faults, instead, quotes }): Point[] => {
    const claim = byKey.get(key);
    const own = quotes.filter((quote) => quote.source === source);
    const accepted = claim && (faults.length > 0 ? instead : text);
    return own.length > 0 ? [{ key, accepted, context: claim?.context, sources: claim?.sources, quotes: own }] : [];
  });
  const omitted = omissions.filter(({ quote }) => quote.source === source);
  return [...said, ...omitted.map(({ point, quote }) => ({ accepted: point, sources: [source], quotes: [quote] }))];
}

function closest(claim: Claim, points: Point[]): Point | undefined {
  const words = wordsOf(claim.text);
  const shares = points.map(({ accepted = "", sources }) =>
    sources?.join() === claim.sources.join() ? words.intersection(wordsOf(accepted)).size / words.size : 0,
  );
  return points[shares.indexOf(Math.max(SHARED_WORDS, ...shares))];
}

/**
 * For each `open` claim, the accepted wording that it is to be compared with, and that wording's quotes. Undefined if the source
 * has to be read again: a claim is new, an omission is open or may have gone unnamed, or something was taken out.
 */
export function carriedAnswers(source: string, open: Claim[], all: Claim[], earlier: Earlier): Answer[] | undefined {
  if (earlier.omissions.filter(({ quote }) => quote.source === source).length >= MAX_OMISSIONS) return undefined;
  const unchanged = new Set(all.map(({ key }) => key));
  const changed = pointsOn(source, earlier).filter(({ key = "" }) => !unchanged.has(key));
  const found = open.flatMap((claim) => closest(claim, changed) ?? []);
  if ([found.length, new Set(found).size, changed.length].some((count) => count !== open.length)) return undefined;
  return found.map(({ accepted = "", context, quotes }) => ({
    verdict: "partly",
    reason: "",
    quotes,
    notFound: [],
    carried: { claim: accepted, context },
  }));
}
