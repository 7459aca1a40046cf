import type { Place, StatementKind } from "../../../d1/schema/fact-check.ts";
import { idOf } from "../../base/ids.ts";
import { oneLine } from "../../base/one-line.ts";
import { type Claim as Piece, splitClaims } from "../claims/split.ts";
import type { Article } from "../format/article-file.ts";
import type { Certainty } from "../format/assessment.ts";
import { isEntryId } from "../glossary/ids.ts";

export interface Claim {
  /** The same for as long as the claim says the same, refers to the same and cites the same. */
  key: string;
  kind: StatementKind;
  place?: Place;
  text: string;
  context: string;
  language: string;
  /** The ids of the sources and glossary entries that it cites. */
  sources: string[];
  markers: number[];
  /** That of the assessment in which it stands. */
  certainty?: Certainty;
  /** It is to become a glossary entry, so it may only define. */
  defines?: true;
}

/** Words that go out with an article and are no part of its text. */
export interface Beside {
  place: "keyword" | "slug" | "alt";
  text: string;
}

export const isBeside = ({ place }: { place?: Place }): boolean =>
  place === "keyword" || place === "slug" || place === "alt";

export function besideClaim({ place, text }: Beside, language: string): Claim {
  const key = idOf("k", language, place, text);
  return { key, kind: "label", place, text: oneLine(text), context: "", language, sources: [], markers: [] };
}

function kindOf({ place, isTableHead, certainty }: Piece, sources: string[]): StatementKind {
  if (sources.length > 0) return sources.every(isEntryId) ? "explained" : "cited";
  if (certainty) return "assessment";
  return place === "body" || (place === "table" && !isTableHead) ? "uncited" : "label";
}

/** All that an article says, in pieces that each get a verdict. Its keyword and slug come last. */
export function claimsOf(article: Article): Claim[] {
  const { slug, keyword, language, updated } = article.meta;
  const ids = new Map(article.meta.sources.map(({ n, id }) => [n, id]));
  const inText = splitClaims(article).map((piece): Claim => {
    const { place, text, context, cites, markers, certainty } = piece;
    const sources = cites.map((cited) => ids.get(cited) ?? `${cited}`).sort();
    const kind = kindOf(piece, sources);
    const key = idOf("k", language, kind, place, certainty ?? "", text, context, ...sources);
    return { key, kind, place, text, context, language, sources, markers, certainty };
  });
  // Once an article has been live, its address is public and no edit changes it.
  const beside: Beside[] = [
    { place: "keyword", text: keyword },
    ...(updated ? [] : [{ place: "slug", text: slug } as const]),
  ];
  return [...inText, ...beside.map((one) => besideClaim(one, language))];
}
