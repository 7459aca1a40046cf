import { z } from "zod";
import { oneLine } from "../../base/one-line.ts";
import { locateQuote } from "../../corpus/quotes.ts";
import { missingNumbers } from "../../editorial/claims/numbers.ts";
import { phraseFindings } from "../../editorial/guards/phrases.ts";
import { privateDetailIn } from "./private-details.ts";

const MAX_WORDS = 250;
const MAX_DESCRIPTION = 200;
const MIN_QUOTE = 15;

const statement = z.object({
  text: z.string(),
  quotes: z.array(z.string()).describe("Passages of the pages, word for word, that state all that `text` says"),
});

export const profileDraft = z.object({
  usable: z.boolean().describe("False if the pages are not this organisation's, or do not say what it does"),
  description: statement.describe(`One sentence of at most ${MAX_DESCRIPTION} characters`),
  paragraphs: z.array(statement),
});
export type ProfileDraft = z.infer<typeof profileDraft>;

export interface OwnPage {
  url: string;
  language: string;
  text: string;
}

interface DraftCheck {
  problems: string[];
  evidence: { quote: string; url: string }[];
}

/** What no sentence of a model's may hold in a profile, each with its code. */
export function wordingFaults(text: string, forbiddenPhrases: string[]): [code: string, why: string][] {
  const phrases = phraseFindings({ meta: { title: "", description: "" }, body: text }, forbiddenPhrases);
  const faults: [string, string][] = [];
  if (privateDetailIn(text)) faults.push(["PRIVATE_DETAIL", "it holds a mail address or a telephone number"]);
  if (/https?:|www\.|<\/?[a-z]|\]\(/i.test(text)) faults.push(["MARKUP", "it holds a link or markup"]);
  for (const { message } of phrases) faults.push(["FORBIDDEN_PHRASE", message]);
  return faults;
}

/** Everything that is wrong with a draft, and the passages behind it as the pages have them. */
export function checkProfileDraft(
  { description, paragraphs }: ProfileDraft,
  pages: OwnPage[],
  rules: { name: string; language: string; forbiddenPhrases: string[] },
): DraftCheck {
  const { name, language, forbiddenPhrases } = rules;
  const problems: string[] = [];
  const evidence = new Map<string, string>();
  const texts = pages.map((page) => page.text);
  const lines = new Set(texts.flatMap((text) => text.split("\n").map(oneLine)));
  for (const [n, { text, quotes }] of [description, ...paragraphs].entries()) {
    const fault = (code: string, why: string) =>
      problems.push(`${code} in ${n === 0 ? "the description" : `paragraph ${n}`}: ${why}`);
    const found = quotes.flatMap((quote) => {
      const place = quote.length >= MIN_QUOTE || lines.has(quote) ? locateQuote(texts, quote) : undefined;
      const page = place && pages[place.page - 1];
      if (!page)
        fault(
          "QUOTE_NOT_FOUND",
          `"${quote}" is no whole line of the pages, nor a passage of ${MIN_QUOTE} characters or more`,
        );
      return page ? [{ ...page, text: place.quote }] : [];
    });
    for (const { text: quote, url } of found) evidence.set(quote, url);
    if (quotes.length === 0 || text.trim() === "") fault("UNSUPPORTED", "it needs a text and a quote");
    for (const number of missingNumbers({ text, language }, [...found, { text: name, language }]))
      fault("NUMBER_NOT_QUOTED", `${number} is in none of its quotes`);
    for (const [code, why] of wordingFaults(text, forbiddenPhrases)) fault(code, why);
  }
  const words = paragraphs.flatMap(({ text }) => text.match(/\S+/g) ?? []).length;
  if (words === 0 || words > MAX_WORDS)
    problems.push(`LENGTH: the paragraphs have ${words} words, and need 1 to ${MAX_WORDS}`);
  if (description.text.length > MAX_DESCRIPTION)
    problems.push(`LENGTH: the description is over ${MAX_DESCRIPTION} characters`);
  return { problems, evidence: [...evidence].map(([quote, url]) => ({ quote, url })) };
}
