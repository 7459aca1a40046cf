import type { Assignment } from "../../../d1/schema/editorial.ts";
import { actorName } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { localTime } from "../../base/time.ts";
import { sourcesById } from "../../corpus/sources.ts";
import type { ApprovalKind } from "../../governance/approvals/approval.ts";
import type { Action, View } from "../../governance/approvals/view.ts";
import { displayNames, setDisplayName } from "../../governance/display-names.ts";
import { checkDraft } from "../draft.ts";
import { draftOf } from "../draft-file.ts";
import { overruleNext } from "../fact-check/overrule.ts";
import { imagePreview, preview } from "../preview.ts";
import { type AtGate, currentOf } from "./assignments.ts";
import { addCategory } from "./category.ts";
import {
  afterwards,
  BACK_TO_WRITER,
  backToWriter,
  editAtGate,
  edited,
  editedOrSentBack,
  editing,
  gate,
  imageActions,
  pass,
  text,
} from "./gate.ts";
import { draftView } from "./gate-view.ts";
import { advance } from "./moves.ts";
import { researchActions } from "./send-back.ts";
import { sign } from "./signature.ts";
import { draftLink } from "./site-drafts.ts";
import { trustActions } from "./trust.ts";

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
    return `It cites what is not among the feeds, sites or files that a person added: ${shown.unlisted.join(", ")}.`;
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
