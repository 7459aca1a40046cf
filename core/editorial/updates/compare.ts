import { z } from "zod";
import type { Source } from "../../../d1/schema/corpus.ts";
import { BEARINGS, type Comparison } from "../../../d1/schema/updates.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { locateQuote } from "../../corpus/quotes.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { QUOTES } from "../fact-check/answers.ts";
import { type Claim, claimsOf } from "../fact-check/claims.ts";
import type { Article } from "../format/article-file.ts";
import { excerpt } from "../guards/finding.ts";

/** Enough for a paper's abstract and methods. The researcher reads all of it if it matters. */
const PAPER_CHARACTERS = 16_000;
const ARTICLE_CHARACTERS = 12_000;

const answer = z.object({
  articles: z.array(
    z.object({
      n: z.int().describe("The article's number"),
      reason: z.string().max(400).describe("One or two sentences for the editor"),
      verdict: z.enum(BEARINGS),
      claim: z.int().nullable().describe("The number of the claim that the paper bears on most"),
      quote: z.string().nullable().describe("One unbroken passage of the paper that shows it, word for word"),
    }),
  ),
});

export type Finding = Pick<Comparison, "reason" | "claim" | "quote"> & { verdict: (typeof BEARINGS)[number] };

export const callsForUpdate = (verdict: Comparison["verdict"]): verdict is "contradicts" | "extends" =>
  verdict === "contradicts" || verdict === "extends";

/** What an article states and concludes. Of a long one the assessment is kept, and then as much as fits from the start. */
function statementsOf(article: Article): Claim[] {
  const claims = claimsOf(article).filter(({ kind }) => kind === "cited" || kind === "assessment");
  let room = ARTICLE_CHARACTERS;
  return claims.filter(({ kind, text }) => {
    room -= text.length;
    return room >= 0 || kind === "assessment";
  });
}

/** A finding for each article, if the answer has one, and the paper holds the quote of each that would start an update. */
export function findingsIn(said: z.infer<typeof answer>, claims: string[][], pages: string[]): Finding[] | Refusal {
  const read = claims.map((own, at): Finding | string => {
    const given = said.articles.find(({ n }) => n === at + 1);
    if (!given) return `Article ${at + 1} has no answer.`;
    const { verdict, reason } = given;
    const words = given.quote ?? "";
    const fits = words.length >= QUOTES.minCharacters && words.length <= QUOTES.maxCharacters;
    const quote = (fits && locateQuote(pages, words)?.quote) || null;
    const claim = own[(given.claim ?? 0) - 1] ?? null;
    if (callsForUpdate(verdict) && !quote)
      return `Article ${at + 1}: ${excerpt(words)} is not ${QUOTES.minCharacters} to ${QUOTES.maxCharacters} characters of the paper, word for word.`;
    if (verdict === "contradicts" && !claim) return `Article ${at + 1}: name the claim that is contradicted.`;
    return { verdict, reason, claim, quote };
  });
  const faults = read.filter((one) => typeof one === "string");
  return faults.length > 0 ? refusal("GUARD", faults.join("\n")) : read.filter((one) => typeof one !== "string");
}

/** One ask about a paper and all the articles on its subject. The findings come in the articles' order. */
export function compare(
  ask: Ask,
  paper: Source,
  pages: string[],
  articles: (Article & { question?: string })[],
): Promise<Finding[] | Refusal> {
  const statements = articles.map(statementsOf);
  const claims = statements.map((own) => own.map(({ text }) => text));
  const text = pages.join("\n");
  const work = {
    job: "compare",
    paper: {
      title: paper.title,
      year: paper.year,
      onlyAbstract: paper.extent === "record",
      isCut: text.length > PAPER_CHARACTERS,
      text: text.slice(0, PAPER_CHARACTERS).toWellFormed(),
    },
    articles: articles.map(({ meta, question }, at) => ({
      n: at + 1,
      question,
      title: meta.title,
      description: meta.description,
      cites: meta.sources.filter(({ term }) => !term).map(({ title, year }) => (year ? `${title} (${year})` : title)),
      claims: statements[at]?.map(({ text, certainty }, n) => ({ n: n + 1, claim: text, certainty })),
    })),
  };
  return askUntilAccepted(ask, { work, schema: answer, attempts: 2 }, async (said) => findingsIn(said, claims, pages));
}
