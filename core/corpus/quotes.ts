/** A passage in the source's own wording, on one line. `before + quote + after` reads as the source does. */
export interface LocatedQuote {
  /** Where the quote starts, counting from 1. */
  page: number;
  before: string;
  quote: string;
  after: string;
}

/** A text without its typography, and for each remaining character the offset that it came from. */
interface Folded {
  plain: string;
  origins: Uint32Array;
}

type Source = Folded & { pages: string[]; text: string };

const CONTEXT = 120;
const DASH = String.raw`[\p{Pd}−]`;
const GAP = String.raw`[\s\p{Cf}]`;
const TRAILING_DASH = new RegExp(`${GAP}{0,9}${DASH}{1,9}$`, "u");
// The lookaheads keep it linear: a soft hyphen is a gap too, and two runs that could both take it would try every split.
const TYPOGRAPHY = new RegExp(
  [
    String.raw`(?<joint>(?<=[\p{L}\p{M}])(?:${GAP}*${DASH}+|(?=\p{Cf}*\u00ad))${GAP}*(?=\p{L}))`,
    String.raw`(?<space>(?<=[\p{L}\p{M}])(?=\p{Cf}*\s)${GAP}+(?=\p{L})|(?<=\p{N}[.,]?)(?=\p{Cf}*\s)${GAP}+(?=[.,]?\p{N}))`,
    `(?<gap>${GAP}+)`,
    `(?<dash>${DASH}+)`,
    String.raw`(?<mark>["'\x60´‘-‟«»‹›′″]+)`,
    String.raw`\p{L}\p{M}+|[ﬀ-ﬆĳĲ…µ\u2126\u212b]`,
  ].join("|"),
  "gu",
);

// Scripts that are written without spaces have no word edge to respect.
const WORD = String.raw`(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{Nd}¼-¾⅐-⅞\ufffd])`;
/** What holds a word or a number together: a left part, the joint and a right part. */
const BONDS = [
  // Extracted text runs a label into its caption, as in "Table 2Outcomes".
  [WORD, String.raw`(?!(?<=\d)\p{Lu}\p{L}{2})\p{Cf}{0,9}`, WORD],
  [String.raw`\p{L}`, String.raw`[-‐‑\u00ad](?:[ \t\r]{0,9}\n\s{0,9})?`, String.raw`\p{L}`],
  [String.raw`\p{L}`, "['’]", String.raw`\p{L}`],
  [String.raw`\d`, "[.,·'’:/^]", String.raw`\d`],
  [String.raw`\d`, "", "[⁰¹²³⁴-⁹⁻]"],
  [String.raw`(?<![\d.,])\d{1,3}`, String.raw`[ \u00a0\u2009\u202f]`, String.raw`\d{3}(?!\d)`],
  [String.raw`(?:^|[\s(\[=<>])[-−–.]`, "", String.raw`\d`],
].map(([left, joint, right]) => new RegExp(`(?<=${left})${joint}(?=${right})`, "uy"));
const LONGEST_JOINT = 20;
// A quote may start inside a word only where the lost letters cannot turn its meaning, as those of "insignificant" or "female" do.
const LEADING_WORD = /^(?:the|that|this|there|these|those|they|their|which|and|der|die|das|dass|und)$/i;
/** The head of a table, where it has run into a capital in the first cell. */
const RUN_IN_HEAD = /(?:\p{Ll}{5}|± ?S[DE]M?)$/u;

/** A figure beside a glyph that the reader could not read, which may be a sign, a digit or a unit. */
const DOUBTFUL_FIGURE = /\ufffd[^\S\n]?[.,]?\d[\d.,]{0,30}|(?:[\d.,]{0,30}\d)[^\S\n]?(?=\ufffd)/g;

const sources = new WeakMap<string[], Source>();

/**
 * Finds a quote word for word, forgiving only typography. What it gives never starts or ends inside a word or a number, and holds
 * no figure that stands beside an unreadable glyph. The source is prepared once for all the calls that pass the same array.
 */
export function locateQuote(pages: string[], quote: string): LocatedQuote | undefined {
  const span = spanOfQuote(pages, quote);
  if (!span) return undefined;
  const { text, page, start, end } = span;
  return {
    page,
    before: runningText(text.slice(Math.max(0, start - CONTEXT), start)).replace(start > CONTEXT ? /^\S* / : /^ /, ""),
    quote: runningText(text.slice(start, end)),
    after: runningText(text.slice(end, end + CONTEXT)).replace(end + CONTEXT < text.length ? / \S*$/ : / $/, ""),
  };
}

