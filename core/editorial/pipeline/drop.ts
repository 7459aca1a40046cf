import { and, desc, eq } from "drizzle-orm";
import type { Assignment } from "../../../d1/schema/editorial.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { enterTrash, type Trashable } from "../../governance/trash.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { addRevision, articleAt, setState } from "../articles.ts";
import { articlePath } from "../format/article-file.ts";
import { currentOf, findAssignment } from "./assignments.ts";
import { advance, steer } from "./moves.ts";

const FORGOTTEN = { correction: null, goLiveAt: null, wish: null, sentBack: null };

/** Ends an assignment. An article that is on the site, or on its way there, is again as it was before the edit or the new image. */
export async function drop(ctx: Context, row: Assignment): Promise<Write> {
  const dropped = steer(ctx, row, { type: "dropped" }, FORGOTTEN);
  if (row.articleId === null) return [dropped, enterTrash(ctx, trashableTopic.kind, row.id, row.title)];
  const { id, revision, article: latest } = await currentOf(ctx, row);
  const onSite = and(eq(pages.path, articlePath(latest.meta.slug)), among(pages.state, ["live", "queued"]));
  const page = await ctx.store.one(pages, onSite, desc(pages.seq));
  const wasPublished = latest.meta.evidence !== undefined || latest.meta.updated !== undefined;
  if (!page?.content) return [dropped, setState(ctx, id, wasPublished ? "draft" : "rejected")];

  const article = await articleAt(ctx, id, page.revision);
  const wasEdited = page.revision !== revision;
  const next = { id, revision: wasEdited ? revision + 1 : revision };
  const { title, image } = article.meta;
  return [
    steer(ctx, row, { type: "restored" }, { ...FORGOTTEN, revision: next.revision, title, imageId: image?.id }),
    wasEdited && addRevision(ctx, next, article, `Back to revision ${page.revision}`, await siteUrlOf(ctx)),
    // The article turns live with the page that bears its latest revision.
    wasEdited && ctx.store.update(pages, { revision: next.revision }, eq(pages.seq, page.seq)),
    setState(ctx, id, page.state === "live" ? "live" : "queued"),
  ];
}

/** A topic that has no draft yet. Once it has one, it is the article that goes to the trash. */
export const trashableTopic: Trashable = {
  kind: "topic",
  role: "editor",
  async trash(ctx, id) {
    const row = await findAssignment(ctx, id);
    if (refused(row)) return row;
    if (row.articleId !== null || row.stage === "dropped")
      return refusal("IN_USE", "It has a draft, or is dropped already.");
    return { label: row.title, writes: await drop(ctx, row) };
  },
  async restore(ctx, id) {
    const row = await findAssignment(ctx, id);
    return refused(row) ? row : advance(ctx, row, { type: "reopened" });
  },
};
