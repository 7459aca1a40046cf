import type { Assignment } from "../../../d1/schema/editorial.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { ApprovalKind } from "../../governance/approvals/approval.ts";
import type { Action, Block, View } from "../../governance/approvals/view.ts";
import { revisionOf } from "../articles.ts";
import { applyEdit } from "../edits.ts";
import { type AtGate, atGate, findAssignment, GATES, routeOf } from "./assignments.ts";
import { drop } from "./drop.ts";
import { editedView } from "./gate-view.ts";
import { advance } from "./moves.ts";
import { sendBack } from "./send-back.ts";
import { stagesAhead } from "./stages.ts";

// What the gates of an article have in common.

type Decided = Promise<Write | Refusal> | Write | Refusal;

interface Gate extends Partial<Pick<ApprovalKind, "role" | "singly" | "outcome">> {
  label: string;
  /** Whether an edit at it makes a new revision. */
  revises?: true;
  show(ctx: Context, shown: AtGate): Promise<View>;
  /** Default: the assignment goes on. */
  approve?(ctx: Context, row: Assignment, edit: string | undefined): Decided;
  /** Default: the assignment is dropped. */
  reject?(ctx: Context, row: Assignment, note: string): Decided;
}

export const pass = (ctx: Context, row: Assignment): Decided => advance(ctx, row, { type: "passed" });
export const text = (label: string, text: string): Block => ({ type: "text", label, text });

export function gate(
  stage: keyof typeof GATES,
  { approve = pass, reject = drop, role = "editor", show, revises, ...rest }: Gate,
): ApprovalKind<AtGate> {
  async function atStep(
    ctx: Context,
    { id, step }: AtGate,
    decide: (row: Assignment) => Decided,
  ): Promise<Write | Refusal> {
    const row = await findAssignment(ctx, id);
    if (refused(row)) return row;
    return row.step === step ? decide(row) : refusal("CHANGED", "This has changed since it was shown. Look again.");
  }
  const unlessGone = (show: Gate["show"]) => async (ctx: Context, shown: AtGate) => {
    const { articleId, revision } = shown;
    const isGone = articleId !== null && revision !== null && !(await revisionOf(ctx, articleId, revision));
    return isGone ? { blocks: [text("Deleted", "The text that was shown here has been deleted.")] } : show(ctx, shown);
  };
  return {
    ...rest,
    role,
    kind: GATES[stage],
    payload: atGate,
    show: unlessGone(show),
    showEdited: revises && unlessGone(editedView),
    approve: (ctx, shown, edit) => atStep(ctx, shown, (row) => approve(ctx, row, edit)),
    reject: (ctx, shown, note) => atStep(ctx, shown, (row) => reject(ctx, row, note)),
  };
}

export function editAtGate(ctx: Context, row: Assignment, text: string, approved: boolean): Promise<Write | Refusal> {
  return applyEdit(ctx, row, { revision: row.revision ?? 0, text, approved, note: "Edited at a gate" });
}

export const BACK_TO_WRITER = {
  label: "Reject",
  does: "With a note it goes back to the writer. Without one it is dropped, and what is live stays live.",
};

export const editing = (
  { articleId }: AtGate,
  label = "Check this wording",
  does = "What you change is checked again.",
): NonNullable<View["choices"]>["edit"] => ({
  label,
  does,
  page: `articles/${articleId}/edit`,
});

/** Whether a person is asked again after this gate. */
export async function afterwards(ctx: Context, shown: AtGate): Promise<string> {
  const row = await findAssignment(ctx, shown.id);
  const ahead = refused(row) ? [] : stagesAhead(row.progress, routeOf(ctx, row));
  return ahead.includes("sign-gate") || ahead.includes("live-gate")
    ? "You are asked again before it goes live."
    : "It can then go live without asking you again.";
}

/** An edit is no approval yet: the fact check comes first. */
export const edited: NonNullable<Gate["outcome"]> = ({ edit }) =>
  edit === null
    ? undefined
    : { word: "Edited", follows: "the new wording goes to the fact check, and comes back to the inbox if it fails." };

export const editedOrSentBack: NonNullable<Gate["outcome"]> = (decided) =>
  decided.state === "rejected" && decided.note?.trim() ? { word: "Sent back to the writer" } : edited(decided);

export const backToWriter: Gate["reject"] = (ctx, row, note) =>
  note.trim() ? sendBack(ctx, row, note) : drop(ctx, row);

/** What a person can do about an article's image. */
export function imageActions(id: string): Action[] {
  return [
    { label: "Make another image", operation: "image_regenerate", input: { id } },
    { label: "Upload your own image", operation: "image_upload", input: { id } },
  ];
}
