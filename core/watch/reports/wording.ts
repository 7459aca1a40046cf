const english = {
  daily: "Daily report",
  weekly: "Weekly summary",
  last24Hours: "The last 24 hours",
  figuresOnly: "Figures only.",
  quiet: "Nothing ran, and nothing is overdue.",
  unknown: "unknown",
  notes: "Notes from the agent",
  waits: "Waiting for you",
  overdue: "Overdue",
  wrong: "What went wrong",
  published: "Published",
  achieved: "What each task achieved",
  figures: "Figures",
  ideas: "Ideas for topics",
  lessons: "Lessons proposed",
  commitments: "Commitments",
  next: "Next",
  by: (day: string) => `By ${day}`,
  runs: (done: number, failed: number) => `${done} done${failed > 0 ? `, ${failed} failed` : ""}`,
  oldest: (days: number) => (days === 0 ? "under a day old" : `up to ${days} ${days === 1 ? "day" : "days"} old`),
  more: (count: number) => `and ${count} more`,
  woken: (task: string) => `${task} was woken for it.`,
  labels: {
    runs: "Runs completed",
    failedRuns: "Runs failed",
    articles: "Articles published",
    mailsSent: "Mails sent",
    inbound: "Mails received",
    outreach: "Outreach mails",
    organisations: "Organisations added",
    proposalsReceived: "Proposals received",
    proposalsCarriedOut: "Proposals carried out",
    interviews: "Interviews",
    backlinks: "Backlinks",
    actions: "Actions (tool calls)",
    waiting: "Waiting in the inbox",
    overdue: "Overdue on the worklist",
    cost: "Cost",
    visitors: "Visitors",
  } as Record<string, string>,
};

export type Words = typeof english;

/** Without an ß, so that it is Swiss spelling too. */
const german: Words = {
  daily: "Tagesbericht",
  weekly: "Wochenbericht",
  last24Hours: "Die letzten 24 Stunden",
  figuresOnly: "Nur die Zahlen.",
  quiet: "Nichts ist gelaufen, und nichts ist überfällig.",
  unknown: "unbekannt",
  notes: "Hinweise des Agenten",
  waits: "Wartet auf Sie",
  overdue: "Überfällig",
  wrong: "Was schiefging",
  published: "Veröffentlicht",
  achieved: "Was die Aufgaben erreicht haben",
  figures: "Zahlen",
  ideas: "Ideen für Themen",
  lessons: "Vorgeschlagene Lehren",
  commitments: "Zusagen",
  next: "Als Nächstes",
  by: (day) => `Bis ${day}`,
  runs: (done, failed) => `${done} erledigt${failed > 0 ? `, ${failed} gescheitert` : ""}`,
  oldest: (days) => (days === 0 ? "unter einem Tag alt" : `bis zu ${days} ${days === 1 ? "Tag" : "Tage"} alt`),
  more: (count) => `und ${count} weitere`,
  woken: (task) => `${task} wurde dafür gestartet.`,
  labels: {
    runs: "Erledigte Läufe",
    failedRuns: "Gescheiterte Läufe",
    articles: "Veröffentlichte Artikel",
    mailsSent: "Gesendete Mails",
    inbound: "Erhaltene Mails",
    outreach: "Anfragen per Mail",
    organisations: "Neue Organisationen",
    proposalsReceived: "Erhaltene Vorschläge",
    proposalsCarriedOut: "Umgesetzte Vorschläge",
    interviews: "Interviews",
    backlinks: "Backlinks",
    actions: "Aktionen (Aufrufe von Werkzeugen)",
    waiting: "Wartet im Posteingang",
    overdue: "Überfällig auf der Arbeitsliste",
    cost: "Kosten",
    visitors: "Besucher",
  },
};

const SHIPPED: Record<string, Words> = { en: english, de: german };

/** The reports' fixed wording in this language; undefined if none is shipped. */
export function shippedWords(language: string): Words | undefined {
  return SHIPPED[new Intl.Locale(language).language];
}

export function wordsFor(language: string): Words {
  return shippedWords(language) ?? english;
}
