import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { Reply } from "../stand-ins/anthropic/answerer.ts";
import { calling, callsOf, offers, type Role, saying, textOf } from "./conversation.ts";

const WANTS_ARTICLE = /\b(?:draft|write|schreibe?)\b.*?\b(?:on|about|über)\s+(?:the\s+)?(.{3,190})/is;
const WANTS_GATE = /approv|gate|wait|freigab/i;
const WANTS_REASON = /\b(why|what ran|runs?|warum)\b/i;

/** The latest turn of a chat: what the desk said of how things stand, what the person wrote, and the request from there on. */
export function turnOf(request: MessageCreateParams): { context: string; text: string; turn: MessageCreateParams } {
  const start = request.messages.findLastIndex(
    ({ role, content }) => role === "user" && textOf(content).includes("<now>"),
  );
  const blocks = request.messages[start]?.content;
  const [context = "", text = ""] = Array.isArray(blocks) ? blocks.map((block) => textOf([block])) : [];
  return { context, text, turn: { ...request, messages: request.messages.slice(start) } };
}

type Listed<Item> = { items: Item[] };
type Found = Listed<{ id: string; title: string }>;

function proposeArticle(turn: MessageCreateParams, topic: string): Reply {
  const [search] = callsOf<Found>(turn, "source_search");
  if (!search) return calling(["source_search", { query: topic, limit: 2 }]);
  const papers = search.output?.items ?? [];
  if (papers.length === 0) return saying(`The library has nothing on "${topic}". Add sources first.`);
  const [proposal] = callsOf(turn, "topic_add");
  const title = topic.charAt(0).toUpperCase() + topic.slice(1);
  if (!proposal) return calling(["topic_add", { title, papers: papers.map(({ id }) => id) }]);
  if (!proposal.output) return saying("That could not be proposed. It may be under way already; !status shows it.");
  return saying(
    `I found these, and propose an article from them:\n\n${papers.map(({ title }) => `- ${title}`).join("\n")}`,
  );
}

function showGate(turn: MessageCreateParams): Reply {
  const [inbox] = callsOf<Found>(turn, "approval_list");
  if (!inbox) return calling(["approval_list", { limit: 1 }]);
  const [first] = inbox.output?.items ?? [];
  if (!first) return saying("Nothing waits for you.");
  return callsOf(turn, "approval_show").length === 0
    ? calling(["approval_show", { id: first.id }])
    : saying("That one is yours to decide.");
}

function explainRuns(turn: MessageCreateParams): Reply {
  const [runs] = callsOf<Listed<{ task: string; state: string; summary: string | null }>>(turn, "run_list");
  if (!runs) return calling(["run_list", { limit: 20 }]);
  const ended = (runs.output?.items ?? []).filter(({ task, summary }) => summary && !/-chat$|^matrix-/.test(task));
  const lines = ended.slice(0, 5).map(({ task, state, summary }) => `- ${task}, ${state}: ${summary}`);
  return saying(lines.length > 0 ? `The latest runs:\n\n${lines.join("\n")}` : "Nothing has run lately.");
}

function searchLibrary(turn: MessageCreateParams, text: string): Reply {
  const [search] = callsOf<Found>(turn, "source_search");
  if (!search) return calling(["source_search", { query: text.slice(0, 1000), limit: 5 }]);
  const titles = (search.output?.items ?? []).map(({ title }) => `- ${title}`);
  const hint = 'A rehearsal also understands "draft a piece on …", "what waits?" and "what ran?".';
  return saying(
    `${titles.length > 0 ? `The library has:\n\n${titles.join("\n")}` : "The library has nothing on that."}\n\n${hint}`,
  );
}

const deskChat: Role = {
  plays: (request) => offers(request, "topic_add"),
  answer(request) {
    const { text, turn } = turnOf(request);
    const topic = WANTS_ARTICLE.exec(text)?.[1];
    if (topic) return proposeArticle(turn, topic.replace(/[.?!]+$/, ""));
    if (WANTS_GATE.test(text)) return showGate(turn);
    return WANTS_REASON.test(text) ? explainRuns(turn) : searchLibrary(turn, text);
  },
};

/** Draws a table's first two columns as bars. */
function chartCommand(table: string, out: string): string {
  const script = `
    import fs from "node:fs"; import Papa from "papaparse";
    const title = ${JSON.stringify(table)};
    const { data: [[x, y], ...rows], meta } = Papa.parse(fs.readFileSync(title, "utf8"), { skipEmptyLines: "greedy" });
    const withPoint = (value) => (meta.delimiter === ";" ? value.replace(/^(-?\\d+),(\\d{1,2})$/, "$1.$2") : value);
    const cells = rows.map(([label, value = ""]) => [label, withPoint(value)]);
    fs.writeFileSync(".table.csv", Papa.unparse([["label", "value"], ...cells], { delimiter: meta.delimiter }));
    const encoding = { x: { field: "label", title: x, sort: null }, y: { field: "value", title: y, type: "quantitative" } };
    console.log(JSON.stringify({ title, width: 400, data: { url: ".table.csv" }, mark: "bar", encoding }));`;
  return `set -e; node --input-type=module >.spec.json <<'END'${script}\nEND\nchart .spec.json ${out}`;
}

const workChat: Role = {
  plays: (request) => offers(request, "shell"),
  answer(request) {
    const { context, text, turn } = turnOf(request);
    const [ran] = callsOf<{ exitCode: number; output: string; saved: string[] }>(turn, "shell");
    if (ran && !ran.output) return saying("The command could not be run.");
    if (ran?.output) {
      const { exitCode, output, saved } = ran.output;
      const shown = output.trimEnd().replace(/^/gm, "    ");
      return saying(
        [saved.length > 0 ? `I made ${saved.join(", ")}.` : `It ended with code ${exitCode}.`, shown].join("\n\n"),
      );
    }
    const files: { name: string }[] = JSON.parse(/^Files: (.*)$/m.exec(context)?.[1] ?? "[]");
    const table = files.find(({ name }) => /\.[ct]sv$/i.test(name))?.name;
    if (text.startsWith("$ ")) return calling(["shell", { command: text.slice(2) }]);
    if (!table) return saying('Add a CSV file and I chart it. A rehearsal also runs a message that opens with "$ ".');
    return calling(["shell", { command: chartCommand(table, /pdf/i.test(text) ? "chart.pdf" : "chart.svg") }]);
  },
};

export const chatRoles: Role[] = [deskChat, workChat];
