import { z } from "zod";
import { checked } from "../../base/input-faults.ts";
import { oneLine } from "../../base/one-line.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { excerpt } from "../guards/finding.ts";

const plain = (min: number, max: number) =>
  z
    .string()
    .overwrite((text) => oneLine(text.normalize().replace(/\p{Cf}/gu, "")))
    .min(min)
    .max(max);
const aWord = plain(2, 60).regex(/^[^,:]*$/, "must hold no comma or colon");

export const aDefinition = z.object({
  term: aWord,
  definition: plain(10, 400).describe("One or two plain sentences that say what the term means, and nothing else"),
  forms: z.array(aWord).max(12).default([]).describe("Plurals, inflections and abbreviations that open it too"),
});
export type Definition = z.output<typeof aDefinition>;

const words = (pattern: string) => new RegExp(`(?<![\\p{L}\\p{N}])(?:${pattern})(?![\\p{L}\\p{N}])`, "giu");

/** What marks a text as more than a definition. The fact checker judges the rest, in each sentence that cites an entry. */
const BEYOND_A_DEFINITION: [RegExp, string][] = [
  [/\[\s*@|https?:\/\/|www\./gi, "is a citation or an address"],
  [
    words(
      "\\d[\\d.,]* ?(?:%|per ?cent|prozent)|\\d+ (?:of|in|out of|von) \\d+|[np] ?= ?[\\d.,]+|" +
        "\\d+ (?:participants|patients|people|teilnehmende\\p{L}*|patient\\p{L}*|personen)",
    ),
    "is a figure from a study",
  ],
  [
    words(
      "(?:is|are) (?:generally |completely |very |considered )?(?:safe|harmless)|(?:no|without) side effects|" +
        "(?:ist|sind|gilt als|gelten als) (?:völlig |sehr )?(?:sicher|unbedenklich|harmlos)|(?:keine|ohne) nebenwirkungen",
    ),
    "is a claim of safety",
  ],
  [
    words(
      "cures|heals|prevents|proven to|(?:is|are) (?:highly |very )?effective|(?:studies|trials) (?:show|have shown|found)|" +
        "heilt|beugt|nachweislich|(?:ist|sind) (?:sehr |hoch)?wirksam|(?:hilft|wirkt) (?:gegen|bei)|studien (?:zeigen|belegen)",
    ),
    "is a claim of an effect",
  ],
];

/** Why this is more than a definition, as far as code can tell. A figure that is part of the term is none from a study. */
export function definitionRefusal({ term, forms, definition }: Definition): Refusal | undefined {
  const text = [term, ...forms, definition].join("\n").normalize("NFKC");
  const isOfTerm = (found: string) => /^\d/.test(found) && term.includes(found);
  for (const [pattern, what] of BEYOND_A_DEFINITION) {
    const found = text.match(pattern)?.find((one) => !isOfTerm(one));
    if (found)
      return refusal(
        "NOT_A_DEFINITION",
        `In "${term}", ${excerpt(found)} ${what}. An entry only says what a term means, or what a thing is meant for.`,
      );
  }
}

/** Entries as a person edits them, each as `term, other form: definition`. */
export function writeDefinitions(definitions: Definition[]): string {
  return definitions.map(({ term, forms, definition }) => `${[term, ...forms].join(", ")}: ${definition}`).join("\n\n");
}

export function readDefinitions(text: string): Definition[] | Refusal {
  const definitions: Definition[] = [];
  for (const paragraph of text.split(/\n\s*\n/).filter((one) => one.trim())) {
    const colon = paragraph.indexOf(":");
    const [term, ...forms] = paragraph.slice(0, Math.max(0, colon)).split(",");
    const data = checked(aDefinition, { term, forms, definition: paragraph.slice(colon + 1) });
    if (refused(data)) {
      const cure = 'Write each entry as "term, other form: definition", with an empty line after it.';
      return refusal("INVALID_INPUT", `${excerpt(paragraph)} cannot be read. ${cure}\n${data.message}`);
    }
    definitions.push(data);
  }
  return definitions;
}
