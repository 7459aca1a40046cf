import type { Assignment } from "../../d1/schema/editorial.ts";
import { actorName } from "../base/actor.ts";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { type Credit, displayNames } from "../governance/display-names.ts";
import { withSourceIds } from "./cite-by-title.ts";
import { type Checked, checkDraft, guardRefusal, lineWith, phraseRefusal } from "./draft.ts";
import { readDraftFile } from "./draft-file.ts";
import type { Article } from "./format/article-file.ts";
import { storedCopyFindings } from "./guards/copying.ts";
import { findingsOf } from "./guards/finding.ts";
import { currentOf } from "./pipeline/assignments.ts";
import { steer } from "./pipeline/moves.ts";
import { nextWording } from "./wording.ts";

const finding = findingsOf("contract");

interface Edit {
  /** The revision that was edited. */
  revision: number;
  text: string;
  note: string;
  correction?: string;
  /** Whether a person has also said that it may go live. */
  approved: boolean;
}

/** Only a name that a person here has chosen can be put to an article. One that it bears already may stay. */
function authorsNamed(names: string[], known: Credit[]): Credit[] | Refusal {
  const stranger = names.find((name) => !known.some((credit) => credit.name === name));
  return stranger === undefined
    ? [...new Set(names)].flatMap((name) => known.find((credit) => credit.name === name) ?? [])
    : refusal(
        "INVALID_INPUT",
        `Nobody here has the display name "${stranger}". Each author chooses theirs under Settings › People.`,
      );
}

/** What an edited text makes of `article`, if the guards pass. It may cite a source by its title. */
export async function checkEdit(
  ctx: Context,
  article: Article,
  edit: Pick<Edit, "text" | "correction">,
): Promise<{ article: Checked; correction: string | null } | Refusal> {
  const file = readDraftFile(edit.text, article.meta.slug);
  if (refused(file)) return file;
  const written = file.draft.body.replace(/^\s*\n/, "");
  const { body, unknown } = await withSourceIds(ctx, written, article.meta.sources);
  if (unknown.length > 0)
    return guardRefusal(
      unknown.map(({ mark, message }) => finding("UNKNOWN_SOURCE", lineWith(written, mark), message)),
    );
  const correction = edit.correction ?? file.correction ?? null;
  const checked = phraseRefusal(ctx, correction ?? "") ?? (await checkDraft(ctx, { ...file.draft, body }));
  if (refused(checked)) return checked;
  // What was a copy before, as an interview is of its confirmed wording, can still be mended.
  const copied = await storedCopyFindings(ctx, checked.body, checked.sources);
  if (copied.length > 0 && (await storedCopyFindings(ctx, article.body, article.meta.sources)).length === 0)
    return guardRefusal(copied);
  const known = [...(await displayNames(ctx)).values(), ...(article.meta.authors ?? [])];
  const authors = authorsNamed(file.authors ?? [], known);
  if (refused(authors)) return authors;
  return { article: { ...checked, meta: { ...checked.meta, language: article.meta.language, authors } }, correction };
}

/** Stores an edited text, if the guards pass, and sends it to the fact check, whoever made it. A notice goes with one edit only. */
export async function applyEdit(ctx: Context, row: Assignment, edit: Edit): Promise<Write | Refusal> {
  const { id, article: present } = await currentOf(ctx, row);
  const checked = await checkEdit(ctx, present, edit);
  if (refused(checked)) return checked;
  const [{ article, correction }, { approved }] = [checked, edit];
  const reviewer = approved ? (await displayNames(ctx)).get(actorName(ctx.actor)) : undefined;
  const meta = { ...article.meta, reviewers: reviewer && [reviewer] };
  const wording = await nextWording(ctx, { id, revision: edit.revision }, { ...article, meta }, edit.note);
  if (refused(wording)) return wording;
  return [wording.writes, steer(ctx, row, { type: "edited", approved }, { ...wording.changes, correction })];
}
