import type { Assignment } from "../../../d1/schema/editorial.ts";
import { sourcesById } from "../../corpus/sources.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { newId } from "../../desk/ids.ts";
import { type Refusal, refusal, refused } from "../../desk/refusal.ts";
import { localTime } from "../../desk/time.ts";
import type { ApprovalKind } from "../../governance/approvals/approval.ts";
import type { Action, Block, View } from "../../governance/approvals/view.ts";
import { checkDraft } from "../draft.ts";
import { draftOf, writeDraftFile } from "../draft-file.ts";
import { applyEdit } from "../edits.ts";
import { claimsPreview, overrule } from "../fact-check/results.ts";
import { imagePreview, preview } from "../preview.ts";
import { type AtGate, atGate, currentOf, findAssignment, GATES } from "./assignments.ts";
import { addCategory } from "./category.ts";
import { drop } from "./drop.ts";
import { advance } from "./moves.ts";
import { draftLink } from "./site-drafts.ts";

type Decided = Promise<Write | Refusal> | Write | Refusal;

interface Gate extends Partial<Pick<ApprovalKind, "role">> {
  label: string;
  show(desk: Desk, shown: AtGate): Promise<View>;
  /** Default: the assignment goes on. */
  approve?(desk: Desk, row: Assignment, edit: string | undefined): Decided;
  /** Default: the assignment is dropped. */
  reject?(desk: Desk, row: Assignment, note: string): Decided;
}

const pass = (desk: Desk, row: Assignment) => advance(desk, row, { type: "passed" });
const text = (label: string, text: string): Block => ({ type: "text", label, text });

function gate(
  stage: keyof typeof GATES,
  { approve = pass, reject = drop, role = "editor", ...rest }: Gate,
): ApprovalKind<AtGate> {
  async function atStep(
    desk: Desk,
    { id, step }: AtGate,
    decide: (row: Assignment) => Decided,
  ): Promise<Write | Refusal> {
    const row = await findAssignment(desk, id);
    if (refused(row)) return row;
    return row.step === step ? decide(row) : refusal("CHANGED", "This has changed since it was shown. Look again.");
  }
  return {
    ...rest,
    role,
    kind: GATES[stage],
    payload: atGate,
    approve: (desk, shown, edit) => atStep(desk, shown, (row) => approve(desk, row, edit)),
    reject: (desk, shown, note) => atStep(desk, shown, (row) => reject(desk, row, note)),
  };
}

function editAtGate(desk: Desk, row: Assignment, text: string, approved: boolean): Promise<Write | Refusal> {
  return applyEdit(desk, row, { revision: row.revision ?? 0, text, approved, note: "Edited when it was approved" });
}

async function showTopic(desk: Desk, shown: AtGate): Promise<View> {
  if (shown.articleId) return { blocks: await preview(desk, (await currentOf(desk, shown)).article, shown.desk) };
  const papers = await sourcesById(desk, shown.papers);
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
  approve(desk, row, edit) {
    if (edit === undefined || row.articleId) return pass(desk, row);
    const [title = "", ...angle] = edit.trim().split(/\r?\n/);
    if (title.length < 3 || title.length > 200 || edit.length > 2200)
      return refusal(
        "INVALID_INPUT",
        "Put the topic on the first line, in 3 to 200 characters, and at most 2,000 of angle below it.",
      );
    return advance(desk, row, { type: "passed" }, { title, angle: angle.join("\n").trim() });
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
  async approve(desk, row) {
    const added = await addCategory(desk, { slug: row.category ?? "", name: row.newCategoryName ?? "" });
    const moves = refused(added) ? added : advance(desk, row, { type: "passed" }, { newCategoryName: null });
    return refused(moves) || refused(added) ? moves : [added, moves];
  },
  reject: (desk, row) => advance(desk, row, { type: "passed" }, { category: null, newCategoryName: null }),
});

