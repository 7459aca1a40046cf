import { yearIn } from "./dates.ts";
import { doisIn } from "./doi.ts";
import { isReference, REFERENCES_HEADING } from "./reference-list.ts";

const LOOKS_CITED =
  /^\[?\d{1,3}[\].]? ?\p{Lu}|\bet al\b|[.,] \(\d{4}[a-z]?\)|\b(see|cf|vgl|siehe|comment on|original article|available (at|from|in))\b/iu;
const CITES_ITSELF = /\b(cite this|citation:|how to cite|zitierung|zitiervorschlag)/i;
const PLACEHOLDER_TITLE =
  /^(untitled|unbenannt|microsoft word|document\d*$|title$|doi:)|\.(docx?|pdf|indd|dvi|tex|qx[dp]|rtf|odt)\b/i;
const YEAR_OF_PUBLICATION = /(?:\bpublished(?: online)?|veröffentlicht|©|\bcopyright)[^\n]{0,40}/gi;
const FRONT_PAGES = 2;

const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The declared title if the first pages show it; else the largest type on the first page. */
export function titleOf(declared: string, pageTexts: string[], firstPage: { text: string; size: number }[]): string {
  const usable = PLACEHOLDER_TITLE.test(declared) ? "" : declared;
  const front = lettersOf(pageTexts.slice(0, FRONT_PAGES).join(""));
  if (usable.includes(" ") && front.includes(lettersOf(usable))) return usable;

  const worded = firstPage.filter(({ text }) => /\p{L}{3}/u.test(text) && !/^(www\.|https?:|arxiv:)/i.test(text));
  const [largest] = worded
    .toSorted((a, b) => Math.round(b.size) - Math.round(a.size))
    .filter(({ text }) => text.includes(" "));
  return largest && largest.text.length <= 400 ? largest.text : usable;
}

/** The DOI that a paper prints as its own: on its first pages, and neither in its reference list nor in a citation of another. */
export function printedDoi(pageTexts: string[], title: string): string | null {
  const [, second = [], ...later] = pageTexts.map(doisIn);
  const inRunningHead = second.find((doi) => later.length > 1 && later.every((dois) => dois.includes(doi)));
  if (inRunningHead) return inRunningHead;

  const paragraphs = pageTexts.slice(0, FRONT_PAGES).flatMap((text) => text.split("\n\n"));
  const start = paragraphs.findIndex((text) => lettersOf(text) === lettersOf(title));
  const heading = paragraphs.findIndex((text, n) => n > start && REFERENCES_HEADING.test(text));
  const front = heading < 0 ? paragraphs : paragraphs.slice(0, heading);
  const isRunningHead = (text: string) =>
    later.length > 0 && pageTexts.slice(1, 3).every((page) => page.includes(text.slice(0, 40)));
  // Journals start a letter where the one before it ends, and a reference's DOI may stand on a line of its own.
  const followsAnother = front
    .slice(0, Math.max(0, start))
    .some((text) => REFERENCES_HEADING.test(text) || (isReference(text) && !speaksOfItself(text, title)));
  const isOwn = (text: string, n: number) => {
    if (followsAnother && n < start) return false;
    const before = front[n - 1] ?? "";
    return (
      speaksOfItself(text, title) && (!isReference(before) || speaksOfItself(before, title) || namesTitle(text, title))
    );
  };
  return front.filter((text, n) => isOwn(text, n) || isRunningHead(text)).flatMap(doisIn)[0] ?? null;
}

function namesTitle(paragraph: string, title: string): boolean {
  return title.length > 20 && lettersOf(paragraph).includes(lettersOf(title));
}

function speaksOfItself(paragraph: string, title: string): boolean {
  const citesAnother = LOOKS_CITED.test(paragraph) || isReference(paragraph);
  return namesTitle(paragraph, title) || CITES_ITSELF.test(paragraph) || !citesAnother;
}

/** The year in a line such as "Published online: 24 May 2021" or "© 2021". */
export function printedYear(pageTexts: string[]): number | null {
  const notices = pageTexts.slice(0, FRONT_PAGES).join("\n").match(YEAR_OF_PUBLICATION) ?? [];
  return (
    notices
      .filter((notice) => !/^published in\b/i.test(notice))
      .map(yearIn)
      .find(Boolean) ?? null
  );
}
