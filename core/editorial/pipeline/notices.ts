import { type Claim, splitClaims } from "../claims/split.ts";
import type { Article } from "../format/article-file.ts";
import { articleWords } from "../format/article-words.ts";
import type { FrontMatter, Reference } from "../format/front-matter.ts";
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

/** A source as a paper would name it. Several titles in a row cannot be read. */
function shortName({ title, authors = [], year }: Reference, words: ReturnType<typeof articleWords>): string {
  const [first] = authors[0]?.split(",") ?? [];
  const name = first ? first + (authors.length > 1 ? " et al." : "") : words.titled(title);
  return year ? `${name} (${year})` : name;
}

/** What readers are told of an update; undefined if the new wording adds none of the sources that called for it. */
export function updateNote(
  earlier: Article,
  next: Article,
  newSources: string[],
  notice: string | null,
): string | undefined {
  const words = articleWords(next.meta.language);
  const added = next.meta.sources.filter(
    ({ id }) => newSources.includes(id) && !earlier.meta.sources.some((old) => old.id === id),
  );
  if (added.length === 0) return undefined;
  const certaintiesOf = ({ body }: Article) => nodesOf(parseBody(body), "assessment").map(({ certainty }) => certainty);
  const [[was, ...othersBefore], [now, ...others]] = [certaintiesOf(earlier), certaintiesOf(next)];
  const isRegraded = was && now && was !== now && othersBefore.length + others.length === 0;
  return [
    notice,
    words.newEvidence(added.map((source) => shortName(source, words)).join(", ")),
    takesBack(earlier, next) && words.statementsChanged,
    isRegraded && words.regraded(words.grades[was], words.grades[now]),
  ]
    .filter(Boolean)
    .join(" ");
}

/** The notices so far, and a new one if this is an update, the editor gave one, or the wording takes something back. */
export function correctionsOf(
  earlier: Article,
  next: Article,
  notice: string | null,
  now: Date,
  newSources: string[] = [],
): FrontMatter["corrections"] {
  const { corrections } = earlier.meta;
  const text = updateNote(earlier, next, newSources, notice);
  if (text) return [...(corrections ?? []), { date: now.toISOString(), text, update: true }];
  if (!notice && !takesBack(earlier, next)) return corrections;
  return [...(corrections ?? []), { date: now.toISOString(), text: notice ?? undefined }];
}
