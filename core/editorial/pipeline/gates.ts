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
import { draftOf } from "../draft-file.ts";
import { applyEdit } from "../edits.ts";
import { overruleNext } from "../fact-check/overrule.ts";
import { imagePreview, preview } from "../preview.ts";
import { type AtGate, atGate, currentOf, findAssignment, GATES, routeOf } from "./assignments.ts";
import { addCategory } from "./category.ts";
import { drop } from "./drop.ts";
import { draftView, editedView } from "./gate-view.ts";
import { advance } from "./moves.ts";
import { researchActions, sendBack } from "./send-back.ts";
import { sign } from "./signature.ts";
import { draftLink } from "./site-drafts.ts";
import { stagesAhead } from "./stages.ts";
import { trustActions } from "./trust.ts";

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

const pass = (ctx: Context, row: Assignment) => advance(ctx, row, { type: "passed" });
const text = (label: string, text: string): Block => ({ type: "text", label, text });

function gate(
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

function editAtGate(ctx: Context, row: Assignment, text: string, approved: boolean): Promise<Write | Refusal> {
  return applyEdit(ctx, row, { revision: row.revision ?? 0, text, approved, note: "Edited at a gate" });
}

async function showTopic(ctx: Context, shown: AtGate): Promise<View> {
  if (shown.articleId)
    return { blocks: await preview(ctx, (await currentOf(ctx, shown)).article, { desk: shown.desk }) };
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
      items.length > 0 ? { type: "list", label: "Papers", items } : text("Papers", "The researcher looks for them."),
    ],
    editable: `${shown.title}\n\n${shown.angle}`.trim(),
    choices: {
      approve: { label: "Approve", does: "It is researched and written." },
      reject: { label: "Reject", does: "The topic is dropped, and the planner gets your note." },
    },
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
    blocks: [text("New category", `${newCategoryName} (/category/${category}/)`), text("For the topic", title)],
    choices: {
      approve: { label: "Approve", does: "The site gets this category." },
      reject: { label: "Reject", does: "The article is written all the same, for a category that exists." },
    },
  }),
  async approve(ctx, row) {
    const added = await addCategory(ctx, { slug: row.category ?? "", name: row.newCategoryName ?? "" });
    const moves = refused(added) ? added : advance(ctx, row, { type: "passed" }, { newCategoryName: null });
    return refused(moves) || refused(added) ? moves : [added, moves];
  },
  reject: (ctx, row) => advance(ctx, row, { type: "passed" }, { category: null, newCategoryName: null }),
});

const BACK_TO_WRITER = {
  label: "Reject",
  does: "With a note it goes back to the writer. Without one it is dropped, and what is live stays live.",
};

const editing = ({ articleId }: AtGate, label = "Check this wording", does = "What you change is checked again.") => ({
  label,
  does,
  page: `articles/${articleId}/edit`,
});

/** Whether a person is asked again after this gate. */
async function afterwards(ctx: Context, shown: AtGate): Promise<string> {
  const row = await findAssignment(ctx, shown.id);
  const ahead = refused(row) ? [] : stagesAhead(row.progress, routeOf(ctx, row));
  return ahead.includes("sign-gate") || ahead.includes("live-gate")
    ? "You are asked again before it goes live."
    : "It can then go live without asking you again.";
}

/** An edit is no approval yet: the fact check comes first. */
const edited: NonNullable<Gate["outcome"]> = ({ edit }) =>
  edit === null
    ? undefined
    : { word: "Edited", follows: "the new wording goes to the fact check, and comes back to the inbox if it fails." };

const editedOrSentBack: NonNullable<Gate["outcome"]> = (decided) =>
  decided.state === "rejected" && decided.note?.trim() ? { word: "Sent back to the writer" } : edited(decided);

const backToWriter: Gate["reject"] = (ctx, row, note) => (note.trim() ? sendBack(ctx, row, note) : drop(ctx, row));

