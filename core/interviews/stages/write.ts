import { z } from "zod";
import type { Interview, InterviewText } from "../../../d1/schema/interviews.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { privateDetailIn } from "../../directory/profiles/private-details.ts";
import { isOriginal } from "../../editorial/articles.ts";
import { missingNumbers } from "../../editorial/claims/numbers.ts";
import { draft } from "../../editorial/draft.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { articleOf } from "../article.ts";
import { labelsOf } from "../labels.ts";
import { sendLink } from "../links.ts";
import { inventedQuotations, ownWords } from "../quotations.ts";
import { ATTEMPTS, type Made, type StageWork } from "./stage-work.ts";

const proposal = draft.omit({ body: true, slug: true, keyword: true, searchTitle: true }).extend({
  moreToCome: z.boolean().describe("True if questions are open and they have not said that this is all"),
  introduction: z.string().max(1000).describe("Two or three plain sentences on who is speaking"),
  answers: z.array(
    z.object({
      question: z.int().describe("Its `n`"),
      passages: z.array(z.string()).describe("Whole sentences of theirs, word for word. Each item becomes a paragraph"),
    }),
  ),
});

type Proposed = Omit<z.infer<typeof proposal>, "moreToCome">;
type Material = Pick<Interview, "questions" | "writings" | "notes" | "wishes">;

/** The model's proposal with every passage in the person's own wording, if code finds all that it quotes or counts. */
export function checkText(
  { answers, ...ours }: Proposed,
  row: Material,
  organisation: string,
): InterviewText | Refusal {
  const written = row.writings.map(({ text }) => text);
  const faults: string[] = [];
  const theirs = (passage: string) => {
    const found = ownWords(written, passage);
    if (!found || row.questions.some(({ text }) => found.includes(text)))
      faults.push(`Not whole sentences of theirs: ${passage}`);
    return found ?? "";
  };
  const exchanges = row.questions
    .map(({ text }, n) => ({
      question: text,
      passages: answers.filter(({ question }) => question === n + 1).flatMap(({ passages }) => passages.map(theirs)),
    }))
    .filter(({ passages }) => passages.length > 0);
  const passages = exchanges.flatMap(({ passages }) => passages);
  const { language } = row.wishes;
  const frame = [ours.title, ours.description, ours.introduction];
  const known = [...passages, ...row.notes.map(({ quote }) => quote), organisation].map((text) => ({ text, language }));
  for (const text of frame) {
    faults.push(
      ...inventedQuotations(text, passages).map((words) => `In quotation marks, but in no passage: ${words}`),
    );
    faults.push(
      ...missingNumbers({ text, language }, known).map(
        (number) => `The number ${number} is in no passage and no note.`,
      ),
    );
  }
  const detail = privateDetailIn([...frame, ...passages].join("\n"));
  if (detail) faults.push(`Leave out the sentence with ${detail}: no mail address or telephone number is published.`);
  if (exchanges.length === 0) faults.push("No question has an answer.");
  return faults.length > 0 ? refusal("GUARD", faults.join("\n")) : { ...ours, ...labelsOf(ours.title), exchanges };
}

/** Makes the text from what they have written, and sends them the link to it. */
export const write: StageWork = (ctx, { row, contact, ask }) => {
  const { site, articles } = ctx.settings;
  const mustWrite = row.complete || row.text !== null;
  const work = {
    job: "interview-text",
    organisation: contact.name,
    person: contact.person,
    language: row.wishes.language,
    categories: site.categories,
    forbiddenPhrases: articles.forbiddenPhrases,
    notes: row.notes.map(({ point, quote }) => ({ point, quote })),
    questions: row.questions.map(({ text }, n) => ({ n: n + 1, text })),
    writings: row.writings,
    textTheySaw: row.text ?? undefined,
    mustWrite,
  };
  return askUntilAccepted(
    ask,
    { work, schema: proposal, attempts: ATTEMPTS },
    async ({ moreToCome, ...answer }): Promise<Made | Refusal> => {
      if (moreToCome && !mustWrite) return { summary: "More answers are to come.", event: "incomplete" };
      const text = checkText(answer, row, contact.name);
      if (refused(text)) return text;
      const made = await articleOf(ctx, row, text, contact.name);
      if (refused(made)) return made;
      const original = await isOriginal(ctx, made.article);
      if (refused(original)) return refusal("GUARD", `${original.message} Slug and keyword follow the title.`);
      const writes = sendLink(ctx, row, contact);
      return { summary: "Wrote the text, which waits for their confirmation.", changes: { text }, writes };
    },
  );
};
