export interface Unit {
  /** How a working shows it. A unit of time has its English name here, which `Intl` translates. */
  symbol: string;
  /** Units of one measure convert into each other. Each currency is a measure of its own. */
  measure: string;
  /** In its measure's base unit, a value is `value * factor + offset`. */
  factor: number;
  offset: number;
}

/** A unit's symbols, which keep their case, and its names in English, German, French and Italian. */
type Row = [symbol: string, factor: number, symbols: string, names: string, offset?: number];

const DAY = 86_400;
const YEAR = 365.25 * DAY;
const GRAM = "gram(?:me?|mi|mo)?s?";
const LITRE = "lit(?:ern?|re|ri|ro)s?";
const METRE = "m[eè]t(?:ern?|re|ri|ro)s?";
const DEGREES = "(?:degrees?|grad|degrés?|gradi)";
const money = (symbol: string, symbols: string, names: string): Record<string, Row[]> => ({
  [symbol]: [[symbol, 1, symbols, names]],
});

const CURRENCIES = {
  ...money(
    "$",
    String.raw`(?:US|[ACS]|AU|CA|NZ|HK)?\$|USD|AUD|CAD`,
    "(?:(?:US|U.S.|australian|canadian)[ -])?dollar[si]?",
  ),
  ...money("€", "€|EUR", "(?:d['’]|di )?euros?"),
  ...money("£", "£|GBP", "(?:pounds?|pfund) sterling|(?:british|britischen?) (?:pounds?|pfund)"),
  ...money("CHF", String.raw`CHF|S?Fr\.`, "(?:swiss |schweizer |de |di )?(?:francs?|franken|franchi)"),
  ...money("¥", "¥|JPY|CNY|RMB", "yen|yuan"),
  ...money("₹", String.raw`₹|INR|Rs\.?`, "rupees?|rupien"),
};

const MEASURES: Record<string, Row[]> = {
  ...CURRENCIES,
  pressure: [["mmHg", 1, "mm ?Hg", `milli${METRE} (?:of mercury|quecksilbersäule)`]],
  mass: [
    ["ng", 1e-9, "ng", `nano${GRAM}`],
    ["µg", 1e-6, "µg|μg|mcg|ug", `mi[ck]ro${GRAM}`],
    ["mg", 1e-3, "mg", `milli${GRAM}`],
    ["g", 1, "g", GRAM],
    ["kg", 1e3, "kg|Kg", `(?:k|ch)ilo(?:${GRAM})?s?`],
    ["t", 1e6, "", "tonnes?|tonnen|tonnellate"],
    ["lb", 453.59237, "lbs?", "pounds?|pfund"],
  ],
  volume: [
    ["µl", 1e-6, "µl|µL|μl|μL", `mi[ck]ro${LITRE}`],
    ["ml", 1e-3, "ml|mL", `milli${LITRE}`],
    ["dl", 0.1, "dl|dL", `de[cz]i${LITRE}`],
    ["l", 1, "L|l", LITRE],
  ],
  amount: [
    ["nmol", 1e-9, "nmol", "nanomoles?"],
    ["µmol", 1e-6, "µmol|μmol", "mi[ck]romol(?:es?)?"],
    ["mmol", 1e-3, "mmol", "millimol(?:es?)?"],
  ],
  activity: [["IU", 1, "IU|IE|UI", "international units?|internationalen? einheiten"]],
  energy: [
    ["kcal", 4.184, "kcal", "kilo[ck]alorie[ns]?"],
    ["kJ", 1, "kJ", "kilojoules?"],
  ],
  length: [
    ["mm", 1e-3, "mm", `milli${METRE}`],
    ["cm", 0.01, "cm", `[cz]enti${METRE}`],
    ["m", 1, "m(?![²³])", METRE],
    ["km", 1e3, "km", `(?:k|ch)ilo${METRE}`],
    ["ft", 0.3048, "ft", "feet|foot|fuß|fuss"],
    ["mi", 1609.344, "mi", "miles?|meilen?"],
  ],
  time: [
    ["millisecond", 1e-3, "ms", "millise[ck][ou]nd(?:en?|i|o)?s?"],
    ["second", 1, "secs?", "seconds?|sekunden?|secondes|secondi"],
    ["minute", 60, "mins?", "minut(?:en?|i|o)s?"],
    ["hour", 3600, "h|hrs?", "hours?|stunden?|heures?|ore"],
    ["day", DAY, "d", "days?|tag(?:en?)?|jours?|giorn[io]"],
    ["week", 7 * DAY, "wks?", "weeks?|wochen?|semaines?|settiman[ae]"],
    ["month", YEAR / 12, "mo", "months?|monat(?:en?)?|mois|mes[ei]"],
    ["year", YEAR, "yrs?", "years?|jahr(?:en?)?|ans|années?|ann[io]"],
  ],
  temperature: [
    ["°C", 1, "[°º] ?C", `(?:${DEGREES} |° ?)?(?:celsius|centigrade)|${DEGREES} C`],
    ["°F", 5 / 9, "[°º] ?F", `(?:${DEGREES} |° ?)?fahrenheit|${DEGREES} F`, -160 / 9],
  ],
};

