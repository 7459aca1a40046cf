import { and, eq } from "drizzle-orm";
import type { Assignment } from "../../../d1/schema/editorial.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { refusal, refused } from "../../desk/refusal.ts";
import { enterTrash, type Trashable } from "../../governance/trash.ts";
import { setState } from "../articles.ts";
import { articlePath } from "../format/article-file.ts";
import { currentOf, findAssignment } from "./assignments.ts";
import { advance, steer } from "./moves.ts";

const FORGOTTEN = { correction: null, goLiveAt: null, wish: null };

/** Ends an assignment. What is live of its article stays, and if only a new image was under way, all is as it was before. */
export async function drop(desk: Desk, row: Assignment): Promise<Write> {
  const dropped = steer(desk, row, { type: "dropped" }, FORGOTTEN);
  if (row.articleId === null) return [dropped, enterTrash(desk, trashableTopic.kind, row.id, row.title)];
  const { id, revision, article } = await currentOf(desk, row);
  const onSite = and(
    eq(pages.path, articlePath(article.meta.slug)),
    eq(pages.revision, revision),
    among(pages.state, ["live", "queued"]),
  );
  const [page] = await desk.store.pick(pages, { state: pages.state }, { where: onSite });
  if (!page) return [dropped, setState(desk, id, "rejected")];
  return [
    steer(desk, row, { type: "restored" }, { ...FORGOTTEN, imageId: article.meta.image?.id }),
    setState(desk, id, page.state === "live" ? "live" : "queued"),
  ];
}

/** A topic that has no draft yet. Once it has one, it is the article that goes to the trash. */
export const trashableTopic: Trashable = {
  kind: "topic",
  role: "editor",
  async trash(desk, id) {
    const row = await findAssignment(desk, id);
    if (refused(row)) return row;
    if (row.articleId !== null || row.stage === "dropped")
      return refusal("IN_USE", "It has a draft, or is dropped already.");
    return { label: row.title, writes: await drop(desk, row) };
  },
  async restore(desk, id) {
    const row = await findAssignment(desk, id);
    return refused(row) ? row : advance(desk, row, { type: "reopened" });
  },
};
