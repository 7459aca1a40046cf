import { z } from "zod";
import type { Note } from "../../../d1/schema/editorial.ts";
import { refusal } from "../../base/refusal.ts";
import { phraseRefusal } from "../../editorial/draft.ts";
import { textRefusal } from "../../mail/outbound/text-guard.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { numbered, writeTo } from "../letters.ts";
import { inventedQuotations } from "../quotations.ts";
import { ATTEMPTS, type StageWork } from "./stage-work.ts";

const MAX_LENGTH = 300;
const MIN_DETAIL = 4;

const proposal = z.object({
  questions: z.array(
    z.object({
      note: z.int().describe("The `n` of the note that it rests on"),
      detail: z
        .string()
        .describe("A name, term or figure that stands letter for letter both in that note and in the question"),
      text: z.string().describe(`The question, on one line of at most ${MAX_LENGTH} characters`),
    }),
  ),
});

type Proposed = z.infer<typeof proposal>["questions"][number];

interface Ground {
  wished: number;
  notes: Note[];
  organisation: string;
}

const holds = (text: string, part: string) => text.toLowerCase().includes(part.trim().toLowerCase());

function faultOf(
  { text, note: n, detail }: Proposed,
  earlier: Proposed[],
  { notes, organisation }: Ground,
): string | undefined {
  const note = notes[n - 1];
  if (!note) return `there is no note ${n}`;
  const noted = `${note.point}\n${note.quote}`;
  if (!text.includes("?") || text.includes("\n") || text.length > MAX_LENGTH) return "it is not one short question";
  if (detail.trim().length < MIN_DETAIL || holds(organisation, detail))
    return "its detail is too short, or only the organisation's name";
  if (!holds(noted, detail) || !holds(text, detail)) return `its detail is not both in note ${n} and in the question`;
  if (earlier.some((other) => holds(other.detail, detail))) return "an earlier question has the same detail";
  if (inventedQuotations(text, [note.quote]).length > 0) return `it quotes what note ${n} does not`;
  return textRefusal(text, `${noted}\n${organisation}`)?.message;
}

/** Why these questions cannot be sent; empty if they can. */
export function questionFaults(questions: Proposed[], ground: Ground): string[] {
  if (questions.length !== ground.wished) return [`Give exactly ${ground.wished} questions, not ${questions.length}.`];
  return questions.flatMap((question, n) => {
    const fault = faultOf(question, questions.slice(0, n), ground);
    return fault ? [`Question ${n + 1}: ${fault}`] : [];
  });
}

/** Writes the questions from the notes and mails them. */
export const askQuestions: StageWork = (ctx, { row, contact, ask }) => {
  const { questions: wished, language, form } = row.wishes;
  const notes = row.notes.map(({ point, quote }, n) => ({ n: n + 1, point, quote }));
  const { forbiddenPhrases } = ctx.settings.articles;
  const work = {
    job: "interview-questions",
    organisation: contact.name,
    count: wished,
    language,
    form,
    forbiddenPhrases,
    notes,
  };
  return askUntilAccepted(ask, { work, schema: proposal, attempts: ATTEMPTS }, async (answer) => {
    const faults = questionFaults(answer.questions, { wished, notes: row.notes, organisation: contact.name });
    const questions = answer.questions.map(({ text, note }) => ({ text: text.trim(), note }));
    const no = faults.length > 0 ? refusal("GUARD", faults.join("\n")) : phraseRefusal(ctx, numbered(questions));
    const writes = writeTo(ctx, row, contact, "questions", (words) => words.questions(numbered(questions)));
    return no ?? { summary: `Wrote ${wished} questions.`, changes: { questions }, writes };
  });
};
