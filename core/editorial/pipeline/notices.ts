import { type Claim, splitClaims } from "../claims/split.ts";
import type { Article } from "../format/article-file.ts";
import type { FrontMatter } from "../format/front-matter.ts";
import { overruledIn } from "../format/overruled.ts";
import { nodesOf, parseBody, wordingOf } from "../format/syntax-tree.ts";
import { numbersAsWritten } from "../guards/polish-version.ts";

/** No reader takes these for statements. */
const UNREAD: string[] = ["slug", "keyword"];

function verdictsOf({ body }: Article): string[] {
  return nodesOf(parseBody(body), "assessment").map(
    (node) => `${node.certainty} ${wordingOf(node).replace(/\s+/g, " ")}`,
  );
}

/** Whether readers were told something that the new wording no longer says: a cited or overruled statement, a figure or a verdict. */
export function takesBack(earlier: Article, next: Article): boolean {
  const claimsIn = (article: Article) => splitClaims(article).filter(({ place }) => !UNREAD.includes(place));
  const figuresOf = ({ text }: Claim) => numbersAsWritten(text, { languages: [earlier.meta.language] }).join(" ");
  const claims = claimsIn(next);
  const kept = new Set(claims.map(({ text }) => text));
  const keptFigures = new Set(claims.map((claim) => `${claim.place} ${figuresOf(claim)}`));
  const overruled = new Set(overruledIn(earlier.meta).map((statement) => statement.overruled?.text));
  const losesFigure = (claim: Claim) =>
    figuresOf(claim) !== "" && !keptFigures.has(`${claim.place} ${figuresOf(claim)}`);
  const verdicts = verdictsOf(next);
  return (
    claimsIn(earlier)
      .filter(({ text }) => !kept.has(text))
      .some((claim) => claim.cites.length > 0 || overruled.has(claim.text) || losesFigure(claim)) ||
    verdictsOf(earlier).some((verdict) => !verdicts.includes(verdict))
  );
}

/** The notices so far, and a new one if the editor gave one or the wording takes something back. */
export function correctionsOf(
  earlier: Article,
  next: Article,
  notice: string | null,
  now: Date,
): FrontMatter["corrections"] {
  const { corrections } = earlier.meta;
  if (!notice && !takesBack(earlier, next)) return corrections;
  return [...(corrections ?? []), { date: now.toISOString(), text: notice ?? undefined }];
}
