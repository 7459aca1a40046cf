import type { Base64PDFSource, MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { z } from "zod";
import type { firstReading, Item, secondReading } from "../../core/corpus/extraction/format.ts";
import { answering, fieldsAsked, openingOf, type Role } from "./conversation.ts";
import { jobOf, playing } from "./jobs.ts";

const TOPICS: [Item["topic"], RegExp][] = [
  ["design", /\b(randomi[sz]|cohort|cross-?over|double-blind|this study|this paper|studie|inhaltsanalyse)/i],
  ["size", /\bn ?= ?\d|\d (participants|patients|subjects|adults|teilnehmer|personen)/i],
  ["group", /\b(control|placebo|groups?|gruppen?)\b/i],
  ["time-point", /\d (weeks|days|months|wochen|tage|monate)/i],
  ["figure", /\d ?(%|±)/],
];
const ITEMS_PER_TOPIC = 2;
const WRONG_SPREAD = { fault: "wrong-spread", correction: "The paper reports standard errors." } as const;
const STANDARD_ERROR = /\bS\.?E\.?M\b|standard error/;

const asksFor = (request: MessageCreateParams, field: string) =>
  openingOf(request).startsWith("<paper>") && fieldsAsked(request).includes(field);

function sentencesOf(request: MessageCreateParams): { quote: string; page: number }[] {
  const text = /<paper>\n.*\n([\s\S]*)<\/paper>/.exec(openingOf(request))?.[1] ?? "";
  const [unmarked = "", ...marked] = text.split(/^\[page \d+\]$/m);
  return (marked.length > 0 ? marked : [unmarked]).flatMap((page, n) =>
    page
      .split(/(?<=[.!?])\s+(?=\p{Lu})|\n+/u)
      .filter((quote) => quote.length >= 30 && quote.length <= 300)
      .map((quote) => ({ quote, page: n + 1 })),
  );
}

function commonWords(text: string): string[] {
  const uses = Map.groupBy(text.toLowerCase().match(/\p{L}{7,}/gu) ?? [], (word) => word);
  return [...uses].sort(([, a], [, b]) => b.length - a.length).map(([word]) => word);
}

/** Takes the first sentences that look like each topic. It cannot translate, and it takes every ± for a deviation. */
const extractor: Role = {
  plays: (request) => asksFor(request, "keywords"),
  answer(request) {
    const sentences = sentencesOf(request);
    const text = sentences.map(({ quote }) => quote).join(" ");
    const items = TOPICS.flatMap(([topic, pattern]) =>
      sentences
        .filter(({ quote }) => pattern.test(quote))
        .slice(0, ITEMS_PER_TOPIC)
        .map((found) => ({
          ...found,
          topic,
          statement: found.quote,
          group: null,
          timePoint: null,
          spread: found.quote.includes("±") ? ("SD" as const) : null,
        })),
    );
    return answering({
      language: text.split(" und ").length > text.split(" and ").length ? "de" : "en",
      summary: sentences
        .filter(({ quote }) => quote.endsWith("."))
        .slice(0, 2)
        .map(({ quote }) => quote)
        .join(" "),
      keywords: commonWords(text).slice(0, 10),
      items,
    } satisfies z.infer<typeof firstReading>);
  },
};

/** Objects to every deviation in a paper that speaks of standard errors. */
const checker: Role = {
  plays: (request) => asksFor(request, "objections"),
  answer(request) {
    const proof = sentencesOf(request).find(({ quote }) => STANDARD_ERROR.test(quote));
    const deviations = [...openingOf(request).matchAll(/^(\d+)\. \[[^\]]*spread: SD\]/gm)];
    const objections = proof ? deviations.map(([, item]) => ({ item: Number(item), ...WRONG_SPREAD, ...proof })) : [];
    return answering({ objections } satisfies z.infer<typeof secondReading>);
  },
};

const longWords = (text: string) => [...new Set(text.toLowerCase().match(/\p{L}{4,}/gu))];

/** The two longest words, without synonyms. */
export function termsFor(question: string): string[][] {
  return longWords(question)
    .toSorted((a, b) => b.length - a.length)
    .slice(0, 2)
    .map((word) => [word]);
}

const termMaker = playing<{ question: string }>("terms", ({ question }) => ({ terms: termsFor(question) }));

type Hit = { number: number; title: string; abstract: string };

/** It knows one criterion: "no WORD" leaves out the papers that have the word. */
const screener = playing<{ criteria: string; papers: Hit[] }>("screen", ({ criteria, papers }) => {
  const unwanted = [...criteria.toLowerCase().matchAll(/\b(?:no|keine) (\p{L}+)/gu)].map(([, word]) => word);
  const verdicts = papers.map(({ number, title, abstract }) => {
    const word = `${title} ${abstract}`
      .toLowerCase()
      .split(/\P{L}+/u)
      .find((one) => unwanted.includes(one));
    const reason = word
      ? `It is about ${word}, which the criteria rule out.`
      : "It has no word that the criteria rule out.";
    return { number, reason, keep: word === undefined };
  });
  return { verdicts };
});

/** It cannot see, so it gives the text that the page comes with. */
const transcriber: Role = {
  plays: (request) => jobOf(request)?.job === "transcribe",
  async answer(request) {
    const [document] = request.messages.map(({ content }) => content[0]);
    const { source } = document as { source: Base64PDFSource };
    const { extractText } = await import("unpdf");
    const { text } = await extractText(new Uint8Array(Buffer.from(source.data, "base64")));
    const page = jobOf<{ page: number }>(request)?.page;
    return answering({ text: text[0] || `A rehearsal cannot see, so this stands for the text of page ${page}.` });
  },
};

export const corpusRoles: Role[] = [transcriber, extractor, checker, termMaker, screener];