export const PERCENT: Unit = { symbol: "%", measure: "%", factor: 1, offset: 0 };

const UNITS = Object.entries(MEASURES).flatMap(([measure, rows]) =>
  rows.map(([symbol, factor, symbols, names, offset = 0]) => ({
    unit: { symbol, measure, factor, offset },
    symbols: symbols || "(?!)",
    names,
  })),
);

export const MONTH = UNITS.find(({ unit }) => unit.symbol === "month")?.unit;

// "5 $10 notes" has no five dollars in it.
const after = (spellings: string, flags: string) =>
  new RegExp(String.raw`^(?:\.[-–—])?[\s‐‑-]?(?:${spellings})(?![\p{L}\p{N}'’])`, flags);
const AFTER = UNITS.map(({ unit, symbols, names }) => ({ unit, spellings: [after(symbols, "u"), after(names, "iu")] }));
const MONEY = UNITS.filter(({ unit }) => isMoney(unit)).map(({ unit, symbols, names }) => ({
  unit,
  before: new RegExp(String.raw`(?<!\p{L}|\d ?)(?:${symbols})\s?$`, "u"),
  anywhere: new RegExp(String.raw`(?<!\p{L})(?:${symbols}|${names})(?!\p{L})`, "iu"),
}));

export function isMoney({ measure }: Unit): boolean {
  return measure in CURRENCIES;
}

/** The unit with which a text starts, and how long it is written. Of a rate such as mg/kg this is the first part. */
export function unitAt(text: string): { unit: Unit; length: number } | undefined {
  for (const { unit, spellings } of AFTER) {
    const [written] = spellings.flatMap((spelling) => spelling.exec(text) ?? []);
    if (written) return { unit, length: written.length };
  }
}

/** The currency with which a text ends, as before the figure in "CHF 40". */
export function currencyBefore(text: string): { unit: Unit; length: number } | undefined {
  for (const { unit, before } of MONEY) {
    const written = before.exec(text)?.[0];
    if (written) return { unit, length: written.length };
  }
}

export function currenciesIn(text: string): Unit[] {
  return MONEY.filter(({ anywhere }) => anywhere.test(text)).map(({ unit }) => unit);
}

/** A plain "pounds" is read as a weight, and may be money. */
export function isSameUnit(a: Unit, b: Unit): boolean {
  return a === b || [a.symbol, b.symbol].sort().join() === "lb,£";
}

/** A value in another unit; undefined if that measures something else. */
export function convert(value: number, from: Unit, to: Unit): number | undefined {
  if (isSameUnit(from, to)) return value;
  return from.measure === to.measure ? (value * from.factor + from.offset - to.offset) / to.factor : undefined;
}
