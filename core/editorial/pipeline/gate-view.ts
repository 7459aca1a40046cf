import { and, eq, sql } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import type { Context } from "../../base/context.ts";
import type { Block, ShownChange, View } from "../../governance/approvals/view.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { changesBetween } from "../article-changes.ts";
import { articleAt } from "../articles.ts";
import { writeDraftFile } from "../draft-file.ts";
import { checkInWords, judgementBlocks, type ShownCheck, shownCheck } from "../fact-check/preview.ts";
import { checkOf } from "../fact-check/results.ts";
import type { Article } from "../format/article-file.ts";
import { articleWords } from "../format/article-words.ts";
import { articleBlocks, imagePreview, placedClaims, preview, uncheckedBlocks, uncheckedIn } from "../preview.ts";
import { evidenceBlocks } from "../updates/view.ts";
import { type AtGate, assignmentOf, currentOf, GATES } from "./assignments.ts";
import { correctionsOf, updateNote } from "./notices.ts";
import { searchedBlocks, weakSourceBlocks } from "./searched.ts";
import { noteBlocks } from "./send-back.ts";

const CHANGES = {
  published: "What changes on the site",
  read: "What has changed since it was read",
  unread: "What the edit changed",
};

/** The notice that readers get with this wording. `published` is the one that they have now. */
export function noticeBlocks(
  ctx: Context,
  article: Article,
  given: string | null,
  published?: Article,
  newEvidence?: AtGate["newEvidence"],
): Block[] {
  const newSources = newEvidence?.map(({ source }) => source) ?? [];
  const update = published && updateNote(published, article, newSources, given);
  if (update) return [{ type: "text", label: "The dated note for readers", text: update }];
  const label = "Correction notice";
  if (given) return [{ type: "text", label, text: given }];
  const count = (notices: unknown[] = []) => notices.length;
  if (!published || count(correctionsOf(published, article, null, ctx.now())) === count(published.meta.corrections))
    return [];
  return [{ type: "text", label, text: articleWords(article.meta.language).statementsChanged }];
}

/** Citation marks and markup make a sentence longer than its claim by about so much. */
const MARKS = 30;

/** Has a failed claim show the change that made it, so that its sentence is read once. Gives the other changes. */
function moveToFailures(changes: ShownChange[], check: ShownCheck): ShownChange[] {
  return changes.filter(({ before, after, claims = [] }) => {
    const [only, second] = claims;
    if (only?.standing !== "failed" || second || after.length > only.claim.length + MARKS) return true;
    const failed = check.claims.find(({ shown }) => shown.standing === "failed" && shown.claim === only.claim);
    if (!failed || failed.shown.edit) return true;
    failed.shown.edit = { before, after };
    return false;
  });
}

/**
 * The text at a gate: first what needs judgement, then the article. Where readers or a person have had it before, what has
 * changed stands in its place and the whole is folded away.
 */
export async function draftView(
  ctx: Context,
  shown: AtGate,
  { deciding = false }: { deciding?: boolean } = {},
): Promise<View & { summary: string }> {
  const { base } = shown.progress;
  const { id, revision, article } = await currentOf(ctx, shown);
  const isKnown = base !== undefined && base.was !== "unread";
  const [check, judged, earlier, image, siteUrl] = await Promise.all([
    shownCheck(ctx, shown.checkId, shown.desk),
    isKnown ? checkOf(ctx, base.checkId) : undefined,
    base && (base.revision === revision ? article : articleAt(ctx, id, base.revision)),
    imagePreview(ctx, shown.imageId),
    siteUrlOf(ctx),
  ]);
  const claims = placedClaims(article, check);
  const published = base?.was === "published" ? earlier : undefined;
  const changes = earlier && earlier !== article ? changesBetween(earlier, article, claims) : [];
  const isBrief = published !== undefined || (isKnown && changes.length > 0);
  const newImage = published && published.meta.image?.id !== shown.imageId ? image : [];
  const wasUnchecked = isBrief && earlier ? uncheckedIn(earlier, siteUrl) : [];
  const notice = noticeBlocks(ctx, article, shown.correction, published, shown.newEvidence);
  const asPublished = { ...article, meta: { ...article.meta, corrections: published?.meta.corrections } };
  const [whole, details] = articleBlocks(ctx, asPublished, siteUrl, { desk: shown.desk, claims, image });

  const others = moveToFailures(changes, check);
  const { toJudge = [], settled = [] } = Object.groupBy(
    judgementBlocks(check, { deciding, judged: isBrief ? judged : undefined }),
    ({ folded }) => (folded ? "settled" : "toJudge"),
  );

  const standing = [
    published && (shown.newEvidence ? "This updates a published article." : "This changes a published article."),
    published && notice.length === 0 && "Readers get no notice.",
    isKnown &&
      changes.length === 0 &&
      (published ? "Its text is unchanged." : "Its text has not changed since it was read."),
  ];
  return {
    summary: [checkInWords(check), ...standing].filter(Boolean).join(" "),
    blocks: [
      ...toJudge,
      ...(await evidenceBlocks(ctx, shown, article)),
      ...(base?.was === "read" ? [] : await noteBlocks(ctx, shown, claims)),
      ...(base && others.length > 0 ? [{ type: "changes" as const, label: CHANGES[base.was], changes: others }] : []),
      ...newImage,
      ...notice,
      ...uncheckedBlocks(uncheckedIn(article, siteUrl).filter((text) => !wasUnchecked.includes(text))),
      ...(await weakSourceBlocks(ctx, article, isBrief ? earlier : undefined)),
      isBrief ? { ...whole, label: "The whole article", folded: true } : whole,
      details,
      ...(await searchedBlocks(ctx, id)),
      ...settled,
    ],
    editable: writeDraftFile(article, shown),
  };
}

async function fateOf(ctx: Context, id: string, revision: number): Promise<string> {
  const failing = and(
    eq(approvals.kind, GATES["overrule-gate"]),
    eq(approvals.subject, id),
    sql`${approvals.payload} ->> 'revision' = ${revision}`,
  );
  const [failures, row] = await Promise.all([ctx.store.count(approvals, failing), assignmentOf(ctx, id)]);
  if (failures > 0) return "This edit failed the fact check, and came back to the inbox.";
  if (row?.revision !== revision) return "The article has been changed again since this edit.";
  if (row.progress.passed.includes("check")) return "This edit passed the fact check.";
  return row.stage === "dropped" ? "This edit was dropped before it was checked." : "This edit is being checked.";
}

/** The record of a gate at which a person edited the text: the revision that they made, and what became of it. */
export async function editedView(ctx: Context, shown: AtGate): Promise<View> {
  const { id, revision, article: before } = await currentOf(ctx, shown);
  const [article, summary] = await Promise.all([articleAt(ctx, id, revision + 1), fateOf(ctx, id, revision + 1)]);
  return {
    summary,
    blocks: [
      { type: "changes", label: CHANGES.unread, changes: changesBetween(before, article) },
      ...(await preview(ctx, article, { desk: shown.desk })),
    ],
  };
}
