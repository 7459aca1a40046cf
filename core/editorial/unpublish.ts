import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { cockpitUrl, operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { anId, said } from "../base/shapes.ts";
import { articleAt, findArticle, unchanged } from "./articles.ts";
import { checkDraft } from "./draft.ts";
import { draftOf } from "./draft-file.ts";
import { articlePath } from "./format/article-file.ts";
import { steer } from "./pipeline/moves.ts";
import { changeAssignment } from "./pipeline/operations.ts";
import { removal } from "./takedown.ts";

const anArticle = z.object({ id: anId.describe("Its id or slug") });

/** Whether it is on the site or on its way there, and not about to leave. */
export async function isPublished(ctx: Context, slug: string): Promise<boolean> {
  const where = and(eq(pages.path, articlePath(slug)), among(pages.state, ["live", "queued", "failed"]));
  return Boolean((await ctx.store.one(pages, where, desc(pages.seq)))?.content);
}

export const unpublishArticle = operation({
  name: "article_unpublish",
  summary:
    "Take an article off the site and keep it as a draft, which article_republish brings back. Links to it become text. This goes out despite the kill switch.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: anArticle,
  output: said,
  async run(ctx, { id }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    if (!(await isPublished(ctx, row.slug))) return refusal("WRONG_STAGE", `"${row.title}" is not on the site.`);
    const no = await ctx.commit(unchanged(ctx, row), await removal(ctx, row, "draft"));
    return no ?? { message: "It is leaving the site, and stays here as a draft." };
  },
});

export const republishArticle = operation({
  name: "article_republish",
  summary:
    "Bring a draft that was once published back to its address, with its first date. Called by a token, or after an edit, it waits for a person.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: anArticle,
  output: said,
  async run(ctx, { id }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    if (row.state !== "draft")
      return refusal("WRONG_STAGE", `Only a draft can return to the site, and "${row.title}" is ${row.state}.`);
    const article = await articleAt(ctx, row.id, row.revision);
    const guarded = await checkDraft(ctx, draftOf(article));
    if (refused(guarded)) return guarded;
    // A wording without evidence has never been cleared, so nobody may have seen it.
    const approved = ctx.actor.kind === "person" && article.meta.evidence !== undefined;
    const message = approved
      ? "It returns to the site once it has passed the fact check again."
      : `After the fact check it waits for approval: ${cockpitUrl(ctx, "approvals")}`;
    return changeAssignment(ctx, row.id, message, (assignment) => [
      unchanged(ctx, row),
      steer(ctx, assignment, { type: "edited", approved }),
    ]);
  },
});