const overruleGate = gate("overrule-gate", {
  label: "Claims that failed the fact check",
  singly: "Overrule this claim",
  revises: true,
  show: async (ctx, shown) => ({
    ...(await draftView(ctx, shown, { deciding: true })),
    question: "A claim failed the fact check",
    choices: {
      approve: {
        label: "Overrule this claim",
        does: `It stands in your name, marked as not confirmed. ${await afterwards(ctx, shown)}`,
        overrules: true,
      },
      edit: editing(shown),
      reject: BACK_TO_WRITER,
    },
    actions: researchActions(shown),
  }),
  outcome: (decided) =>
    editedOrSentBack(decided) ??
    (decided.state === "approved"
      ? { word: "Overruled", follows: "readers will see the claim marked as not confirmed." }
      : undefined),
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
  revises: true,
  show: async (ctx, shown) => ({
    ...(await draftView(ctx, shown)),
    question: "Do the facts stand?",
    choices: {
      approve: { label: "Approve", does: await afterwards(ctx, shown) },
      edit: editing(shown),
      reject: BACK_TO_WRITER,
    },
    actions: researchActions(shown),
  }),
  outcome: editedOrSentBack,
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
  show: async (ctx, shown) => ({
    question: "Use this image?",
    blocks: await imagePreview(ctx, shown.imageId),
    choices: {
      approve: { label: "Approve", does: await afterwards(ctx, shown) },
      reject: { label: "Reject", does: "Another image is made, following your note." },
    },
    actions: imageActions(shown.id),
  }),
  reject: (ctx, row, note) =>
    advance(ctx, row, { type: "image-wanted" }, { imageId: newId("i"), imageTier: "standard", wish: note || null }),
});

function reasonToWait(ctx: Context, shown: AtGate): string {
  if (shown.unlisted.length > 0)
    return `It cites what is not among the feeds, sites or files that a person added: ${shown.unlisted.join(", ")}`;
  if (shown.progress.edited) return shown.newEvidence ? "" : "It was edited.";
  if (shown.probation && shown.desk === "news") return "A person approves the first news articles of a new deployment.";
  return ctx.settings.articles.approveAll
    ? "Your settings have every article approved."
    : `A person approves every article of the ${shown.desk} desk.`;
}

function goesLive(ctx: Context, { goLiveAt }: AtGate): string {
  const at = goLiveAt && localTime(goLiveAt, ctx.settings.timeZone);
  return at ? `It goes live on ${at.day} at ${at.clock}.` : "It goes to the site now.";
}

/** All that would go live, and `why` a person is asked. */
async function showRelease(ctx: Context, shown: AtGate, why: string): Promise<View & { actions: Action[] }> {
  const [{ summary, blocks, editable }, onSite] = await Promise.all([draftView(ctx, shown), draftLink(ctx, shown)]);
  const trusting = shown.unlisted.length > 0 ? await trustActions(ctx, (await currentOf(ctx, shown)).article) : [];
  const trust = trusting.length > 0 ? "If you trust a site, this article and later ones no longer wait for it." : "";
  return {
    summary: [summary, why, trust].filter(Boolean).join(" "),
    blocks: [...onSite, ...blocks],
    editable,
    actions: [
      ...trusting,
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

const signGate = gate("sign-gate", {
  label: "Assessments",
  singly: "Sign and publish",
  revises: true,
  async show(ctx, shown) {
    const { actions, ...view } = await showRelease(
      ctx,
      shown,
      shown.unlisted.length > 0 ? reasonToWait(ctx, shown) : "",
    );
    const name = (await displayNames(ctx)).get(actorName(ctx.actor))?.name;
    const naming = { label: "Choose your display name", operation: setDisplayName.name, input: {} };
    const does = `${name ? `“${name}”` : "Your display name"} stands below the assessment. ${goesLive(ctx, shown)}`;
    return {
      ...view,
      question: "Sign the assessment?",
      choices: { approve: { label: "Sign and publish", does }, edit: editing(shown), reject: BACK_TO_WRITER },
      actions: name ? actions : [naming, ...actions],
    };
  },
  outcome: (decided) => editedOrSentBack(decided) ?? (decided.state === "approved" ? { word: "Signed" } : undefined),
  async approve(ctx, row, edit) {
    if (edit !== undefined) return editAtGate(ctx, row, edit, false);
    const signature = (await guardsRefusal(ctx, row)) ?? (await sign(ctx, row.progress));
    return refused(signature) ? signature : advance(ctx, row, { type: "signed", signature });
  },
  reject: backToWriter,
});

const liveGate = gate("live-gate", {
  label: "Articles",
  revises: true,
  async show(ctx, shown) {
    const isPublished = shown.progress.base?.was === "published";
    const dropping = isPublished ? "The change is dropped, and the article stays as it is." : "The article is dropped.";
    return {
      ...(await showRelease(ctx, shown, reasonToWait(ctx, shown))),
      question: isPublished ? "Publish this change?" : "Publish this article?",
      choices: {
        approve: { label: shown.goLiveAt ? "Approve and schedule" : "Approve and publish", does: goesLive(ctx, shown) },
        edit: editing(shown, "Publish with these edits", "It goes live if what you change passes the fact check."),
        reject: { label: "Reject", does: dropping },
      },
    };
  },
  outcome: edited,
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
