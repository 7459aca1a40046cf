import { z } from "zod";
import type { Assignment } from "../../../d1/schema/editorial.ts";
import { runOf } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, said } from "../../base/shapes.ts";
import { besideWeb } from "../../base/tools.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { type Draft, draftUrl, queueDraft } from "../../publish/targets/http/drafts.ts";
import { IDLE, type Task } from "../../runs/task.ts";
import { ARTICLE, findArticle } from "../articles.ts";
import { articlePath, writeArticle } from "../format/article-file.ts";
import { imageById } from "../images/images.ts";
import { currentOf, findAssignment, SITE_DRAFTS } from "./assignments.ts";

type Shown = Pick<Assignment, "id" | "articleId" | "revision" | "imageId" | "desk">;

async function siteDraftOf(ctx: Context, row: Shown): Promise<Draft> {
  const [{ article }, stored] = await Promise.all([currentOf(ctx, row), imageById(ctx, row.imageId)]);
  const image = stored?.origin ? { id: stored.id, alt: stored.alt, origin: stored.origin } : undefined;
  const meta = { ...article.meta, desk: row.desk, image };
  return { ...ARTICLE, path: articlePath(meta.slug), content: writeArticle({ meta, body: article.body }) };
}

/** For the go-live gate: a link to this very wording on the owner's site, if it is there. */
export async function draftLink(ctx: Context, row: Shown): Promise<Block[]> {
  const url = await draftUrl(ctx, await siteDraftOf(ctx, row));
  return url ? [{ type: "list", label: "On your site", items: [{ text: "Open the draft", url }] }] : [];
}

async function push(ctx: Context, id: string): Promise<{ message: string } | Refusal> {
  const row = await findAssignment(ctx, id);
  if (refused(row)) return row;
  if (row.revision === null || row.stage === "dropped") return refusal("WRONG_STAGE", `"${row.title}" has no draft.`);
  const write = await queueDraft(ctx, await siteDraftOf(ctx, row));
  if (!write) return refusal("WRONG_TARGET", "Only the signed HTTP target takes drafts.");
  return (await ctx.commit(write)) ?? { message: `The draft of "${row.title}" is on its way to the site.` };
}

export const pushDraft = operation({
  name: "article_push_draft",
  summary: "Show an article's latest wording on the owner's own site, under a private address. Nothing goes live.",
  callers: ["agent", "operator"],
  reach: "none",
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId.describe("The article's id or slug") }),
  output: said,
  async run(ctx, { id }) {
    if (!besideWeb(ctx)) return push(ctx, id);
    const article = await findArticle(ctx, id);
    const isOwn = !refused(article) && article.runId === runOf(ctx.actor).id;
    return isOwn ? push(ctx, id) : notFound("article of this run with the id or slug", id);
  },
});

export const siteDrafts: Task = {
  name: SITE_DRAFTS,
  summary: {
    en: "Pushes an article that waits at the go-live gate as a draft, if the target takes drafts.",
    de: "Überträgt einen Artikel, der auf die letzte Freigabe wartet, als Entwurf, sofern das Ziel Entwürfe annimmt.",
  },
  limits: { minutes: 2, runsPerHour: 600, concurrency: 1, cost: 0 },
  async execute(ctx, run) {
    const pushed = await push(ctx, run.subject ?? "");
    return refused(pushed) ? IDLE : { state: "done", summary: pushed.message };
  },
};
