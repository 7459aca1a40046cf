import { and, eq, gt } from "drizzle-orm";
import { z } from "zod";
import type { Assignment, SentBack } from "../../../d1/schema/editorial.ts";
import { pages } from "../../../d1/schema/publish.ts";
import type { Context, Write } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { anId, aReason, said } from "../../base/shapes.ts";
import { sourcesById } from "../../corpus/sources.ts";
import type { Action, Block } from "../../governance/approvals/view.ts";
import { changesBetween } from "../article-changes.ts";
import { articleAt } from "../articles.ts";
import type { Article } from "../format/article-file.ts";
import type { PlacedClaim } from "../preview.ts";
import { type AtGate, currentOf } from "./assignments.ts";
import { advance } from "./moves.ts";
import { anAssignment, changeAssignment } from "./operations.ts";
import { MAX_PAPERS, papersRefusal } from "./topics.ts";

/** Has the writer work on a draft again. With `papers`, even none, the researcher goes first. */
export function sendBack(ctx: Context, row: Assignment, note: string, papers?: string[]): Write | Refusal {
  const sentBack: SentBack = { note, revision: row.revision ?? 0, research: papers && { papers } };
  const research = papers && { rounds: ctx.settings.articles.correctionRounds };
  return advance(ctx, row, { type: "sent-back", research }, { wish: note, sentBack });
}

export const researchAgain = operation({
  name: "assignment_research",
  summary:
    "Send a draft that waits at a gate back to research, with a note and further sources. The next gate says what became of the note.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({
    id: anAssignment,
    note: aReason.describe("What is missing. The researcher and the writer both get it"),
    papers: z
      .array(anId)
      .max(MAX_PAPERS)
      .default([])
      .describe("Ids of further sources. Without any, the researcher reads again and searches"),
  }),
  output: said,
  run: (ctx, { id, note, papers }) =>
    changeAssignment(ctx, id, "Sent back to research.", async (row) => {
      if (row.desk === "interviews")
        return refusal("WRONG_STAGE", "No model rewrites an interview that was confirmed. Edit it yourself.");
      return (await papersRefusal(ctx, papers)) ?? sendBack(ctx, row, note, [...new Set(papers)]);
    }),
});

export function researchActions({ id, desk }: AtGate): Action[] {
  return desk === "interviews" ? [] : [{ label: "Back to research", operation: researchAgain.name, input: { id } }];
}

async function researchBlocks(ctx: Context, { research }: SentBack, article: Article): Promise<Block[]> {
  if (!research?.notes) return [];
  const { papers, notes, reply } = research;
  const items = (await sourcesById(ctx, [...papers, ...Object.keys(notes)])).map(({ id, title }) => {
    const cited = article.meta.sources.some((source) => source.id === id);
    return { text: title, note: `New notes: ${notes[id] ?? 0}. The article ${cited ? "cites" : "does not cite"} it.` };
  });
  const label = "What the research found";
  return [
    items.length > 0 ? { type: "list", label, items } : { type: "text", label, text: "Nothing new." },
    ...(reply ? [{ type: "text" as const, label: "The researcher says", text: reply }] : []),
  ];
}

/** What became of the note that sent a draft back: what the roles say, beside what code can see. It ends with publication. */
export async function noteBlocks(ctx: Context, shown: AtGate, claims: PlacedClaim[]): Promise<Block[]> {
  const { sentBack } = shown;
  if (!sentBack) return [];
  const { id, article } = await currentOf(ctx, shown);
  if (await ctx.store.one(pages, and(eq(pages.subject, id), gt(pages.revision, sentBack.revision)))) return [];
  const said: Block[] = sentBack.reply ? [{ type: "text", label: "The writer says", text: sentBack.reply }] : [];
  if (sentBack.byCode) return said;
  const changes = changesBetween(await articleAt(ctx, id, sentBack.revision), article, claims);
  const label = "What has changed since the note";
  const research = await researchBlocks(ctx, sentBack, article);
  return [
    { type: "text", label: "It was sent back with this note", text: sentBack.note },
    ...research,
    ...said,
    changes.length === 0
      ? { type: "text", label, text: "Nothing." }
      : { type: "changes", label, changes, folded: shown.progress.base !== undefined },
  ];
}
