// The fixed wording around an article, on Nightdesk's own site and on any other.

export const ARTICLE_ENGLISH = {
  byline: "Written by an AI",
  authors: "With",
  reviewers: "Reviewed by",
  disclosure:
    "An AI wrote this article from the sources listed above. It can make mistakes, so consult the sources before you rely on it.",
  generatedImage: "Illustration made by an AI",
  unconfirmed: "not confirmed",
  unconfirmedStatements: "Not confirmed by the fact check",
  overruled: (name = "An editor"): string => `The fact check did not confirm this statement. ${name} let it stand.`,
  corrections: "Corrections",
  statementsChanged: "Statements in this article were changed or removed.",
  updates: "Updates",
  newEvidence: (sources: string): string => `New evidence was added: ${sources}.`,
  titled: (title: string): string => `“${title}”`,
  grades: { high: "high", moderate: "moderate", low: "low", "very-low": "very low" },
  regraded: (was: string, now: string): string => `The certainty of the evidence went from ${was} to ${now}.`,
  lost: {
    page: (day: string): string => `no longer online, last seen ${day}`,
    quote: (day: string): string => `has changed, last seen as quoted ${day}`,
  },
  source: "Source",
  sources: "Sources",
  preprint: "Preprint, not peer-reviewed",
  searched: (day: string): string => `The scientific literature was last searched for this article on ${day}.`,
  glossary: "Glossary",
  terms: "Terms explained",
  linkToSection: "Link to this section",
  assessment: "Assessment",
  certainty: {
    high: ["Certainty of the evidence: high.", "The studies show this."],
    moderate: ["Certainty of the evidence: moderate.", "This is probably so."],
    low: ["Certainty of the evidence: low.", "This may be so."],
    "very-low": ["Certainty of the evidence: very low.", "This is very uncertain."],
  },
  signed: (name: string, day: string): string => `Signed by ${name} on ${day}`,
};

export const ARTICLE_GERMAN: typeof ARTICLE_ENGLISH = {
  byline: "Von einer KI geschrieben",
  authors: "Mit",
  reviewers: "Geprüft von",
  disclosure:
    "Eine KI hat diesen Artikel anhand der genannten Quellen geschrieben. Sie kann Fehler machen: Prüfen Sie Wichtiges dort nach.",
  generatedImage: "Von einer KI erstellte Illustration",
  unconfirmed: "nicht bestätigt",
  unconfirmedStatements: "Von der Faktenprüfung nicht bestätigt",
  overruled: (name = "Die Redaktion") =>
    `Die Faktenprüfung hat diese Aussage nicht bestätigt. ${name} hat sie freigegeben.`,
  corrections: "Korrekturen",
  statementsChanged: "Aussagen in diesem Artikel wurden geändert oder entfernt.",
  updates: "Aktualisierungen",
  newEvidence: (sources) => `Neue Belege wurden aufgenommen: ${sources}.`,
  titled: (title) => `«${title}»`,
  grades: { high: "hoch", moderate: "moderat", low: "niedrig", "very-low": "sehr niedrig" },
  regraded: (was, now) => `Die Verlässlichkeit der Belege ist nun ${now} statt ${was}.`,
  lost: {
    page: (day) => `nicht mehr online, zuletzt gesehen am ${day}`,
    quote: (day) => `inzwischen geändert, zuletzt wie zitiert gesehen am ${day}`,
  },
  source: "Quelle",
  sources: "Quellen",
  preprint: "Preprint, nicht begutachtet",
  searched: (day) => `Die Fachliteratur wurde für diesen Artikel zuletzt am ${day} durchsucht.`,
  glossary: "Glossar",
  terms: "Begriffe",
  linkToSection: "Link zu diesem Abschnitt",
  assessment: "Einschätzung",
  certainty: {
    high: ["Verlässlichkeit der Belege: hoch.", "Die Studien zeigen das."],
    moderate: ["Verlässlichkeit der Belege: moderat.", "Das ist wahrscheinlich so."],
    low: ["Verlässlichkeit der Belege: niedrig.", "Das ist möglicherweise so."],
    "very-low": ["Verlässlichkeit der Belege: sehr niedrig.", "Das ist sehr unsicher."],
  },
  signed: (name, day) => `Gezeichnet von ${name} am ${day}`,
};

/** German for any German, otherwise English. */
export function articleWords(language: string): typeof ARTICLE_ENGLISH {
  return /^de(-|$)/i.test(language) ? ARTICLE_GERMAN : ARTICLE_ENGLISH;
}
