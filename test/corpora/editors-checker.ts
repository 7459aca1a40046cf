import type { Derivation } from "../../d1/schema/fact-check.ts";

export const [MANGOSTEEN, TEA, BRAIN] = ["PMC5986466", "PMC5986449", "PMC5984413"];
/** In place of words: the source's stored authors, journal and year. */
export const RECORD = "record";

const rounded = (figure: string, from: string): Derivation => ({ figure, how: "rounded", from: [from] });

/**
 * A checker's answers on the editor's version, model-labelled from the three reports. For each claim, by its first words:
 * words that find the sentences to quote, and how its figures follow. A claim on several reports has words for each.
 */
export const ANSWERS: Record<string, (string | Derivation)[]> = {
  "Mangostan-Extrakt senkte": ["Insulin levels at 26 weeks", "groupwise comparison was not", "this pilot study"],
  "Grüntee-Extrakte verbesserten": ["did not show an improvement", "strongly raised", "in Japanese adults"],
  "Das Präparat": ["Alpha Brain® nootropic supplement consumption", "optimize cognitive", "Forty-three"],
  "Alle drei Studien": [RECORD, { figure: "drei", how: "count", from: [] }],
  "Der Mangostanbaum": ["evergreen tree"],
  "Ein Team der": ["Twenty-two patients", "two different arms", "After a clinical assessment"],
  "Alle sollten": ["two different arms", "After a clinical assessment"],
  "Nach sechs Monaten": ["Twenty-two patients", rounded("sechs Monaten", "26-week")],
  "Der Insulinspiegel": [
    "Insulin levels at 26",
    rounded("gut die Hälfte", "−53.2%"),
    rounded("rund 15 Prozent", "−15.2%"),
  ],
  "Auch der HOMA": ["same direction with", "was calculated from fasting"],
  "Der Blutzucker": ["Glucose levels did not"],
  "Insulinspiegel |": ["Insulin levels at 26"],
  "HOMA-Index |": ["same direction with"],
  "Körpergewicht |": ["groupwise comparison was not"],
  "Die Frauen mit": [
    "groupwise comparison was not",
    rounded("rund vier Kilogramm", "−4.07"),
    rounded("knapp 900 Gramm", "−0.88"),
  ],
  "Der Entzündungswert": ["HsCRP was significantly", "any significant group-wise"],
  "Über Magen": ["three patients over", "four patients experienced"],
  "Die Kontrollgruppe bekam": ["did not receive placebo", "open label"],
  "Das Team räumt": ["open label"],
  "Auf Männer": ["only female subjects"],
  "Zudem widerspricht": ["HOMA-IR −53.22%", "same direction with"],
  "Die Forschenden": ["further confirmed"],
  "In Japan": ["in Japanese adults", RECORD],
  "Die 120": ["The 120 eligible", "Barley tea"],
  "Die Studie war": ["This was a double-blind"],
  Ausgewertet: ["Thirty-eight subjects", { figure: "114", how: "sum", from: ["Thirty-eight", "39", "37"] }],
  "Im Mittelpunkt": ["primary outcomes measured"],
  "Um die Augen": ["Tetris"],
  "Über alle": ["did not show an improvement"],
  "Auch bei den": ["We observed no significant differences among"],
  "Einen Vorteil": ["did not show an improvement", "stratified analysis for age"],
  "Bei den unter": ["at weeks 4 and 8 significantly"],
  "Dieser Vergleich": ["at weeks 4 and 8 significantly"],
  "Der Blutdruck lag": ["Morning SBP values"],
  "Der untere": ["Morning SBP values"],
  "Das Homocystein": ["serum homocysteine"],
  "Das Team bewertet": ["clinically relevant"],
  "„Yabukita“ beeinflusste": ["did not affect BP"],
  "Ob Koffein": ["caffeine was driving"],
  "Schwere Nebenwirkungen": ["no serious adverse"],
  Sogenannte: ["optimize cognitive"],
  "In einer doppelblinden": ["In this double-blind", "Forty-three"],
  "Die Zuteilung": ["Forty-three"],
  Vorgesehen: ["1925 mg", "1972.5 mg"],
  "Das Team prüfte": ["20-shot", "standardized marksmanship simulator"],
  "Nach 30 Tagen": ["Alpha Brain® nootropic supplement consumption"],
  "Die Zahl der": ["Placebo for hits (p = 0.69)"],
  "Dass beide": ["learning effect"],
  "Die Aufgabe": ["hit 95%", "more upper gain"],
  "Das Team hält": ["longer chronic"],
  Unerwünschte: ["No adverse events"],
  "Die Studien zu": ["did not receive placebo", "This was a double-blind", "In this double-blind"],
  "Der Vorteil beim": ["Twenty-two patients", "this pilot study"],
  "Der Vorteil von": ["did not show an improvement", "at weeks 4 and 8 significantly"],
  "Ob Alpha Brain": ["more upper gain"],
};
