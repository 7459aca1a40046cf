import { and, eq, ne, sql } from "drizzle-orm";
import { articles, assignments, images, revisions } from "../../d1/schema/editorial.ts";
import { checks } from "../../d1/schema/fact-check.ts";
import { approvals } from "../../d1/schema/governance.ts";
import { type Interview, interviews } from "../../d1/schema/interviews.ts";
import { among } from "../../d1/store.ts";
import { keys } from "../../r2-assets/keys.ts";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { deleteSource } from "../corpus/search/indexing.ts";
import { purge } from "../directory/privacy.ts";
import { changeProfile, findListing } from "../directory/profiles/publish.ts";
import { articlePath } from "../editorial/format/article-file.ts";
import { assignmentOf } from "../editorial/pipeline/assignments.ts";
import { steer } from "../editorial/pipeline/moves.ts";
import { takeDown } from "../editorial/takedown.ts";
import { voidApproval } from "../governance/approvals/approval.ts";
import { sourceIdOf } from "./article.ts";
import { amend, move } from "./interviews.ts";
import { logoApproval, pictureKeys } from "./pictures.ts";

const WITHDRAWAL_TOMBSTONE = "interview-withdrawn";

/** It holds even where a restored backup has the interview under way. */
export function wasWithdrawn(ctx: Context, row: Interview): Promise<boolean> {
  return ctx.tombstones.has(WITHDRAWAL_TOMBSTONE, row.id);
}

/** A backup may hold interviews that were withdrawn since. Their words go at once, and the next tick withdraws them again. */
export async function keepWithdrawn(ctx: Context): Promise<Write> {
  const withdrawn = among(interviews.id, await ctx.tombstones.list(WITHDRAWAL_TOMBSTONE));
  const emptied = { writings: [], text: null, dueAt: ctx.now() };
  return ctx.store.update(interviews, emptied, and(withdrawn, ne(interviews.stage, "withdrawn")));
}

const articleRowOf = (ctx: Context, row: Interview) => ctx.store.one(articles, eq(articles.id, row.articleId ?? ""));

/** Whether its article has reached the publisher. */
export async function isOut(ctx: Context, row: Interview): Promise<boolean> {
  const article = await articleRowOf(ctx, row);
  return article !== undefined && (article.publishedAt !== null || ["queued", "down"].includes(article.state));
}

function filesOf(row: Interview): string[] {
  return [keys.sourceText(sourceIdOf(row)), ...pictureKeys(row)];
}

/** Deletes the rows of an interview's article and of its source. */
export function deleteArticle(ctx: Context, articleId: string, sourceId: string): Write {
  return [
    // Every check of an interview names its source, in a quote or in a fault.
    ctx.store.delete(checks, sql`instr(${checks.claims}, ${sourceId}) > 0`),
    ctx.store.delete(assignments, eq(assignments.articleId, articleId)),
    ctx.store.delete(revisions, eq(revisions.articleId, articleId)),
    ctx.store.delete(images, eq(images.articleId, articleId)),
    ctx.store.delete(articles, eq(articles.id, articleId)),
    deleteSource(ctx, sourceId),
  ];
}

/** Deletes an article that has not reached the publisher, with all that its desk has of it. */
async function discardArticle(ctx: Context, row: Interview): Promise<Write> {
  const { articleId } = row;
  if (articleId === null) return undefined;
  const assignment = await assignmentOf(ctx, articleId);
  return [
    steer(ctx, assignment, { type: "dropped" }),
    // Its title may quote them.
    ctx.store.update(
      approvals,
      { title: "An interview that was withdrawn", payload: sql`json_set(${approvals.payload}, '$.title', '')` },
      eq(approvals.subject, articleId),
    ),
    deleteArticle(ctx, articleId, sourceIdOf(row)),
  ];
}

/** Stops an interview and forgets its answers. The tick does the rest, with `clearAway`. */
export async function withdraw(ctx: Context, row: Interview): Promise<Write | Refusal> {
  await ctx.tombstones.add(WITHDRAWAL_TOMBSTONE, row.id);
  const out = await isOut(ctx, row);
  const moves = move(ctx, row, "withdrawn", { writings: [], text: null, articleId: out ? row.articleId : null });
  return refused(moves)
    ? moves
    : [moves, voidApproval(ctx, logoApproval, row.id), !out && (await discardArticle(ctx, row))];
}

async function unlist(ctx: Context, row: Interview, path: string): Promise<Write> {
  const listing = await findListing(ctx, row.organisationId);
  if (listing?.state !== "listed" || listing.page.interviewPath !== path) return undefined;
  const changed = await changeProfile(ctx, listing, {
    interviewPath: null,
    logo: listing.logo === row.logo ? null : undefined,
  });
  return refused(changed) ? undefined : changed;
}

/** Takes down what a withdrawn interview has on the site, and deletes its files and transcripts. Safe to repeat. */
export async function clearAway(ctx: Context, row: Interview): Promise<Write | Refusal> {
  const article = await articleRowOf(ctx, row);
  const no = article && article.state !== "down" ? await takeDown(ctx, article) : undefined;
  return (
    no ?? [
      article && (await unlist(ctx, row, articlePath(article.slug))),
      deleteSource(ctx, sourceIdOf(row)),
      await purge(ctx, [row.id], filesOf(row)),
      amend(ctx, row, { dueAt: null, portrait: null, logo: null }),
    ]
  );
}
