import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { type Source, sources } from "../../../d1/schema/corpus.ts";
import { keys } from "../../../r2-assets/keys.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { asWork } from "../../model/ask.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { IDLE, refusedOutcome } from "../../runs/task.ts";
import { sideBySide } from "../../work/side-by-side.ts";
import { mergeInto, ownDetailsOf } from "../import/merge.ts";
import { withoutReferences } from "../readers/reference-list.ts";
import { sourceRecord } from "../readers/source-record.ts";
import { IS_CURRENT, insertSource, pagesOf, sourceIdOf } from "../sources.ts";
import { type Original, withOriginal } from "./original.ts";
import { isShortened, isTranscribed, TRANSCRIBED, UNREAD } from "./pages.ts";

export const TRANSCRIBER = "transcriber";
const PAGES_AT_ONCE = 3;

const transcription = z.object({ text: z.string().describe("All of the page, word for word") });

/** A run's subject: the source, and after it the pages. */
export const subjectFor = (source: string, pages: number[]): string => [source, ...pages].join(" ");

/** A page is kept as it comes, among the files that go after a day, so that another attempt does not pay for it again. */
const keyOf = (source: string, page: number) => keys.upload(`transcribed-${source}-${page}`);

async function transcribe(
  ctx: Context,
  ask: Ask,
  id: string,
  pdf: Original,
  page: number,
  read: string,
): Promise<string | Refusal> {
  const kept = await ctx.files.get(keyOf(id, page));
  if (kept) return kept.json<string>();
  const data = Buffer.from(await pdf.page(page)).toString("base64");
  const answer = await ask(
    [
      { type: "document", source: { type: "base64", media_type: "application/pdf", data } },
      { type: "text", text: asWork({ job: "transcribe", page }) },
    ],
    transcription,
  );
  if (refused(answer)) return refusal(answer.code, `Page ${page}: ${answer.message}`, answer.details);
  const text = answer.text.normalize().toWellFormed().trim();
  if (isShortened(text, read))
    return refusal("BAD_ANSWER", `Page ${page}: The model left out much of the page's text.`);
  await ctx.files.putJson(keyOf(id, page), text);
  return text;
}

/** A source's text never changes, so the new pages make a new source, which takes its place as a fuller text would. */
async function successor(ctx: Context, old: Source, pageTexts: string[]): Promise<{ id: string; writes: Write }> {
  const { seq: _seq, ownerId: _owner, ...details } = old;
  const record = sourceRecord({ text: pageTexts.join("\n\n") });
  const id = sourceIdOf(record);
  const fresh = { summary: null, keywords: [], extraction: null, extractionNote: null, retrievedAt: ctx.now() };
  const text = { id, pages: pageTexts.length, characters: record.text.length, extent: "full" as const };
  // A scan is named after its file until there is a text to name it by.
  const isUnnamed = old.characters === 0 && /\.pdf$/i.test(old.title);
  const opening = isUnnamed && isTranscribed(pageTexts[0]) && pageTexts[0]?.slice(TRANSCRIBED.length).trim();
  const title = opening ? sourceRecord({ text: opening }).title : old.title;
  const isCurrent = ctx.store.exists(sources, and(eq(sources.id, old.id), isNull(sources.replacedBy)));
  const compared = old.compared && old.characters > 0;
  const writes = [
    onlyIf(isCurrent, "REPLACED", "Another text has replaced it meanwhile."),
    await insertSource(
      ctx,
      { ...details, ...fresh, ...text, title, compared, ownDetails: ownDetailsOf(old) },
      pageTexts,
    ),
    ctx.store.update(sources, { replacedBy: null, trashedAt: null }, eq(sources.id, id)),
    id !== old.id && mergeInto(ctx, old, id),
  ];
  return { id, writes };
}

async function transcribed(ctx: Context, ask: Ask, source: Source, wanted: number[]): Promise<string[] | Refusal> {
  const stored = await pagesOf(ctx, source.id);
  return withOriginal(ctx, source, async (pdf) => {
    const pages = Array.from({ length: pdf.count }, (_, n) => stored[n] ?? UNREAD);
    const no = await sideBySide(wanted, PAGES_AT_ONCE, async (page) => {
      const text = await transcribe(ctx, ask, source.id, pdf, page, stored[page - 1] ?? "");
      if (refused(text)) return text;
      pages[page - 1] = text;
    });
    if (no) return no;
    const evidence = withoutReferences(pages);
    if (wanted.every((page) => !evidence[page - 1])) {
      await ctx.files.delete(wanted.map((page) => keyOf(source.id, page)));
      return refusal("NO_TEXT", "The model found no text on these pages.");
    }
    return pages.map((text, n) => (wanted.includes(n + 1) ? `${TRANSCRIBED}\n\n${evidence[n]}` : text));
  });
}

export const transcriber: Routine = {
  name: "transcription",
  summary:
    "Transcribes the pages of a PDF that a person has asked for: of a scan, or with unreadable glyphs or a table.",
  reach: "none",
  async run(ctx, run, ask) {
    const [id = "", ...numbers] = run.subject?.split(" ") ?? [];
    const source = await ctx.store.one(sources, and(eq(sources.id, id), IS_CURRENT));
    if (!source) return IDLE;
    const wanted = numbers.map(Number);
    const pages = await transcribed(ctx, ask, source, wanted);
    if (refused(pages)) return refusedOutcome(ctx, pages);
    const made = await successor(ctx, source, pages);
    const no = await ctx.commit(made.writes);
    if (no) return refusedOutcome(ctx, no);
    await ctx.files.delete(wanted.map((page) => keyOf(id, page)));
    return {
      state: "done",
      summary: `Pages transcribed of "${source.title}": ${wanted.length}. It is now ${made.id}.`,
    };
  },
};
