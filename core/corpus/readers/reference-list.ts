import { isNotice } from "./notices.ts";

export const REFERENCES_HEADING =
  /^(#{1,6} )?(\d+\.? )?((selected |cited )?references?( and notes| list| cited)?|notes and references|bibliogra\w+|(works|literature|sources) cited|cited (works|literature)|literature|sources|further reading|(weiterführende )?literatur(verzeichnis|angaben)?|quellen(verzeichnis|angaben)?|einzelnachweise|referenzen|références|referencias):?$/i;

const NUMBER = String.raw`(?:[-*↑^] ?|\[?\d{1,3}[\].)]? ?)?`;
const SURNAME = String.raw`(?:(?:van|von|de|der|den) ){0,2}\p{Lu}[\p{L}'’-]{1,30}`;
/** "Muster B, ", "Muster, B." or "Muster BC. " at the start. */
const OPENS_WITH_AUTHOR = new RegExp(
  String.raw`^${NUMBER}${SURNAME}(?:, (?:\p{Lu}\.[ -]?){1,3}| \p{Lu}{1,3}(?:[,.:]| \(| et al))`,
  "u",
);
const YEAR = /(?<!\d)(1[89]|20)\d\d(?!\d)/;
const LOCATOR =
  /\bdoi\b|https?:\/\/|\bet al\b|\(\d{4}[a-z]?\)|\d{4} ?; ?\d|\d ?: ?e?\d+|\bpp?\. ?\d|\bS\. ?\d|\bISBN\b/i;
/** These also head a review of the literature, or an account of where the data came from. */
const AMBIGUOUS_HEADING = /(^|\s)(literature?|sources|quellen):?$/i;
const NUMBERED = /^([-*↑^] |\[\d{1,3}\]|\d{1,3}\.? )/;
const AFTER_LIST = /^(#{1,6} |(methods|appendix|anhang|supplement\w*|acknowledge?ments?|table|tabelle|figure)\b)/i;
/** A list is interrupted by this many paragraphs at most: a running head, or the rest of a broken entry. */
const LONGEST_BREAK = 4;
const FRAGMENT_LENGTH = 200;

/** Whether a paragraph is a reference even without a heading above it. */
export function isReference(paragraph: string): boolean {
  return OPENS_WITH_AUTHOR.test(paragraph) && YEAR.test(paragraph);
}

function isEntry(paragraph: string): boolean {
  if (isNotice(paragraph)) return false;
  if (OPENS_WITH_AUTHOR.test(paragraph)) return true;
  const isNumbered = NUMBERED.test(paragraph);
  if (isNumbered && YEAR.test(paragraph)) return true;
  // Prose cites too, but it has long runs of plain words between the capitals and the punctuation.
  return LOCATOR.test(paragraph) && (isNumbered || paragraph.length < 400 || !/(?: \p{Ll}+){14}/u.test(paragraph));
}

/** The last paragraph of the list that starts at `start`, or `start - 1` if none does. */
function endOfList(paragraphs: string[], start: number): number {
  let end = start - 1;
  for (let n = start; n < paragraphs.length && n - end <= LONGEST_BREAK + 1; n++) {
    const paragraph = paragraphs[n] ?? "";
    if (isEntry(paragraph)) end = n;
    else if (paragraph.length > FRAGMENT_LENGTH || isNotice(paragraph) || AFTER_LIST.test(paragraph)) break;
  }
  return end;
}

function opensList(heading: string, next: string): boolean {
  if (!REFERENCES_HEADING.test(heading)) return false;
  return !AMBIGUOUS_HEADING.test(heading) || NUMBERED.test(next) || OPENS_WITH_AUTHOR.test(next);
}

/** Pages without their reference lists: the title of another paper says nothing of this one. What follows a list stays. */
export function withoutReferences(pages: string[]): string[] {
  const all = pages.flatMap((page, number) => page.split("\n\n").map((text) => ({ text, number })));
  const texts = all.map(({ text }) => text.trim());
  const kept = pages.map((): string[] => []);
  for (let n = 0; n < all.length; n++) {
    const [firstLine = "", secondLine] = (texts[n] ?? "").split("\n", 2);
    if (opensList(firstLine.trim(), secondLine ?? texts[n + 1] ?? "")) {
      const end = endOfList(texts, n + 1);
      if (secondLine ? isEntry(secondLine) : end > n) {
        n = end;
        continue;
      }
    }
    const { text = "", number = 0 } = all[n] ?? {};
    kept[number]?.push(text);
  }
  return kept.map((paragraphs) => paragraphs.join("\n\n").trim());
}
