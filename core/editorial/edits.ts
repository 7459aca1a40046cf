import type { Assignment } from "../../d1/schema/editorial.ts";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { checkDraft, guardRefusal, phraseRefusal } from "./draft.ts";
import { readDraftFile } from "./draft-file.ts";
import { storedCopyFindings } from "./guards/copying.ts";
import { currentOf } from "./pipeline/assignments.ts";
import { steer } from "./pipeline/moves.ts";
import { nextWording } from "./wording.ts";

interface Edit {
  /** The revision that was edited. */
  revision: number;
  text: string;
  note: string;
  correction?: string;
  /** Whether a person has also said that it may go live. */
  approved: boolean;
}

/** Stores an edited text, if the guards pass, and sends it to the fact check, whoever made it. */
export async function applyEdit(
  ctx: Context,
  row: Assignment,
  { revision, text, note, correction, approved }: Edit,
): Promise<Write | Refusal> {
  const { id, article } = await currentOf(ctx, row);
  const draft = phraseRefusal(ctx, correction ?? "") ?? readDraftFile(text, article.meta.slug);
  const checked = refused(draft) ? draft : await checkDraft(ctx, draft);
  if (refused(checked)) return checked;
  // What was a copy before, as an interview is of its confirmed wording, can still be mended.
  const copied = await storedCopyFindings(ctx, checked.body, checked.sources);
  if (copied.length > 0 && (await storedCopyFindings(ctx, article.body, article.meta.sources)).length === 0)
    return guardRefusal(copied);
  const meta = { ...checked.meta, language: article.meta.language };
  const { writes, changes } = await nextWording(ctx, { id, revision }, { ...checked, meta }, note);
  const notice = correction ?? row.correction;
  return [writes, steer(ctx, row, { type: "edited", approved }, { ...changes, correction: notice })];
}
