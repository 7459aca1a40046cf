import { and, eq, isNull } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import type { Desk } from "../desk/desk.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import type { PageKind } from "../publish/queue.ts";
import { ARTICLE, addRevision, articleAt, queueArticle, queueRemoval, unchanged } from "./articles.ts";
import { unlink } from "./guards/links.ts";
import { assignmentOf } from "./pipeline/assignments.ts";
import { steer } from "./pipeline/moves.ts";
import { takeDown } from "./takedown.ts";

const rowOf = (desk: Desk, id: string) => desk.store.one(articles, eq(articles.id, id));

export const articlePages: PageKind = {
  ...ARTICLE,
  wentLive: (desk, { subject, revision }) => [
    desk.store.update(
      articles,
      { state: "live" },
      and(eq(articles.id, subject), eq(articles.revision, revision), eq(articles.state, "queued")),
    ),
    desk.store.update(
      articles,
      { publishedAt: desk.now() },
      and(eq(articles.id, subject), isNull(articles.publishedAt)),
    ),
  ],
  async restore(desk, page, change, gone) {
    const row = await rowOf(desk, page.subject);
    if (!row) return undefined;
    const siteUrl = await siteUrlOf(desk);
    const { meta, body } = await articleAt(desk, row.id, page.revision);
    const article = { meta, body: gone.reduce((text, path) => unlink(text, path, siteUrl), body) };
    const next = { ...row, revision: row.revision + 1 };
    const restored = {
      revision: next.revision,
      title: meta.title,
      imageId: meta.image?.id,
      correction: null,
      goLiveAt: null,
    };
    return [
      unchanged(desk, row),
      addRevision(desk, next, article, `Back to revision ${page.revision}`, siteUrl),
      queueArticle(desk, next, article, change),
      steer(desk, await assignmentOf(desk, row.id), { type: "restored" }, restored),
    ];
  },
  withdraw: async (desk, page, change) => [
    steer(desk, await assignmentOf(desk, page.subject), { type: "dropped" }),
    queueRemoval(desk, page, "draft", change),
  ],
  async takeDown(desk, id) {
    const row = await rowOf(desk, id);
    return row && row.state !== "down" && takeDown(desk, row);
  },
};
