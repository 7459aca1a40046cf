import type { Root } from "mdast";
import { dateMentions } from "../claims/dates.ts";
import type { Mention } from "../claims/mention.ts";
import { wordMentions } from "../claims/number-words.ts";
import { type ArticleParts, articleParts } from "../format/article-file.ts";
import { parseBody } from "../format/syntax-tree.ts";

/** An article before or after polishing. */
export type Version = ArticleParts & { tree: Root; languages: string[] };

const FIGURE = /(?:[<>≤≥±] ?)?(?:(?<![\p{L}\p{N}%])[-−.])?\p{N}+(?:[.,'’:/\u202f]\p{N}+)*(?:\s?[%‰])?/gu;

/** Reads an article file, or a bare body, whose words may then be English or German. */
export function versionOf(text: string): Version {
  const parts = articleParts(text);
  const { language } = parts.fields;
  return { ...parts, tree: parseBody(parts.body), languages: typeof language === "string" ? [language] : ["en", "de"] };
}

/** Figures, number words and the months of dates in reading order, in lower case and without spaces. */
export function numbersAsWritten(text: string, { languages }: Pick<Version, "languages">): string[] {
  const words = languages.flatMap((language) => [
    ...wordMentions(text, language).filter(isFixedWord),
    ...dateMentions(text, language).filter(({ start, needs }) => needs.length > 0 && /\D/.test(text.charAt(start))),
  ]);
  const byStart = new Map([
    ...Array.from(text.matchAll(FIGURE), (match) => [match.index, match[0]] as const),
    ...words.map(({ start, end }) => [start, text.slice(start, end)] as const),
  ]);
  return [...byStart].toSorted(([a], [b]) => a - b).map(([, written]) => written.toLowerCase().replace(/\s/g, ""));
}

// "One" comes and goes with honest rewording. "Million" is no number by itself, but it is part of one.
function isFixedWord({ needs, gives }: Mention): boolean {
  return (needs.length > 0 && !needs.includes("article")) || Number(gives[0]) >= 1e6;
}

/** The items that have no counterpart among the others, counting repeats. */
export function surplus<Item>(items: Item[], others: Item[], keyOf: (item: Item) => string = String): Item[] {
  const unmatched = Map.groupBy(others, keyOf);
  return items.filter((item) => unmatched.get(keyOf(item))?.pop() === undefined);
}