async function showCheck(desk: Desk, shown: AtGate, meaning: string): Promise<View> {
  const { article } = await currentOf(desk, shown);
  const choices = `${meaning} An edit is checked again. Rejecting with a note sends it back to the writer; without one, it is dropped.`;
  return {
    blocks: [
      text("What you decide", choices),
      ...(await claimsPreview(desk, shown.checkId)),
      ...(await preview(desk, article, shown.desk)),
    ],
    editable: writeDraftFile(article),
  };
}

const sendBack: Gate["reject"] = (desk, row, note) =>
  note.trim() ? advance(desk, row, { type: "sent-back" }, { wish: note }) : drop(desk, row);

const overruleGate = gate("overrule-gate", {
  label: "Claims that failed the fact check",
  show: (desk, shown) =>
    showCheck(desk, shown, "Approving overrules the check in your name, and the page says so at each such citation."),
  async approve(desk, row, edit) {
    if (edit !== undefined) return editAtGate(desk, row, edit, false);
    const { checkId, writes } = await overrule(desk, row);
    const moves = advance(desk, row, { type: "passed" }, { checkId });
    return refused(moves) ? moves : [writes, moves];
  },
  reject: sendBack,
});

const checkGate = gate("check-gate", {
  label: "Fact checks",
  show: (desk, shown) => showCheck(desk, shown, "Every claim has passed."),
  approve: (desk, row, edit) => (edit === undefined ? pass(desk, row) : editAtGate(desk, row, edit, false)),
  reject: sendBack,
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
  show: async (desk, { id, imageId, title }) => ({
    blocks: [
      ...(await imagePreview(desk, imageId)),
      text("For the article", title),
      text("If you reject it", "Another is made, following your note."),
    ],
    actions: imageActions(id),
  }),
  reject: (desk, row, note) =>
    advance(desk, row, { type: "image-wanted" }, { imageId: newId("i"), imageTier: "standard", wish: note || null }),
});

function reasonToWait(desk: Desk, shown: AtGate): string {
  if (shown.unlisted.length > 0)
    return `It cites what is not among the feeds, sites or files that a person added: ${shown.unlisted.join(", ")}`;
  if (shown.progress.edited) return "It was edited.";
  if (shown.probation && shown.desk === "news") return "A person approves the first news articles of a new deployment.";
  return desk.settings.articles.approveAll
    ? "Your settings have every article approved."
    : `A person approves every article of the ${shown.desk} desk.`;
}

const liveGate = gate("live-gate", {
  label: "Articles",
  async show(desk, shown) {
    const { article } = await currentOf(desk, shown);
    const { timeZone } = desk.settings;
    const at = shown.goLiveAt && localTime(shown.goLiveAt, timeZone);
    return {
      blocks: [
        text("Why it waits", reasonToWait(desk, shown)),
        text("Goes live", at ? `${at.day} at ${at.clock} in ${timeZone}, once approved` : "As soon as it is approved"),
        ...(await draftLink(desk, shown)),
        ...(shown.correction ? [text("Correction notice", shown.correction)] : []),
        ...(await imagePreview(desk, shown.imageId)),
        ...(await preview(desk, article, shown.desk)),
        ...(await claimsPreview(desk, shown.checkId)),
      ],
      editable: writeDraftFile(article),
      actions: [
        { label: "Choose when it goes live", operation: "article_schedule", input: { id: shown.id } },
        ...imageActions(shown.id),
      ],
    };
  },
  async approve(desk, row, edit) {
    if (edit !== undefined) return editAtGate(desk, row, edit, true);
    // A page that it links to may have gone meanwhile, or a source been retracted.
    const checked = await checkDraft(desk, draftOf((await currentOf(desk, row)).article));
    return refused(checked) ? checked : pass(desk, row);
  },
});

export const gates: ApprovalKind<AtGate>[] = [topicGate, categoryGate, overruleGate, checkGate, imageGate, liveGate];
