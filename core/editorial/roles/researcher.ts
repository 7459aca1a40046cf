import { z } from "zod";
import type { Assignment, Note } from "../../../d1/schema/editorial.ts";
import { runOf } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId } from "../../base/shapes.ts";
import { locateQuote } from "../../corpus/quotes.ts";
import { citationRefusal, pagesOf, sourcesById } from "../../corpus/sources.ts";
import { reportDone } from "../../runs/playbooks/finish.ts";
import type { Probe } from "../../runs/playbooks/probe.ts";
import { QUOTES } from "../fact-check/answers.ts";
import { excerpt } from "../guards/finding.ts";
import { deskSettingsOf, maySearch } from "../pipeline/assignments.ts";
import { searchedSoFar } from "../pipeline/searched.ts";
import { assignmentOfRun, handIn } from "../pipeline/stage-work.ts";
import { MAX_PAPERS, papersRefusal } from "../pipeline/topics.ts";

const MAX_NOTES = 80;

/** The note that has brought a written article back to research. */
function sentToResearch({ articleId, sentBack }: Assignment) {
  return articleId !== null && sentBack?.research ? { ...sentBack, research: sentBack.research } : undefined;
}

function papersOf(row: Assignment): string[] {
  const further = sentToResearch(row)?.research.papers ?? [];
  return [...new Set([...further, ...row.papers, ...row.notes.map(({ source }) => source)])];
}

export const researchProbe: Probe = {
  name: "topic-to-research",
  summary: "There is work if a topic waits for this run to research it.",
  reach: "none",
  async find(ctx, run) {
    const row = await assignmentOfRun(ctx, run);
    if (!row) return undefined;
    const papers = (await sourcesById(ctx, papersOf(row))).filter((source) => !citationRefusal(source));
    const again = sentToResearch(row);
    const work = {
      topic: row.question ?? row.title,
      angle: row.angle,
      articleWords: deskSettingsOf(ctx, row).words,
      papers: papers.map(({ id, title, year, characters }) => ({ id, title, year, characters })),
      searchForMore: (!again && papers.length > 0 && maySearch(row)) || undefined,
      ...(again && {
        editorsNote: again.note,
        furtherSources: again.research.papers,
        notedAlready: row.notes.map(({ source, point }) => ({ source, point })),
      }),
    };
    return { text: JSON.stringify(work), items: [row.id] };
  },
};

async function locateIn(ctx: Context, id: string, notes: Note[]): Promise<(Note | Refusal)[]> {
  const no = await papersRefusal(ctx, [id]);
  if (no) return [no];
  const pages = await pagesOf(ctx, id);
  return notes.map((note) => {
    const quote = locateQuote(pages, note.quote)?.quote;
    return quote
      ? { ...note, quote }
      : refusal("QUOTE_NOT_FOUND", `${excerpt(note.quote)} is not in ${id}, word for word.`);
  });
}

/** The notes with their quotes in the sources' own wording, if code finds every one. */
export async function checkNotes(ctx: Context, notes: Note[], papers: string[]): Promise<Note[] | Refusal> {
  const bySource = Map.groupBy(notes, ({ source }) => source);
  const others = papers.length > 0 ? [...bySource.keys()].filter((id) => !papers.includes(id)) : [];
  if (others.length > 0) return refusal("NOT_CHOSEN", `Use only the papers of your work, not ${others.join(", ")}.`);
  if (bySource.size > MAX_PAPERS) return refusal("TOO_MANY_SOURCES", `Use at most ${MAX_PAPERS} sources.`);
  const looked: (Note | Refusal)[] = [];
  for (const [id, some] of bySource) looked.push(...(await locateIn(ctx, id, some)));
  const faults = looked.filter(refused).map(({ message }) => message);
  if (faults.length > 0)
    return refusal("NOTES_REFUSED", `Mend or leave out these, and submit all notes again:\n${faults.join("\n")}`);
  return looked.flatMap((note) => (refused(note) ? [] : [note]));
}

export const aNote = z.object({
  source: anId,
  point: z.string().trim().min(1).max(400).describe("What the quote shows, and of which group, measure and time"),
  quote: z.string().min(QUOTES.minCharacters).max(QUOTES.maxCharacters).describe("One unbroken passage, word for word"),
});

export const submitResearch = operation({
  name: "research_submit",
  summary:
    "Hand all your notes to the writer, who sees nothing else of the sources. Code looks for each quote in its source. If it finds them all, your run is over.",
  callers: ["agent"],
  reach: "none",
  finishes: true,
  input: z.object({
    notes: z.array(aNote).max(MAX_NOTES),
    notReported: z
      .array(z.object({ source: anId, point: aNote.shape.point.describe("Such as: who paid for the study") }))
      .max(MAX_NOTES)
      .default([])
      .describe("What you looked for in the whole of a source that you have notes on, and did not find"),
    leftOut: z
      .array(z.object({ paper: z.string().max(400), reason: z.string().trim().min(1).max(200) }))
      .max(MAX_NOTES)
      .default([])
      .describe("For each paper that literature_search showed and that you have no notes on: why, in a few words"),
    reply: z
      .string()
      .trim()
      .max(600)
      .optional()
      .describe("Only to an `editorsNote`: what you found, and what you did not"),
  }),
  output: z.object({ message: z.string() }),
  async run(ctx, input) {
    const row = await assignmentOfRun(ctx, runOf(ctx.actor));
    if (row?.stage !== "research")
      return refusal("NO_TOPIC", "No topic waits for notes from this run any more. Finish.");
    const again = sentToResearch(row);
    if (!again && input.notes.length === 0)
      return refusal("INVALID_INPUT", "Give at least one note, or finish with failed and say what is missing.");
    const found = await checkNotes(ctx, input.notes, maySearch(row) ? [] : papersOf(row));
    if (refused(found)) return found;

    const noted = new Set([...row.notes, ...found].map(({ source }) => source));
    const gaps = input.notReported.filter(({ source }) => noted.has(source)).map((gap) => ({ ...gap, quote: "" }));
    const keyOf = ({ source, quote, point }: Note) => `${source} ${quote || point}`;
    const known = new Set(row.notes.map(keyOf));
    const added = [...found, ...gaps].filter((note) => !known.has(keyOf(note)));
    const counts = [...Map.groupBy(added, ({ source }) => source)].map(([id, some]) => [id, some.length]);
    const research = { papers: again?.research.papers ?? [], notes: Object.fromEntries(counts), reply: input.reply };
    const changes = {
      notes: [...row.notes, ...added],
      searched: await searchedSoFar(ctx, row.searched, noted, input.leftOut),
      ...(again && { sentBack: { ...again, research }, papers: papersOf(row) }),
    };
    const message = `The writer has your ${added.length} notes.`;
    return (await handIn(ctx, row, { summary: message, changes, writes: reportDone(ctx, message) })) ?? { message };
  },
});
