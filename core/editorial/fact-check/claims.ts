import { idOf } from "../../base/ids.ts";
import { splitClaims } from "../claims/split.ts";
import type { Article } from "../format/article-file.ts";

export interface Claim {
  /** The same for as long as the claim says the same and cites the same. */
  key: string;
  /** A `label` is a title, description, heading or table head. It cannot cite, so it rests on the evidence for the text. */
  kind: "cited" | "label" | "uncited";
  text: string;
  context: string;
  language: string;
  /** The ids of the sources that it cites. */
  sources: string[];
  markers: number[];
}

/** All that an article says, in pieces that each get a verdict. */
export function claimsOf(article: Article): Claim[] {
  const { slug, language } = article.meta;
  const pieces = splitClaims(article);
  return pieces.map(({ place, text, context, cites, markers }, n) => {
    const sources = cites.map((cited) => article.meta.sources.find(({ n }) => n === cited)?.id ?? `${cited}`).sort();
    const isTableHead = pieces[n + 1]?.place === "table" && pieces[n + 1]?.context === text;
    const isLabel = place === "table" ? isTableHead : place !== "body";
    const kind = sources.length > 0 ? "cited" : isLabel ? "label" : "uncited";
    // A row's figures mean what the head above them says.
    const head = place === "table" && !isTableHead ? context : "";
    return {
      key: idOf("k", slug, language, kind, text, head, ...sources),
      kind,
      text,
      context,
      language,
      sources,
      markers,
    };
  });
}
