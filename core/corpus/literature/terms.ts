import { z } from "zod";
import type { Paper, Terms } from "../../../d1/schema/literature.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { STEMMERS } from "../search/stems.ts";
import { wordsIn } from "../search/terms.ts";

const MAX_CONCEPTS = 5;
/** OpenAlex takes an address of 4,094 bytes, of which the other parameters need up to 700. */
const MAX_QUERY_BYTES = 3000;

/** Terms as a model gives them. */
export const someTerms = z
  .array(z.array(z.string()))
  .describe(
    `Two or three concepts that must all occur in title or abstract, each as its English synonyms: [["knee osteoarthritis", "gonarthrosis"], ["exercise", "training"]]`,
  );

/** No character is left that a service could read as syntax, and lower case keeps `OR` and `NOT` words. */
const plain = (phrase: string) => (phrase.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join(" ");

/** The terms as a service's boolean query. `field` goes before each phrase. */
export function queryOf(terms: Terms, field = ""): string {
  return terms.map((concept) => `(${concept.map((phrase) => `${field}"${phrase}"`).join(" OR ")})`).join(" AND ");
}

/** Terms that are safe to send. A model is asked again after the code `GUARD`. */
export function checkTerms(given: Terms, code = "INVALID_INPUT"): Terms | Refusal {
  const terms = given
    .map((concept) => [...new Set(concept.map(plain))].filter(Boolean))
    .filter((concept) => concept.length > 0);
  if (terms.length === 0 || terms.length > MAX_CONCEPTS)
    return refusal(code, `Give 1 to ${MAX_CONCEPTS} concepts, each with at least one word.`);
  const isLong = encodeURIComponent(queryOf(terms, "TITLE_ABS:")).length > MAX_QUERY_BYTES;
  return isLong ? refusal(code, "The terms are too long for one search. Leave out some synonyms.") : terms;
}

/** As people write them: `knee osteoarthritis, gonarthrosis; exercise`. */
export const termsText = (terms: Terms): string => terms.map((concept) => concept.join(", ")).join("; ");

export function readTerms(text: string): Terms | Refusal {
  return checkTerms(text.split(/[;\n]/).map((concept) => concept.split(",")));
}

/** A text's stems between spaces, so that one such string holds another only word for word. */
export const stemmed = (text: string): string => ` ${wordsIn(text).map(STEMMERS.english).join(" ")} `;

/** Whether title and abstract hold the terms. Without an abstract, one concept in the title has to do. */
export function holdsTerms({ title, abstract }: Pick<Paper, "title" | "abstract">, terms: Terms): boolean {
  const text = stemmed(`${title} ${abstract}`);
  const occurs = (concept: string[]) => concept.some((phrase) => text.includes(stemmed(phrase)));
  return abstract ? terms.every(occurs) : terms.some(occurs);
}
