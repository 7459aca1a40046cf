import { and, count, eq, inArray, lte, max, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { newId } from "../../base/ids.ts";
import { cockpitUrl, operation } from "../../base/operation.ts";
import { refusal } from "../../base/refusal.ts";
import { type ApprovalKind, raise, voidApproval } from "../../governance/approvals/approval.ts";
import { PUBLISHER } from "../../publish/queue.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { MAX_IMPORT_CHARACTERS, MAX_POSTS } from "./format.ts";
import { ARCHIVE, anImport, isStaged, stagedCharacters, targetRefusal } from "./staging.ts";

/** A row never changes, so `last`, the `seq` of the newest, pins them all. */
const payload = z.object({ change: z.string(), last: z.int() });
type Payload = z.infer<typeof payload>;

const rowsOf = ({ change, last }: Payload): SQL | undefined => and(eq(pages.change, change), lte(pages.seq, last));
const field = (name: string) => sql<string>`${pages.content} ->> ${name}`;

export const archiveApproval: ApprovalKind<Payload> = {
  ...ARCHIVE,
  label: "Blogs that move in",
  role: "admin",
  singly: "These posts are ours: publish them",
  payload,
  async show(ctx, pinned) {
    const posts = await ctx.store.pick(
      pages,
      { path: pages.path, title: field("title"), published: field("published"), authors: field("authors") },
      { where: and(rowsOf(pinned), sql`${pages.content} is not null`), orderBy: pages.seq },
    );
    const items = posts.map(({ path, title, published, authors }) => ({
      text: title,
      note: [published.slice(0, 10), ...JSON.parse(authors), path].join(" · "),
    }));
    const text =
      "They go onto the site unchecked, as their authors' own words, with their images. " +
      "By approving you declare that they are yours to publish.";
    return {
      blocks: [
        { type: "text", label: "What happens", text },
        { type: "list", label: `Posts (${items.length})`, items },
      ],
    };
  },
  async approve(ctx, pinned) {
    const { store } = ctx;
    const waiting = and(isStaged, rowsOf(pinned));
    const replaced = and(
      inArray(pages.subject, store.select(pages, pages.subject, waiting)),
      among(pages.state, ["queued", "failed"]),
      eq(pages.takedown, false),
    );
    return (
      (await targetRefusal(ctx)) ?? [
        store.update(pages, { state: "retired" }, replaced),
        store.update(pages, { state: "queued", notBefore: ctx.now() }, waiting),
        queueRun(ctx, PUBLISHER, pinned.change),
      ]
    );
  },
  reject: async (ctx, pinned) => ctx.store.delete(pages, and(isStaged, rowsOf(pinned))),
};

export const proposePosts = operation({
  name: "post_propose",
  summary: "Ask a person to publish all posts of an import. `nightdesk import blog --publish` does this.",
  callers: ["operator"],
  role: "editor",
  noForm: true,
  input: z.object({ id: anImport, posts: z.int().min(1).describe("How many were staged as new or changed") }),
  output: z.object({ approval: z.string(), link: z.string() }),
  async run(ctx, { id: change, posts }) {
    const [staged] = await ctx.store.pick(
      pages,
      { posts: count(pages.content), last: max(pages.seq), characters: stagedCharacters },
      { where: and(isStaged, eq(pages.change, change)) },
    );
    if (!staged?.last || staged.posts !== posts)
      return refusal(
        "CHANGED",
        `${staged?.posts} of ${posts} posts are here. Another import came between. Import again.`,
      );
    if (posts > MAX_POSTS || staged.characters > 2 * MAX_IMPORT_CHARACTERS)
      return refusal("TOO_LARGE", "That is too much for one import. Import the blog in parts.");
    const approval = newId("ap");
    const no = await ctx.commit(
      voidApproval(ctx, ARCHIVE, ARCHIVE.kind),
      raise(ctx, archiveApproval, {
        id: approval,
        subject: ARCHIVE.kind,
        title: `Publish ${posts} imported ${posts === 1 ? "post" : "posts"}`,
        payload: { change, last: staged.last },
      }),
    );
    return no ?? { approval, link: cockpitUrl(ctx, `approvals/${approval}`) };
  },
});
