import { oneLine } from "../../base/one-line.ts";
import { addDays } from "../../base/time.ts";

const MAX_SENTENCE = 500;
const word = (pattern: string) => new RegExp(String.raw`(?<![\p{L}\d])(?:${pattern})(?![\p{L}\d])`, "iu");

const GERMAN_VERBS = "(?:werde|melde|sende|schicke|antworte|prüfe)n?";
const WE_WILL = word(
  [
    "(?:we|i)(?: will| shall|['’]ll)",
    "will (?:follow up|get back|reply|answer|be in touch|contact you|check)",
    "you(?: will|['’]ll) (?:hear|get|receive)",
    `(?:wir|ich) ${GERMAN_VERBS}|${GERMAN_VERBS} (?:wir|ich)`,
    "meldet sich|sie erhalten|erhalten sie",
  ].join("|"),
);
const HEDGED = word("if|unless|not|never|falls|wenn|sofern|nicht|kein\\p{L}*");

const WEEKDAYS = [
  "sunday|sonntag",
  "monday|montag",
  "tuesday|dienstag",
  "wednesday|mittwoch",
  "thursday|donnerstag",
  "friday|freitag",
  "saturday|samstag",
];
const MONTHS = [
  "januar[y]?",
  "februar[y]?",
  "march|märz",
  "april",
  "may|mai",
  "june|juni",
  "july|juli",
  "august",
  "september",
  "o[ck]tober",
  "november",
  "de[cz]ember",
];
const COUNTS = ["an?|one|eine[rms]?", "two|zwei", "three|drei", "four|vier", "five|fünf", "six|sechs", "seven|sieben"];

const placeIn = (names: string[], text: string) => names.findIndex((name) => word(name).test(text));
const weekdayOf = (day: string) => new Date(day).getUTCDay();
const nextWeekday = (day: string, weekday: number) => addDays(day, (weekday - weekdayOf(day) + 7) % 7 || 7);

function addWorkingDays(day: string, days: number): string {
  const next = addDays(day, 1);
  return days === 0 ? day : addWorkingDays(next, days - (weekdayOf(next) % 6 === 0 ? 0 : 1));
}

/** A date without a year is the next such day. */
function dateOf(today: string, day = "", month = 0, year?: string): string | undefined {
  const inYear = (one: number) => `${one}-${`${month}`.padStart(2, "0")}-${day.padStart(2, "0")}`;
  const thisYear = Number(year ?? today.slice(0, 4));
  const date = inYear(thisYear) < today && !year ? inYear(thisYear + 1) : inYear(thisYear);
  return Number.isNaN(Date.parse(date)) || addDays(date, 0) !== date || date < today ? undefined : date;
}

function afterSpan(today: string, amount = "", unit = ""): string {
  const count = Number(amount) || placeIn(COUNTS, amount) + 1;
  if (/^(working|business|werk|arbeits)/i.test(unit)) return addWorkingDays(today, count);
  return addDays(
    today,
    /^(hour|stunde)/i.test(unit) ? Math.ceil(count / 24) : /^(week|woche)/i.test(unit) ? count * 7 : count,
  );
}

const MONTH = `(${MONTHS.join("|")})`;
const UNIT = "((?:working |business |werk|arbeits)?(?:days?|tag(?:e[ns])?)|hours?|stunden?|weeks?|wochen?)";

/** The ways to name a deadline, the most exact first. */
const DEADLINES: [RegExp, (today: string, ...parts: (string | undefined)[]) => string | undefined][] = [
  [word(String.raw`(\d{4})-(\d\d)-(\d\d)`), (today, year, month, day) => dateOf(today, day, Number(month), year)],
  [word(String.raw`(\d\d?)\.(\d\d?)\.(\d{4})?`), (today, day, month, year) => dateOf(today, day, Number(month), year)],
  [
    word(String.raw`(\d\d?)(?:\.|st|nd|rd|th)? ${MONTH}(?: (\d{4}))?`),
    (today, day, month = "", year) => dateOf(today, day, placeIn(MONTHS, month) + 1, year),
  ],
  [
    word(String.raw`${MONTH} (\d\d?)(?:st|nd|rd|th)?(?:, (\d{4}))?`),
    (today, month = "", day, year) => dateOf(today, day, placeIn(MONTHS, month) + 1, year),
  ],
  [
    word(
      String.raw`(?:within|in|innert|innerhalb|binnen)(?: von| the next)? ([1-9]\d{0,2}|${COUNTS.join("|")}) ${UNIT}`,
    ),
    afterSpan,
  ],
  [word(`(${WEEKDAYS.join("|")})`), (today, name = "") => nextWeekday(today, placeIn(WEEKDAYS, name))],
  [word("next week|nächsten? woche"), (today) => addDays(nextWeekday(today, 1), 6)],
  [word("this week|end of the week|dieser? woche|ende der woche"), (today) => nextWeekday(addDays(today, -1), 0)],
  [word("übermorgen"), (today) => addDays(today, 2)],
  [word("tomorrow|(?<!guten |am |heute )morgen"), (today) => addDays(today, 1)],
  [word("today|tonight|heute"), (today) => today],
];

/** The date of something else, as in "your mail of 28 January". */
const CITED_DATE = new RegExp(
  String.raw`(?<!(?:week|woche|as) )\b(?:of|from|dated|vom) (?:(?:${WEEKDAYS.join("|")}),? )?` +
    String.raw`(?:\d[\d.-]*(?:st|nd|rd|th)?(?: ${MONTH})?|${MONTH} \d\d?)`,
  "giu",
);

/** A full stop after one or two digits makes a German ordinal, unless they end a date or a time. */
const SENTENCE_END = new RegExp(
  String.raw`(?<=[!?]|(?<!(?<![\d:-]|(?:${MONTHS.join("|")}) )\d\d?)\.)\s+|\n\s*\n|\n(?=[-*•] )`,
  "iu",
);

function deadlineIn(words: string, today: string): string | undefined {
  const own = words.replace(CITED_DATE, "");
  for (const [pattern, resolve] of DEADLINES) {
    const found = pattern.exec(own);
    if (found) return resolve(today, ...found.slice(1));
  }
}

/** A day that follows the promise counts before one that precedes it. */
function promisedFor(sentence: string, today: string): string | undefined {
  const start = sentence.search(WE_WILL);
  if (start < 0 || HEDGED.test(sentence)) return undefined;
  return deadlineIn(sentence.slice(start), today) ?? deadlineIn(sentence.slice(0, start), today);
}

/** The sentences, in English or German, in which the writer says that something will be done by some day. */
export function promisesIn(text: string, today: string): { what: string; dueOn: string }[] {
  const sentences = text.split(SENTENCE_END).map(oneLine);
  return sentences.flatMap((sentence) => {
    const dueOn = promisedFor(sentence, today);
    return dueOn ? [{ what: sentence.slice(0, MAX_SENTENCE).toWellFormed(), dueOn }] : [];
  });
}
