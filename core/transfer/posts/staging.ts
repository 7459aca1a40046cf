import { and, eq, isNotNull, ne, or, sql } from "drizzle-orm";
import { z } from "zod";
import { articles } from "../../../d1/schema/editorial.ts";
import { type Page, pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { addressOf, pathsBehind, STORED, slugIn } from "../../base/addresses.ts";
import type { Context } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { articlePath } from "../../editorial/format/article-path.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { postPage } from "../../publish/page-formats.ts";
import { TAKEDOWN } from "../../publish/queue.ts";
import { destinationOf } from "../../publish/targets/destination.ts";
import { COMPARED_CHARACTERS, knownWrite } from "../import/operations.ts";
import { MAX_POST_CHARACTERS, POST, POSTS_AT_ONCE, servedPath } from "./format.ts";

/** The approval of an import, of which one waits at a time. */
export const ARCHIVE = { kind: "archive" };
export const anImport = z
  .string()
  .regex(/^change_[0-9a-f]{16}$/)
  .describe("The same for all parts of one import");

const incoming = postPage.extend({
  /** What the old blog knows it by, whatever its address. */
  key: z.string().min(1).max(2000),
  url: z.url({ protocol: /^https?$/ }).max(2000),
  html: z.string().max(MAX_POST_CHARACTERS),
  text: z.string().max(COMPARED_CHARACTERS),
});
export type Incoming = z.infer<typeof incoming>;

const outcome = z.object({
  state: z.enum(["new", "changed", "unchanged", "skipped", "failed"]),
  path: z.string().optional(),
  note: z.string().optional(),
});
type Row = Pick<Page, "path" | "subject" | "revision" | "content">;
type Placing = z.infer<typeof outcome> & { rows?: Row[] };

interface Site {
  /** The newest version of each post that is on the site or on its way there, by its id. */
  versions: Map<string, Row>;
  /** Whose each address is. */
  holders: Map<string, string>;
  buried: Set<string>;
  addressOf(path: string): string;
}

export async function targetRefusal(ctx: Context): Promise<Refusal | undefined> {
  if ((await destinationOf(ctx)).kind !== "pages")
    return refusal("NOT_ALLOWED", "Posts can move in only to a site on Pages. Import them without --publish.");
}

/** In a rule of Pages, these two would stand for any text. */
const literal = (address: string) => address.replaceAll("*", "%2A").replaceAll(":", "%3A");

/** What becomes of one post, and the rows that say so. */
function place({ key, url, text: _text, ...post }: Incoming, site: Site): Placing {
  const subject = idOf("post", key);
  const address = new URL(url).pathname;
  const path = servedPath(address);
  if (!path) return { state: "failed", note: "Its address is that of the home page." };
  if (site.buried.has(subject) || site.buried.has(path))
    return { state: "skipped", note: "It was taken down, and stays down." };
  if ((site.holders.get(site.addressOf(path)) ?? subject) !== subject)
    return { state: "failed", note: `Another page has the address ${path}.` };
  const before = site.versions.get(subject);
  const earlier = before?.content
    ? [...postPage.parse(JSON.parse(before.content)).formerPaths, encodeURI(before.path)]
    : [];
  const formerPaths = [...new Set([...earlier, ...post.formerPaths, address].map(literal))]
    .filter((one) => one !== encodeURI(path))
    .sort();
  const content = JSON.stringify(postPage.parse({ ...post, formerPaths }));
  if (before?.content === content && before.path === path) return { state: "unchanged", path };
  const revision = (before?.revision ?? 0) + 1;
  const left = before && before.path !== path ? [{ path: before.path, subject, revision, content: null }] : [];
  return { state: before?.content ? "changed" : "new", path, rows: [...left, { path, subject, revision, content }] };
}

async function siteFor(ctx: Context, change: string, posts: Incoming[]): Promise<Site> {
  const { site } = ctx.settings;
  const ids = posts.map(({ key }) => idOf("post", key));
  const paths = posts
    .flatMap(({ url }) => servedPath(new URL(url).pathname) ?? [])
    .flatMap((path) => pathsBehind(site, addressOf(site, path)));
  const slugs = paths.flatMap((path) => slugIn(STORED.articlePath, path) ?? []);
  const { path, subject, revision, content, state, seq } = pages;
  const placed = among(state, ["live", "queued"]);
  const holding = and(among(path, paths), isNotNull(content), or(placed, eq(pages.change, change)));
  const [versions, others, drafts, buried] = await Promise.all([
    ctx.store.pick(
      pages,
      { path, subject, revision, content },
      { where: and(among(subject, ids), placed), orderBy: seq },
    ),
    ctx.store.pick(pages, { path, subject }, { where: holding }),
    ctx.store.pick(articles, { id: articles.id, slug: articles.slug }, { where: among(articles.slug, slugs) }),
    ctx.tombstones.list(TAKEDOWN),
  ]);
  const held = [...drafts.map(({ id, slug }) => ({ path: articlePath(slug), subject: id })), ...others];
  return {
    versions: new Map(versions.map((row) => [row.subject, row])),
    holders: new Map(held.map((row) => [addressOf(site, row.path), row.subject])),
    buried: new Set(buried),
    addressOf: (one) => addressOf(site, one),
  };
}

export const isStaged = eq(pages.state, "staged");
export const stagedCharacters = sql<number>`total(length(${pages.content}))`;

export const stagePosts = operation({
  name: "post_stage",
  summary:
    "Hand in some posts of a blog that moves in. None is public yet. `nightdesk import blog --publish` does this.",
  callers: ["operator"],
  role: "editor",
  noForm: true,
  input: z.object({ id: anImport, posts: z.array(incoming).min(1).max(POSTS_AT_ONCE) }),
  output: z.object({ posts: z.array(outcome) }),
  async run(ctx, { id: change, posts }) {
    const wrongTarget = await targetRefusal(ctx);
    if (wrongTarget) return wrongTarget;
    const site = await siteFor(ctx, change, posts);
    const placings = posts.map((post) => {
      const placing = place(post, site);
      if (placing.path) site.holders.set(site.addressOf(placing.path), idOf("post", post.key));
      return { ...placing, post };
    });
    const rows = placings.flatMap((placing) => placing.rows ?? []);
    const staged = { ...POST, change, takedown: false, state: "staged", notBefore: ctx.now() } as const;
    const again = among(
      pages.subject,
      rows.map(({ subject }) => subject),
    );
    const no = await ctx.commit(
      voidApproval(ctx, ARCHIVE, ARCHIVE.kind),
      ctx.store.delete(pages, and(isStaged, or(ne(pages.change, change), again))),
      ctx.store.insert(
        pages,
        rows.map((row) => ({ ...row, ...staged })),
      ),
      knownWrite(
        ctx,
        placings.flatMap(({ post, path, rows }) => (path && rows ? { ...post, path } : [])),
      ),
    );
    return no ?? { posts: placings };
  },
});
