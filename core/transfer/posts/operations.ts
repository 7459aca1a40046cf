import { and, desc, eq, isNotNull, lt, ne, or, sql } from "drizzle-orm";
import { z } from "zod";
import { type Page, pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { pathsBehind } from "../../base/addresses.ts";
import type { Context } from "../../base/context.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { pageOf, paging, said } from "../../base/shapes.ts";
import { plainPages } from "../../publish/plain-pages.ts";
import { newChange, type PageKind, queuePage, TAKEDOWN } from "../../publish/queue.ts";
import { POST, servedPath } from "./format.ts";
import { isStaged } from "./staging.ts";

const isPost = eq(pages.kind, POST.kind);

/** The tombstones come first, so that no release and no later import brings it back, at whatever address. */
async function takeDown(ctx: Context, subject: string): Promise<Refusal | undefined> {
  const isThis = and(isPost, eq(pages.subject, subject));
  const versions = await ctx.store.pick(
    pages,
    { path: pages.path, revision: pages.revision },
    { where: and(isThis, ne(pages.state, "staged")), groupBy: [pages.path] },
  );
  await Promise.all([subject, ...versions.map(({ path }) => path)].map((one) => ctx.tombstones.add(TAKEDOWN, one)));
  const change = newChange(true);
  return ctx.commit(
    ctx.store.delete(pages, and(isThis, isStaged)),
    versions.map((version) => queuePage(ctx, { ...POST, ...version, subject, content: null }, change)),
  );
}

export const postPages: PageKind = { ...plainPages(POST.kind), takeDown };

async function findPost(ctx: Context, id: string): Promise<Page | Refusal> {
  const paths = pathsBehind(ctx.settings.site, servedPath(URL.parse(id)?.pathname ?? id) ?? id);
  const named = or(eq(pages.subject, id), among(pages.path, paths));
  const post = await ctx.store.one(pages, and(isPost, named, isNotNull(pages.content)), desc(pages.seq));
  return post ?? notFound("imported post", id);
}

export const takeDownPost = operation({
  name: "post_takedown",
  summary: "Remove an imported post and its images from the site for good. Importing again does not bring it back.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { id }) {
    const post = await findPost(ctx, id);
    return refused(post) ? post : [`The post ${post.path} and its images. Importing it again does not bring it back.`];
  },
  input: z.object({ id: z.string().min(1).max(2000).describe("Its address, its path or its id") }),
  output: said,
  async run(ctx, { id }) {
    const post = await findPost(ctx, id);
    if (refused(post)) return post;
    return (await takeDown(ctx, post.subject)) ?? { message: `${post.path} leaves the site with the next release.` };
  },
});

export const listPosts = operation({
  name: "post_list",
  summary: "List the posts that have moved in from another blog, or wait to.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({ id: z.string(), state: z.string(), published: z.string(), title: z.string(), path: z.string() }),
  ),
  async run(ctx, { cursor, limit }) {
    const { seq, subject: id, state, path, content } = pages;
    const [title, published] = [sql<string>`${content} ->> 'title'`, sql<string>`${content} ->> 'published'`];
    const where = and(isPost, ne(state, "retired"), isNotNull(content), cursor ? lt(seq, cursor) : undefined);
    const fields = { seq, id, state, path, title, published };
    const items = await ctx.store.pick(pages, fields, { where, orderBy: desc(seq), limit: limit + 1 });
    return { items: items.slice(0, limit), next: items.length > limit ? (items[limit - 1]?.seq ?? null) : null };
  },
});
