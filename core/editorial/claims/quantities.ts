import { isMonthName } from "./dates.ts";
import type { Mention } from "./mention.ts";
import { readNumbers } from "./read-numbers.ts";
import { currenciesIn, currencyBefore, isMoney, MONTH, PERCENT, type Unit, unitAt } from "./units.ts";
import { visible, withoutReversed } from "./visible.ts";

/** A text, and the language by which its numbers are read: "1.500" is 1.5 in English and 1500 in German. */
export interface Wording {
  text: string;
  language: string;
  /** The rest of its sentence. It tells what the figures are, and its own do not count. */
  before?: string;
  after?: string;
}

/** A number with what its neighbourhood says about it. */
export interface Quantity extends Mention {
  number: string;
  withUnit: string;
  unit?: Unit;
  /** What else its unit may stand for, as "6 m" does for months in a trial. */
  otherUnit?: Unit;
  /** The words next to it and its unit. */
  left: string;
  right: string;
  /** A noun follows that is no unit, as in "40 workers". */
  counted: boolean;
  /** The currencies that its text names, perhaps in the head of its table. */
  currencies: Unit[];
  /** Only of a share that is written as "12 of 100": its first figure, and the worth of one in it. */
  firstFigure?: string;
  step?: number;
}

const REACH = 80;
const SHARES_UNIT = /^\s?(?:[-–—±]|\+\/?[-−]|to|bis|auf|à)\s?$/i;
const WORD_AFTER = /^ (\p{L}{3,})/u;
const NO_NOUN = new RegExp(
  "^(?:and|for|with|without|versus|compared|respectively|was|were|the|from|after|among|than|while|but|per|each|" +
    "und|oder|bis|auf|bei|beim|mit|ohne|für|gegenüber|statt|beziehungsweise|bzw|unter|nach|von|pro|" +
    "contre|avec|pour|chez|contro|con)$",
);

/** Where "6 m" can be a time: after a word that leads to one, before one that follows one, or as the head of a table's column. */
const BEFORE_TIME =
  /(?:^|[|/]|(?<!\p{L})(?:at|after|by|within|until|baseline|follow-up|nach|binnen))[\s:(]*(?:\d+ ?m? ?(?:,|,? and|,? und|or|to|[-–]) ?)*$/iu;
const AFTER_TIME = /^[\s)]*(?:follow|post|later|after|visit|nach|später)/i;
const MOST_MONTHS = 60;

function mayBeMonths({ unit, number, left, right }: Quantity): boolean {
  const isCount = /^\d+$/.test(number) && Number(number) <= MOST_MONTHS;
  const isTimed =
    (BEFORE_TIME.test(left) && !/^ ?\/ ?s\b|^[ -]\p{L}*(?:walk|sprint|dist)/iu.test(right)) || AFTER_TIME.test(right);
  return unit?.symbol === "m" && isCount && isTimed;
}

/** The units that it may be in. */
export function unitsOf({ unit, otherUnit }: Quantity): Unit[] {
  return [unit, otherUnit].filter((one) => one !== undefined);
}

/** The numbers of a claim. */
export function quantitiesIn({ text: written, language, before = "", after = "" }: Wording): Quantity[] {
  const [head, own] = [visible(before), visible(written)];
  const text = head + own + visible(after);
  const currencies = currenciesIn(text);
  const quantities: Quantity[] = readNumbers(text, language).map((mention) => ({
    ...quantityOf(text, mention),
    currencies,
  }));
  shareUnits(text, quantities);
  for (const quantity of quantities) if (mayBeMonths(quantity)) quantity.otherUnit = MONTH;
  return quantities.filter(({ start, end }) => end > head.length && start < head.length + own.length);
}

/** The numbers that some texts are evidence for. */
export function quantitiesStated(evidence: Wording[]): Quantity[] {
  return evidence.flatMap((wording) =>
    wording.before?.includes("\u202e") ? [] : quantitiesIn({ ...wording, text: withoutReversed(wording.text) }),
  );
}

function quantityOf(text: string, mention: Mention): Omit<Quantity, "currencies"> {
  const number = text.slice(mention.start, mention.end);
  const digitsAt = mention.start + Math.max(0, number.search(/\d/));
  const leading = currencyBefore(text.slice(Math.max(0, digitsAt - 8), digitsAt));
  const trailing = leading || mention.percent ? undefined : unitAt(text.slice(mention.end, mention.end + REACH));
  const start = Math.min(mention.start, digitsAt - (leading?.length ?? 0));
  const end = mention.end + (trailing?.length ?? 0);
  const unit = mention.percent ? PERCENT : (leading ?? trailing)?.unit;
  const right = text.slice(end, end + REACH);
  const word = WORD_AFTER.exec(right)?.[1];
  return {
    ...mention,
    ...(word && /^\p{Lu}/u.test(word) && isMonthName(word) && { isDate: true }),
    number,
    withUnit: text.slice(start, end),
    unit,
    left: text.slice(Math.max(0, start - REACH), start),
    right,
    counted: !unit && word !== undefined && !NO_NOUN.test(word),
  };
}

/** In "4.1 ± 6 kg", "5 to 10%" and "$10–20" one unit is written for both. */
function shareUnits(text: string, quantities: Quantity[]): void {
  for (let n = quantities.length - 1; n > 0; n--) {
    const [first, second] = [quantities[n - 1], quantities[n]];
    if (!first || !second || !SHARES_UNIT.test(text.slice(first.end, second.start))) continue;
    if (!first.unit && !looksLikeYear(first)) first.unit = second.unit;
    else if (first.unit && isMoney(first.unit) && !second.counted) second.unit ??= first.unit;
  }
}

export function looksLikeYear({ number, unit }: Quantity): boolean {
  return !unit && /^(?:1[5-9]|20)\d\d$/.test(number);
}

/** Whether it stands after a ±. */
export function isSpread({ left }: Quantity): boolean {
  return /(?:±|\+\/?[-−])\s?$/.test(left);
}

/** Whether a claim gives it as a spread, by the sign or in words. */
export function isToldAsSpread(figure: Quantity): boolean {
  const WORDS =
    /(?:\bS[DE]M?\b|deviation|standard error|spread|margin|plus(?:\/| or | oder | )minus|abweichung|standardfehler|streuung|écart-type)\D{0,25}$/i;
  return isSpread(figure) || WORDS.test(figure.left);
}
