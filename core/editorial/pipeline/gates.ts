import type { Assignment } from "../../../d1/schema/editorial.ts";
import { actorName } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { localTime } from "../../base/time.ts";
import { sourcesById } from "../../corpus/sources.ts";
import type { ApprovalKind } from "../../governance/approvals/approval.ts";
import type { Action, Block, View } from "../../governance/approvals/view.ts";
import { displayNames, setDisplayName } from "../../governance/display-names.ts";
import { revisionOf } from "../articles.ts";
import { checkDraft } from "../draft.ts";
import { draftOf, writeDraftFile } from "../draft-file.ts";
import { applyEdit } from "../edits.ts";
import { overruleNext } from "../fact-check/overrule.ts";
import { claimsPreview } from "../fact-check/preview.ts";
import { imagePreview, preview } from "../preview.ts";
import { type AtGate, atGate, currentOf, findAssignment, GATES } from "./assignments.ts";
import { addCategory } from "./category.ts";
import { drop } from "./drop.ts";
import { advance } from "./moves.ts";
import { noteBlocks, researchActions, sendBack } from "./send-back.ts";
import { sign } from "./signature.ts";
import { draftLink } from "./site-drafts.ts";

type Decided = Promise<Write | Refusal> | Write | Refusal;

interface Gate extends Partial<Pick<ApprovalKind, "role" | "singly">> {
  label: string;
  show(ctx: Context, shown: AtGate): Promise<View>;
  /** Default: the assignment goes on. */
  approve?(ctx: Context, row: Assignment, edit: string | undefined): Decided;
  /** Default: the assignment is dropped. */
  reject?(ctx: Context, row: Assignment, note: string): Decided;
}

const pass = (ctx: Context, row: Assignment) => advance(ctx, row, { type: "passed" });
const text = (label: string, text: string): Block => ({ type: "text", label, text });

function gate(
  stage: keyof typeof GATES,
  { approve = pass, reject = drop, role = "editor", show, ...rest }: Gate,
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
  return {
    ...rest,
    role,
    kind: GATES[stage],
    payload: atGate,
    async show(ctx, shown) {
      const { articleId, revision } = shown;
      const isGone = articleId !== null && revision !== null && !(await revisionOf(ctx, articleId, revision));
      return isGone
        ? { blocks: [text("Deleted", "The text that was shown here has been deleted.")] }
        : show(ctx, shown);
    },
    approve: (ctx, shown, edit) => atStep(ctx, shown, (row) => approve(ctx, row, edit)),
    reject: (ctx, shown, note) => atStep(ctx, shown, (row) => reject(ctx, row, note)),
  };
}

function editAtGate(ctx: Context, row: Assignment, text: string, approved: boolean): Promise<Write | Refusal> {
  return applyEdit(ctx, row, { revision: row.revision ?? 0, text, approved, note: "Edited when it was approved" });
}

async function showTopic(ctx: Context, shown: AtGate): Promise<View> {
  if (shown.articleId) return { blocks: await preview(ctx, (await currentOf(ctx, shown)).article, shown.desk) };
  const papers = await sourcesById(ctx, shown.papers);
  const items = papers.map(({ title, year, url, summary }) => ({
    text: year ? `${title} (${year})` : title,
    url: url ?? undefined,
    note: summary ?? undefined,
  }));
  return {
    blocks: [
      text("Topic", shown.title),
      ...(shown.angle ? [text("Angle", shown.angle)] : []),
      items.length > 0
        ? { type: "list", label: "Papers", items }
        : text("Papers", "The researcher searches your sources."),
    ],
    editable: `${shown.title}\n\n${shown.angle}`.trim(),
  };
}

const topicGate = gate("topic-gate", {
  label: "Topics",
  show: showTopic,
  approve(ctx, row, edit) {
    if (edit === undefined || row.articleId) return pass(ctx, row);
    const [title = "", ...angle] = edit.trim().split(/\r?\n/);
    if (title.length < 3 || title.length > 200 || edit.length > 2200)
      return refusal(
        "INVALID_INPUT",
        "Put the topic on the first line, in 3 to 200 characters, and at most 2,000 of angle below it.",
      );
    return advance(ctx, row, { type: "passed" }, { title, question: title, angle: angle.join("\n").trim() });
  },
});

const categoryGate = gate("category-gate", {
  label: "New categories",
  role: "admin",
  show: async (_desk, { title, category, newCategoryName }) => ({
    blocks: [
      text("New category", `${newCategoryName} (/category/${category}/)`),
      text("For the topic", title),
      text("If you reject it", "The article is written all the same, for a category that exists."),
    ],
  }),
  async approve(ctx, row) {
    const added = await addCategory(ctx, { slug: row.category ?? "", name: row.newCategoryName ?? "" });
    const moves = refused(added) ? added : advance(ctx, row, { type: "passed" }, { newCategoryName: null });
    return refused(moves) || refused(added) ? moves : [added, moves];
  },
  reject: (ctx, row) => advance(ctx, row, { type: "passed" }, { category: null, newCategoryName: null }),
});

const noticeBlocks = ({ correction }: AtGate) => (correction ? [text("Correction notice", correction)] : []);

async function showCheck(ctx: Context, shown: AtGate, meaning: string, overruling = false): Promise<View> {
  const { article } = await currentOf(ctx, shown);
  const choices = `${meaning} An edit is checked again. Rejecting with a note sends it back to the writer; without one, it is dropped.`;
  return {
    blocks: [
      text("What you decide", choices),
      ...(await noteBlocks(ctx, shown)),
      ...noticeBlocks(shown),
      ...(await claimsPreview(ctx, shown.checkId, overruling)),
      ...(await preview(ctx, article, shown.desk)),
    ],
    editable: writeDraftFile(article, shown),
    actions: researchActions(shown),
  };
}