/** Where a quote stands in the text of all pages. */
export function spanOfQuote(
  pages: string[],
  quote: string,
): { text: string; page: number; start: number; end: number } | undefined {
  if (!/[\p{L}\p{N}]/u.test(quote)) return;
  const wanted = fold(quote).plain;
  const { text, plain, origins } = sourceOf(pages);
  for (let at = plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + 1)) {
    const cut = origins[at] ?? 0;
    const reach = text.slice(cut, origins[at + wanted.length]).trimEnd();
    // A dash between two words is folded away, so it still hangs on a quote that ends before it.
    const passage = wanted.endsWith("-") ? reach : reach.replace(TRAILING_DASH, "");
    const end = cut + passage.length;
    const start = cutsWord(text, cut) ? harmlessStart(text, cut, passage) : cut;
    if (start === undefined || cutsWord(text, end) || fold(passage).plain !== wanted) continue;
    if (holdsDoubtfulFigure(text, start, end)) continue;
    return { text, page: pageAt(pages, start), start, end };
  }
}

function holdsDoubtfulFigure(text: string, start: number, end: number): boolean {
  const from = Math.max(0, start - 3);
  const near = text.slice(from, end + 2);
  return (
    near.includes("\ufffd") &&
    near
      .matchAll(DOUBTFUL_FIGURE)
      .some(({ 0: figure, index }) => from + index < end && from + index + figure.trimEnd().length > start)
  );
}

function sourceOf(pages: string[]): Source {
  const known = sources.get(pages);
  if (known?.pages.length === pages.length && known.pages.every((page, index) => page === pages[index])) return known;
  const text = pages.join("\n");
  const source = { pages: [...pages], text, ...fold(text) };
  sources.set(pages, source);
  return source;
}

function fold(text: string): Folded {
  // A ligature grows to as many as three letters.
  const origins = new Uint32Array(text.length + 2 * (text.match(/[ﬀ-ﬆĳĲ…\p{M}]/gu)?.length ?? 0) + 1);
  const parts: string[] = [];
  let [read, written] = [0, 0];
  const keepUpTo = (end: number) => {
    parts.push(text.slice(read, end));
    while (read < end) origins[written++] = read++;
  };
  for (const match of text.matchAll(TYPOGRAPHY)) {
    const plain = plainForm(match);
    if (plain === match[0]) continue;
    keepUpTo(match.index);
    parts.push(plain);
    origins.fill(read, written, written + plain.length);
    written += plain.length;
    read += match[0].length;
  }
  keepUpTo(text.length);
  origins[written] = text.length;
  return { plain: parts.join(""), origins };
}

function plainForm({ 0: written, groups = {} }: RegExpExecArray): string {
  if (groups.joint || groups.gap) return "";
  if (groups.space) return " ";
  if (groups.dash) return "-";
  return groups.mark ? "'" : written.normalize("NFKC");
}

function cutsWord(text: string, cut: number): boolean {
  for (let start = cut; start >= Math.max(0, cut - LONGEST_JOINT); start--) {
    for (const bond of BONDS) {
      bond.lastIndex = start;
      if (bond.test(text) && bond.lastIndex >= cut) return true;
    }
  }
  return false;
}

/** The start of the word in which a passage begins, if nothing that matters is lost with its first letters. */
function harmlessStart(text: string, cut: number, passage: string): number | undefined {
  const before = text.slice(Math.max(0, cut - CONTEXT), cut);
  const [lost = ""] = /[\p{L}-]+$/u.exec(before) ?? [];
  const [rest = ""] = /^\p{L}+(?=[\s\d])/u.exec(passage) ?? [];
  const harmless = LEADING_WORD.test(lost + rest) || (RUN_IN_HEAD.test(before) && /^\p{Lu}/u.test(rest));
  return rest && harmless && !cutsWord(text, cut - lost.length) ? cut - lost.length : undefined;
}

export function pageAt(pages: string[], offset: number): number {
  let end = 0;
  const index = pages.findIndex((page) => {
    end += page.length + 1;
    return offset < end;
  });
  return index + 1;
}

/** On one line, with the words that line ends had broken joined again. */
export function runningText(text: string): string {
  return text
    .replace(/\u00ad\s*/g, "")
    .replace(/(?<=\p{L}[-‐])[ \t\r]*\n\s*/gu, "")
    .replace(/\s+/g, " ")
    .toWellFormed();
}
