import { z } from "zod";
import type { Context } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { notFound } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { anId } from "../base/shapes.ts";
import { mayRead } from "../corpus/readable.ts";
import { asTexts, type SuggestionKind, suggestionKind } from "../suggestions/kind.ts";
import { checkDraft, type Draft, guardRefusal } from "./draft.ts";
import { draftFile, draftOf, readDraftFile } from "./draft-file.ts";
import { applyEdit } from "./edits.ts";
import { numberCitations } from "./format/citations.ts";
import type { Finding } from "./guards/finding.ts";
import { sameQuestion } from "./guards/same-question.ts";
import { findLive, type LiveArticle } from "./live.ts";
import { editArticle } from "./operations.ts";
import { findAssignment } from "./pipeline/assignments.ts";
import { assign } from "./pipeline/moves.ts";
import { addTopic } from "./pipeline/operations.ts";
import { questionsAsked, repeatRefusal } from "./pipeline/questions.ts";
import { checkTopic } from "./pipeline/topics.ts";
import { articleRenaming } from "./rename.ts";

/** A live article on which nobody is working. A change to any other would take that work's place. */
export async function atRest(ctx: Context, id: string): Promise<LiveArticle | Refusal> {
  const live = await findLive(ctx, id);
  if (refused(live) || live.row.state === "live") return live;
  return refusal("BUSY", "Another change to this article is under way.");
}

/** A guard's verdict on a source would tell of its text. */
export async function unreadableRefusal(ctx: Context, ids: string[]): Promise<Refusal | undefined> {
  for (const id of ids) if (!(await mayRead(ctx, id))) return notFound("source", id);
}

async function findingsIn(ctx: Context, draft: Draft): Promise<Finding[]> {
  const checked = await checkDraft(ctx, draft, { byModel: true });
  return refused(checked) ? (checked.details as { findings: Finding[] }).findings : [];
}

const articleEdit = z.strictObject({
  id: anId,
  text: z.string().max(110_000).describe("The whole `text` that article_show gave, with your changes"),
});

export const articleChange = suggestionKind({
  operation: editArticle.name,
  kind: "article-edit",
  label: "Edits to articles",
  consequence: "What has changed is fact-checked. It goes live if it passes, and comes back to you if it does not.",
  input: articleEdit,
  editedField: "text",
  async read(ctx, { id, text }) {
    const live = await atRest(ctx, id);
    if (refused(live)) return live;
    const { row, article } = live;
    const file = readDraftFile(text, row.slug);
    if (refused(file)) return file;
    if (article.meta.desk === "interviews")
      return refusal("INVALID_INPUT", "No model rewrites an interview that was confirmed.");
    if (file.authors || file.correction) return refusal("INVALID_INPUT", "Leave out authors and correction.");
    const [before, after] = [{ text: draftFile(draftOf(article)) }, { text: draftFile(file.draft) }];
    return { subject: row.id, title: `Edit to "${article.meta.title}"`, before, after, version: row.revision };
  },
  // The fact check is a stage of the pipeline. These are the guards that only a model's words meet, for what it has added.
  async check(ctx, { id, text }) {
    const live = await findLive(ctx, id);
    if (refused(live)) return live;
    const file = readDraftFile(text, live.row.slug);
    if (refused(file)) return file;
    const [old, all] = await Promise.all([draftOf(live.article), file.draft].map((draft) => findingsIn(ctx, draft)));
    const added = all?.filter(({ message }) => !old?.some((known) => known.message === message)) ?? [];
    return added.length > 0 ? guardRefusal(added) : { fields: [], firsthand: false };
  },
  async carryOut(ctx, { id, text }) {
    const [live, assignment] = await Promise.all([atRest(ctx, id), findAssignment(ctx, id)]);
    if (refused(live)) return live;
    if (refused(assignment)) return assignment;
    const file = readDraftFile(text, live.row.slug);
    if (refused(file)) return file;
    const signed = draftFile(file.draft, { authors: live.article.meta.authors?.map(({ name }) => name) });
    const edit = { revision: live.row.revision, text: signed, note: "Suggested by the agent", approved: true };
    const writes = await applyEdit(ctx, assignment, edit);
    return refused(writes) ? writes : { id: live.row.id, writes };
  },
  tool: {
    summary:
      "Suggest a new wording of a live article. Change only what is out of date or wrong, and end each new sentence that " +
      "states a fact with its source, as in [@id]. Whatever changes is fact-checked.",
    input: articleEdit,
    needs: "quote",
    async vet(ctx, { id, text }) {
      const live = await findLive(ctx, id);
      if (refused(live)) return live;
      const isNew = (source: string) => !live.article.meta.sources.some((cited) => cited.id === source);
      return unreadableRefusal(ctx, numberCitations(text).ids.filter(isNew));
    },
  },
});

const topic = z.strictObject(
  addTopic.input.pick({ title: true, angle: true, papers: true, desk: true, category: true }).shape,
);

export const newTopic = suggestionKind({
  operation: addTopic.name,
  kind: "idea",
  label: "Ideas for topics",
  consequence: "It becomes a topic, which is researched, written and checked like any other.",
  input: topic,
  async read(_ctx, { papers, ...fields }) {
    const words = fields.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const after = asTexts({ ...fields, papers: papers.length > 0 ? papers : undefined });
    return { subject: idOf("t", ...words.toSorted()), title: `Topic: ${fields.title}`, before: {}, after };
  },
  async carryOut(ctx, input) {
    const fields = await checkTopic(ctx, input);
    if (refused(fields)) return fields;
    const repeat = input.desk === "studies" ? repeatRefusal(fields.title, await questionsAsked(ctx)) : undefined;
    return repeat ?? assign(ctx, { ...fields, desk: input.desk }, { topicApproved: true, planned: true });
  },
  tool: {
    summary: "Suggest a topic for a new article, which is then researched, written and checked.",
    input: topic,
    needs: "nothing",
    isSame: (one, other) => sameQuestion(one.title, other.title),
    vet: (ctx, { papers }) => unreadableRefusal(ctx, papers),
  },
});

export const editorialSuggestions: SuggestionKind[] = [articleChange, articleRenaming, newTopic];