const backToWriter: Gate["reject"] = (ctx, row, note) => (note.trim() ? sendBack(ctx, row, note) : drop(ctx, row));

const OVERRULING =
  "Approving overrules the check on one claim in your name, and the next that failed comes up. " +
  "Readers see it marked as not confirmed, wherever it stands.";

const overruleGate = gate("overrule-gate", {
  label: "Claims that failed the fact check",
  singly: "Overrule this claim",
  show: (ctx, shown) => showCheck(ctx, shown, OVERRULING, true),
  async approve(ctx, row, edit) {
    if (edit !== undefined) return editAtGate(ctx, row, edit, false);
    const { checkId, writes, left } = await overruleNext(ctx, row.checkId);
    const moves = advance(ctx, row, left > 0 ? { type: "amended", byPerson: true } : { type: "passed" }, { checkId });
    return refused(moves) ? moves : [writes, moves];
  },
  reject: backToWriter,
});

const checkGate = gate("check-gate", {
  label: "Fact checks",
  show: (ctx, shown) => showCheck(ctx, shown, "Every claim has passed."),
  approve: (ctx, row, edit) => (edit === undefined ? pass(ctx, row) : editAtGate(ctx, row, edit, false)),
  reject: backToWriter,
});

/** What a person can do about an article's image. */
export function imageActions(id: string): Action[] {
  return [
    { label: "Make another image", operation: "image_regenerate", input: { id } },
    { label: "Upload your own image", operation: "image_upload", input: { id } },
  ];
}

const imageGate = gate("image-gate", {
  label: "Hero images",
  show: async (ctx, { id, imageId, title }) => ({
    blocks: [
      ...(await imagePreview(ctx, imageId)),
      text("For the article", title),
      text("If you reject it", "Another is made, following your note."),
    ],
    actions: imageActions(id),
  }),
  reject: (ctx, row, note) =>
    advance(ctx, row, { type: "image-wanted" }, { imageId: newId("i"), imageTier: "standard", wish: note || null }),
});

function reasonToWait(ctx: Context, shown: AtGate): string {
  if (shown.unlisted.length > 0)
    return `It cites what is not among the feeds, sites or files that a person added: ${shown.unlisted.join(", ")}`;
  if (shown.progress.edited) return "It was edited.";
  if (shown.probation && shown.desk === "news") return "A person approves the first news articles of a new deployment.";
  return ctx.settings.articles.approveAll
    ? "Your settings have every article approved."
    : `A person approves every article of the ${shown.desk} desk.`;
}

/** All that would go live, below the `lead` that says what is asked. */
async function showRelease(ctx: Context, shown: AtGate, lead: Block): Promise<View & { actions: Action[] }> {
  const { article } = await currentOf(ctx, shown);
  const { timeZone } = ctx.settings;
  const at = shown.goLiveAt && localTime(shown.goLiveAt, timeZone);
  return {
    blocks: [
      lead,
      text("Goes live", at ? `${at.day} at ${at.clock} in ${timeZone}, once approved` : "As soon as it is approved"),
      ...(await draftLink(ctx, shown)),
      ...(await noteBlocks(ctx, shown)),
      ...noticeBlocks(shown),
      ...(await imagePreview(ctx, shown.imageId)),
      ...(await preview(ctx, article, shown.desk)),
      ...(await claimsPreview(ctx, shown.checkId)),
    ],
    editable: writeDraftFile(article, shown),
    actions: [
      { label: "Choose when it goes live", operation: "article_schedule", input: { id: shown.id } },
      ...researchActions(shown),
      ...imageActions(shown.id),
    ],
  };
}

/** A page that it links to may have gone meanwhile, or a source been retracted. */
async function guardsRefusal(ctx: Context, row: Assignment): Promise<Refusal | undefined> {
  const checked = await checkDraft(ctx, draftOf((await currentOf(ctx, row)).article));
  return refused(checked) ? checked : undefined;
}

const SIGNING =
  "Signing puts your display name below the assessment, and lets the article go live. A later change to any claim " +
  "voids the signature. Rejecting with a note sends it back to the writer; without one, it is dropped.";

const signGate = gate("sign-gate", {
  label: "Assessments",
  singly: "Sign and publish",
  async show(ctx, shown) {
    const why = shown.unlisted.length > 0 ? ` ${reasonToWait(ctx, shown)}` : "";
    const { actions, ...view } = await showRelease(ctx, shown, text("What you decide", SIGNING + why));
    const isNamed = (await displayNames(ctx)).has(actorName(ctx.actor));
    const naming = { label: "Choose your display name", operation: setDisplayName.name, input: {} };
    return { ...view, actions: isNamed ? actions : [naming, ...actions] };
  },
  async approve(ctx, row, edit) {
    if (edit !== undefined) return editAtGate(ctx, row, edit, false);
    const signature = (await guardsRefusal(ctx, row)) ?? (await sign(ctx, row.progress));
    return refused(signature) ? signature : advance(ctx, row, { type: "signed", signature });
  },
  reject: backToWriter,
});

const liveGate = gate("live-gate", {
  label: "Articles",
  show: (ctx, shown) => showRelease(ctx, shown, text("Why it waits", reasonToWait(ctx, shown))),
  approve: async (ctx, row, edit) =>
    edit === undefined ? ((await guardsRefusal(ctx, row)) ?? pass(ctx, row)) : editAtGate(ctx, row, edit, true),
});

export const gates: ApprovalKind<AtGate>[] = [
  topicGate,
  categoryGate,
  overruleGate,
  checkGate,
  imageGate,
  signGate,
  liveGate,
];
