/** Each unit's symbols, which keep their case, and its names in English, German, French and Italian. */
const UNITS: [symbols: string, names: string][] = [
  ["ng", "nanogram(?:me?|mi|mo)?s?"],
  ["µg|μg|mcg|ug", "mi[ck]rogram(?:me?|mi|mo)?s?"],
  ["mg", "milligram(?:me?|mi|mo)?s?"],
  ["g", "gram(?:me?|mi|mo)?s?"],
  ["kg|Kg", "(?:k|ch)ilo(?:gram(?:me?|mi|mo)?)?s?"],
  ["µl|µL|μl|μL", "mi[ck]rolit(?:ern?|re|ri|ro)s?"],
  ["ml|mL", "millilit(?:ern?|re|ri|ro)s?"],
  ["L", "lit(?:ern?|re|ri|ro)s?"],
  ["nmol", "nanomoles?"],
  ["µmol|μmol", "mi[ck]romol(?:es?)?"],
  ["mmol", "millimol(?:es?)?"],
  ["mmHg|mm", "millim[eè]t(?:ern?|re|ri|ro)s?"],
  ["cm", "[cz]entim[eè]t(?:ern?|re|ri|ro)s?"],
  ["km", "(?:k|ch)ilom[eè]t(?:ern?|re|ri|ro)s?"],
  ["mi", "miles?|meilen?"],
  ["lbs?", "pounds?|pfund"],
  ["ms", "millise[ck][ou]nd(?:en?|i|o)?s?"],
  ["secs?", "seconds?|sekunden?|secondes|secondi"],
  ["mins?", "minut(?:en?|i|o)s?"],
  ["h|hrs?", "hours?|stunden?|heures?|ore"],
  ["d", "days?|tag(?:en?)?|jours?|giorn[io]"],
  ["wks?", "weeks?|wochen?|semaines?|settiman[ae]"],
  ["mo", "months?|monat(?:en?)?|mois|mes[ei]"],
  ["yrs?", "years?|jahr(?:en?)?|ans|années?|ann[io]"],
];

const after = (spellings: string, flags: string) =>
  new RegExp(String.raw`^[\s‐‑-]?(?:${spellings})(?![\p{L}\p{N}'’])`, flags);
const PATTERNS = UNITS.map(([symbols, names]) => ({
  unit: symbols,
  spellings: [after(symbols, "u"), after(names, "iu")],
}));

/** The unit with which a text starts, and how long it is written. Of a rate such as mg/kg only the first part counts. */
export function unitAt(text: string): { unit: string; length: number } | undefined {
  for (const { unit, spellings } of PATTERNS) {
    const [written] = spellings.flatMap((spelling) => spelling.exec(text) ?? []);
    if (written) return { unit, length: written.length };
  }
}
