import { type Refusal, refused } from "../../base/refusal.ts";
import type { Facts, PublicFacts } from "./facts.ts";

const LABELS: Record<string, [en: string, de?: string]> = {
  runs: ["Runs completed", "Erledigte Läufe"],
  failedRuns: ["Runs failed", "Gescheiterte Läufe"],
  articles: ["Articles published", "Veröffentlichte Artikel"],
  mailsSent: ["Mails sent", "Gesendete Mails"],
  inbound: ["Mails received", "Erhaltene Mails"],
  outreach: ["Outreach mails", "Anfragen per Mail"],
  organisations: ["Organisations added", "Neue Organisationen"],
  proposalsReceived: ["Proposals received", "Erhaltene Vorschläge"],
  proposalsCarriedOut: ["Proposals carried out", "Umgesetzte Vorschläge"],
  interviews: ["Interviews"],
  backlinks: ["Backlinks"],
  actions: ["Actions (tool calls)"],
  waiting: ["Waiting in the inbox"],
  overdue: ["Overdue on the worklist"],
  cost: ["Cost"],
  visitors: ["Visitors"],
};

function figureLines(figures: Facts["figures"], german: boolean, currency = ""): string[] {
  return Object.entries(figures).map(([name, value]) => {
    const [en, de = en] = LABELS[name] ?? [name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)];
    const shown = value === null ? "unknown" : name === "cost" ? `${currency} ${value.toFixed(2)}` : value;
    return `${german ? de : en}: ${shown}`;
  });
}

const bullets = (lines: string[]) => lines.map((line) => `- ${line.replace(/\s+/g, " ")}`).join("\n");

export type Section = [heading: string, lines: string[]];

/** The operator's report: the model's words, or why there are none, and then what code has counted. */
export function operatorText(prose: string | Refusal, facts: Facts, currency: string, more: Section[]): string {
  const sections: Section[] = [
    ["Figures", figureLines(facts.figures, false, currency)],
    ["Published", facts.open.published],
    [
      "What ran",
      facts.open.ran.map(({ task, done, failed }) => `${task}: ${done} done${failed > 0 ? `, ${failed} failed` : ""}`),
    ],
    [
      "What went wrong",
      [...facts.incidents, ...facts.failures.map(({ task, code, times }) => `${task}: ${code ?? "failed"} × ${times}`)],
    ],
    ...more,
    ["Next", facts.next.map(({ task, at }) => `${at} ${task}`)],
  ];
  return [
    refused(prose) ? `Figures only. ${prose.message}` : prose,
    ...sections.filter(([, lines]) => lines.length > 0).map(([heading, lines]) => `${heading}\n${bullets(lines)}`),
  ].join("\n\n");
}

/** The page for the activity log. It is given nothing but public facts. */
export function publicPage(
  day: string,
  language: string,
  facts: PublicFacts,
): { day: string; title: string; markdown: string } {
  const german = language.startsWith("de");
  const title = `${german ? "Tagesbericht" : "Daily report"} ${day}`;
  const heading = german ? "## Die letzten 24 Stunden" : "## The last 24 hours";
  return {
    day,
    title,
    markdown: [heading, bullets(figureLines(facts.figures, german))].join("\n\n"),
  };
}
