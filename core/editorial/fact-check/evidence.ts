import type { CheckedClaim, Quote } from "../../../d1/schema/fact-check.ts";
import type { Credit } from "../../governance/display-names.ts";
import type { FrontMatter } from "../format/front-matter.ts";
import type { ShownQuote, Statement } from "../format/statements.ts";
import { phraseFindings } from "../guards/phrases.ts";
import { passageOf } from "./standing.ts";

interface Beside {
  /** Checked translations, by the passage. */
  translations: Map<string, string>;
  /** Display names, by actor. */
  names: Map<string, Credit>;
  forbidden: string[];
}

/** What a reader sees of the check. A quote with a forbidden phrase still counts as evidence, but stays off the site. */
export function evidenceOf(
  { sources }: FrontMatter,
  claims: CheckedClaim[],
  { translations, names, forbidden }: Beside,
): { evidence: Statement[]; withheld: number } {
  const isAllowed = (description = "") =>
    forbidden.length === 0 || phraseFindings({ meta: { description }, body: "" }, forbidden).length === 0;
  const numbers = new Map(sources.flatMap(({ id, n, term }) => (term ? [] : [[id, n]])));
  const shown = claims.filter(({ markers, overruledBy }) => markers.length > 0 || overruledBy);
  const withheld = new Set(shown.flatMap(({ quotes }) => quotes).filter((quote) => !isAllowed(passageOf(quote))));

  function shownQuote(quote: Quote, cut: string): ShownQuote[] {
    const n = numbers.get(quote.source);
    if (n === undefined || withheld.has(quote)) return [];
    const translation = translations.get(passageOf(quote));
    return [
      {
        n,
        before: quote.before ? cut + quote.before : undefined,
        text: quote.quote,
        after: quote.after ? quote.after + cut : undefined,
        page: quote.page ?? undefined,
        language: quote.language || undefined,
        translation: translation && isAllowed(translation) ? translation : undefined,
        record: quote.record,
        transcribed: quote.transcribed,
      },
    ];
  }

  const evidence = shown.map(({ kind, markers, quotes, working, silent, place = "body", text, overruledBy }) => ({
    markers,
    // A check of format 2 kept so many characters around a quote, and not its sentences.
    quotes: quotes.flatMap((quote) => shownQuote(quote, kind ? "" : "…")),
    working: working?.length ? working : undefined,
    silent: silent?.length ? silent.flatMap((id) => numbers.get(id) ?? []) : undefined,
    overruled: overruledBy ? { place, text, by: names.get(overruledBy)?.name } : undefined,
  }));
  return { evidence, withheld: withheld.size };
}
