import { decimal, type Mention, mentionAt } from "./mention.ts";

const MONTHS = new Map(
  [
    "january jan januar jänner janvier janv gennaio",
    "february feb februar février févr febbraio",
    "march mar märz maerz mär mrz mars marzo",
    "april apr avril avr aprile",
    "may mai maggio",
    "june jun juni juin giugno",
    "july jul juli juillet juil luglio",
    "august aug août agosto",
    "september sep sept septembre settembre",
    "october oct oktober okt octobre ottobre",
    "november nov novembre",
    "december dec dezember dez décembre déc dicembre",
  ].flatMap((names, index) => names.split(" ").map((name) => [name, index + 1] as const)),
);
const MONTH_NAME = new RegExp(String.raw`(?<!\p{L})(?:${[...MONTHS.keys()].join("|")})(?!\p{L})`, "giu");
const YEAR_FIRST = /(?<![\d.,])([12]\d{3})([-/.])([01]?\d)\2([0-3]?\d)(?!\d)/g;
const YEAR_LAST = /(?<![\d.,/])([0-3]?\d)([-/.]|\. )([0-3]?\d)\2([12]\d{3}|(?<![- ])\d\d)(?![.,/]?\d)/g;
const NO_YEAR = /(?<=\b(?:am|vom|zum|dem|den) )([0-3]?\d)\.([01]?\d)\.(?!\d)/gi;
const YEAR_SPAN_END = /(?<=(?<![\d.,])([12]\d)(\d\d) ?[-–—/] ?)\d\d(?![.,/-]?\d| ?%)/g;
const TWELVE_HOURS = /(?<![\d.,:])([01]?\d)(?:[:.]([0-5]\d))?(?::00)? ?([ap])\.? ?m(?!\p{L})/giu;
const CLOCK =
  /(?<![\d.,:])([0-2]?\d)(?:(?::|h|\.(?=\d\d(?: ?(?:[-–]|bis) ?[\d.]{1,5})? Uhr))([0-5]\d)(?![.,]?\d)|(?= Uhr\b))/g;

export function isMonthName(word: string): boolean {
  return MONTHS.has(word.toLowerCase());
}

/** Dates as day, month and year, so that one format is evidence for another, and times of day. Earlier mentions take precedence. */
export function dateMentions(text: string, language: string): Mention[] {
  const all = (pattern: RegExp, read: (match: RegExpExecArray) => Mention[]) =>
    [...text.matchAll(pattern)].flatMap(read);
  return [
    ...all(YEAR_FIRST, (match) => date(match, match[4], match[3], match[1])),
    ...all(YEAR_LAST, (match) => {
      const [, first, separator, second, year] = match;
      const american = /^en(?!-(?:gb|ie|au|nz|in|za))/i.test(language) && separator !== "." && Number(first) <= 12;
      return american || Number(second) > 12 ? date(match, second, first, year) : date(match, first, second, year);
    }),
    ...all(NO_YEAR, (match) => date(match, match[1], match[2])),
    ...all(YEAR_SPAN_END, (match) => {
      const [end, century, start] = match;
      if (Number(end) <= Number(start) && start !== "99") return [];
      return [mentionAt(match, [`${Number(century) + (start === "99" ? 1 : 0)}${end}`], [decimal(end)])];
    }),
    ...all(TWELVE_HOURS, (match) => {
      const [, hour = "", minute = "00", half = ""] = match;
      const hours = (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0);
      return language.startsWith("en") ? [time(match, hours, minute, hour)] : [];
    }),
    ...all(CLOCK, (match) => [time(match, Number(match[1]), match[2] ?? "00", match[1] ?? "")]),
    ...all(MONTH_NAME, (match) => month(match, language)),
  ].map((mention): Mention => ({ ...mention, isDate: true }));
}

function date(match: RegExpExecArray, day = "", month = "", year?: string): Mention[] {
  if (Number(month) < 1 || Number(month) > 12 || Number(day) < 1 || Number(day) > 31) return [];
  const years = year?.length === 2 ? [`19${year}`, `20${year}`] : year ? [year] : [];
  return [[decimal(day)], [`month ${Number(month)}`], years].map((needs) => mentionAt(match, needs));
}

function time(match: RegExpExecArray, hours: number, minute: string, face: string): Mention {
  const onTheHour = minute === "00" ? [decimal(face), String(hours)] : [];
  return mentionAt(match, [`time ${hours}:${minute}`], onTheHour);
}

function month(match: RegExpExecArray, language: string): Mention[] {
  const { 0: name, index, input } = match;
  const isVerb = /^ma(?:y|rch|rs?)$/.test(name) && language.startsWith("en");
  if (isVerb || (name.toLowerCase() === "sept" && language.startsWith("fr"))) return [];
  const value = `month ${MONTHS.get(name.toLowerCase())}`;
  const [left, right] = [
    input.slice(Math.max(0, index - 8), index),
    input.slice(index + name.length, index + name.length + 4),
  ];
  const inDate = /\d(?:\.|st|nd|rd|th|er)? (?:of )?$/.test(left) || /^\.?,? \d/.test(right);
  return [mentionAt(match, inDate ? [value] : [], [value])];
}
