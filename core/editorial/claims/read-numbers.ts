import { dateMentions } from "./dates.ts";
import { figureMentions } from "./figures.ts";
import { decimal, type Mention } from "./mention.ts";
import { halfMentions, wordMentions } from "./number-words.ts";
import { romanMentions } from "./roman.ts";
import { VOCABULARIES } from "./vocabulary.ts";

const REACH = 40;
const PLAIN = /^[\d.]+$/;
const PER_CENT = String.raw`%|per[ -]?cent(?:o|age[ -]points?)?(?!\p{L})|prozent(?:punkte?n?|ig\p{L}*)?(?!\p{L})|pour[ -]?cent(?!\p{L})`;
const PER_CENT_AFTER = new RegExp(String.raw`^[\s-]?(?:${PER_CENT})`, "iu");
/** A table's head or a legend, after which bare numbers may be percentages. */
const PER_CENT_LEGEND = /[(,[] ?%|\bin (?:%|per ?cent|prozent)|\bpercentages?\b/i;
const RANGE = /^\s?(?:[-–—±]|to|and|or|bis|auf|und|oder|à|et|ou|a|e|o)\s?\p{Sc}?$/iu;
const LIST = /^\s?(?:[,/;]|, and|vs\.?|versus)\s?$/i;
const MINUS_BEFORE =
  /(?:(?<![\p{L}\p{N}%).'’+-]|\+\/)[-–]|(?<![\p{N}%+]|\+\/)−|(?<![\p{N}%)+/]\s?)−\s|(?<!plus(?:\/| or | oder | ))\b(?:minus|moins|meno) )\p{Sc}?$/iu;

/** Every number in a text, in reading order. */
export function readNumbers(text: string, languageTag: string): Mention[] {
  const language = languageTag.toLowerCase().replace("_", "-");
  const readings = [dateMentions, halfMentions, figureMentions, romanMentions].map((read) => read(text, language));
  const scaled = withoutOverlaps(text, readings).map((mention) => withScale(text, mention, language));
  const mentions = withoutOverlaps(text, [scaled, wordMentions(text, language)]);
  return withPercentages(text, withSharedScales(text, mentions)).map((mention) => withSign(text, mention));
}

/** Of two that overlap, the earlier stays. The parts of a date share one span, and stay or go together. */
function withoutOverlaps(text: string, readings: Mention[][]): Mention[] {
  const taken = new Uint8Array(text.length);
  const kept: Mention[] = [];
  for (const mentions of readings) {
    for (const parts of Map.groupBy(mentions, ({ start, end }) => `${start} ${end}`).values()) {
      const { start, end } = parts[0] ?? { start: 0, end: 0 };
      if (taken.subarray(start, end).includes(1)) continue;
      taken.fill(1, start, end);
      for (const part of parts) kept.push(part);
    }
  }
  return kept.toSorted((a, b) => a.start - b.start);
}

function withScale(text: string, mention: Mention, language: string): Mention {
  const [value = ""] = mention.needs;
  if (!PLAIN.test(value)) return mention;
  const [suffix = "", gap, word = ""] = /^([\s-]?)(\p{L}+)/u.exec(after(text, mention)) ?? [];
  const isMoney = /(?:\p{Sc}|CHF|USD|EUR|GBP) ?$/u.test(before(text, mention));
  const letter = gap && !isMoney ? undefined : new Map(Object.entries({ k: 3, m: 6, b: 9 })).get(word.toLowerCase());
  const scale = VOCABULARIES.get(language.split("-")[0] ?? "")?.cardinals.get(word.toLowerCase()) ?? 0;
  if (!letter && (scale < 100 || word.toLowerCase().startsWith("cent"))) return mention;
  // Without a currency, "5m" may be metres.
  const values = [decimal(value, letter ?? Math.round(Math.log10(scale))), ...(letter && !isMoney ? [value] : [])];
  return { ...mention, end: mention.end + suffix.length, needs: values, gives: values };
}

/** In "2 to 3 million" the scale may hold for both. */
function withSharedScales(text: string, mentions: Mention[]): Mention[] {
  return mentions.map((mention, index) => {
    const [value = "", next] = [mention.gives[0], mentions[index + 1]];
    if (!next || !PLAIN.test(value) || !RANGE.test(text.slice(mention.end, next.start))) return mention;
    const exponent = 3 * Math.floor(Math.log10(Number(next.gives[0])) / 3);
    const isScaled = exponent >= 3 && exponent <= 12 && /\p{L}$/u.test(text.slice(next.start, next.end));
    if (!isScaled || Number(value) * 10 ** exponent >= Number(next.gives[0])) return mention;
    const shared = decimal(value, exponent);
    return {
      ...mention,
      needs: mention.needs.length > 0 ? [...mention.needs, shared] : [],
      gives: [...mention.gives, shared],
    };
  });
}

function withPercentages(text: string, mentions: Mention[]): Mention[] {
  const hasLegend = PER_CENT_LEGEND.test(text);
  const asShares = (values: string[]) => values.filter((value) => PLAIN.test(value)).map((value) => `${value}%`);
  let shareStart: number | undefined;
  const backwards = mentions.toReversed().map((mention) => {
    const unit = PER_CENT_AFTER.exec(after(text, mention))?.[0];
    const gap = shareStart === undefined ? "" : text.slice(mention.end, shareStart);
    const isShare = unit !== undefined || RANGE.test(gap) || LIST.test(gap);
    shareStart = isShare ? mention.start : undefined;
    const inInterval = /% ?[([][^)\]]*$/.test(before(text, mention));
    const gives = isShare || hasLegend || inInterval ? [...mention.gives, ...asShares(mention.gives)] : mention.gives;
    return unit
      ? { ...mention, end: mention.end + unit.length, needs: asShares(mention.needs), gives, percent: true as const }
      : { ...mention, gives };
  });
  return backwards.toReversed();
}

function withSign(text: string, mention: Mention): Mention {
  const left = before(text, mention);
  const sign = MINUS_BEFORE.exec(left)?.[0];
  if (!sign || !/^\d/.test(mention.gives[0] ?? "") || mention.gives[0] === "0") return mention;
  const negative = (values: string[]) => values.map((value) => `-${value}`);
  // "1990 -1995" is a range, "0.5 -0.3" two cells, and "-5 eggs" at the start of a line may be an item of a list.
  const mayBeDash = /(?:[\d%] |\n)[-–]$/.test(left);
  const signed = (values: string[]) => [...negative(values), ...(mayBeDash ? values : [])];
  return { ...mention, start: mention.start - sign.length, needs: signed(mention.needs), gives: signed(mention.gives) };
}

function before(text: string, { start }: Mention): string {
  return text.slice(Math.max(0, start - REACH), start);
}

function after(text: string, { end }: Mention): string {
  return text.slice(end, end + REACH);
}
