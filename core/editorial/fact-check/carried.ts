import type { Answer, CheckedClaim, Omission, Quote } from "../../../d1/schema/editorial.ts";
import type { Claim } from "./claims.ts";

// After the writer's correction or update a changed claim mostly rests on passages that the checker has already picked from the whole
// source. It is held against those first, in the closing question, so that the source need not be sent again.

/** The check that led to the correction. */
export interface Earlier {
  claims: CheckedClaim[];
  omissions: Omission[];
}

/** A shorter source costs little more than its passages. */
export const LONG_SOURCE = 8000;
/** Of a claim's words, how many it must share with what it is taken to mend. */
const SHARED_WORDS = 0.5;

interface Lead {
  text: string;
  quotes: Quote[];
  /** What the checker had said of it. */
  reason: string;
  isOmission?: true;
}

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

function leadsTo(source: string, { claims, omissions }: Earlier): Lead[] {
  const ofClaims = claims
    .filter(({ markers }) => markers.length > 0)
    .map(({ text, quotes, faults }): Lead => {
      const reason = faults.length > 0 ? `"${text}" had failed. ${faults.map(({ message }) => message).join(" ")}` : "";
      return { text, reason, quotes: quotes.filter((quote) => quote.source === source) };
    });
  const ofOmissions = omissions
    .filter(({ quote }) => quote.source === source)
    .map(({ point, quote }): Lead => {
      return {
        text: `${point} ${quote.quote}`,
        quotes: [quote],
        reason: `This was missing: ${point}`,
        isOmission: true,
      };
    });
  return [...ofClaims.filter(({ quotes }) => quotes.length > 0), ...ofOmissions];
}

function closest(claim: Claim, leads: Lead[]): Lead | undefined {
  const words = wordsOf(claim.text);
  const shares = leads.map(({ text }) => words.intersection(wordsOf(text)).size / words.size);
  const best = Math.max(SHARED_WORDS, ...shares);
  return leads[shares.indexOf(best)];
}

/**
 * For each `open` claim, the passages of this source that the earlier check found for it. Undefined if the source has to be
 * read again: a claim is new, an omission is still open, or something was taken out, which may now be missing.
 */
export function carriedAnswers(source: string, open: Claim[], all: Claim[], earlier: Earlier): Answer[] | undefined {
  const leads = leadsTo(source, earlier);
  const found = open.flatMap((claim) => closest(claim, leads) ?? []);
  const citing = all.filter(({ sources }) => sources.includes(source));
  const isKept = (lead: Lead) =>
    found.includes(lead) || (!lead.isOmission && citing.some(({ text }) => text === lead.text));
  if (found.length < open.length || !leads.every(isKept)) return undefined;
  return found.map(({ quotes, reason }) => ({ verdict: "partly", reason, quotes, notFound: [], carried: true }));
}
