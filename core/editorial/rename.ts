import { and, desc, eq, gt, isNotNull, ne, not, sql } from "drizzle-orm";
import { z } from "zod";
import { articles } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { addressOf } from "../base/addresses.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { anId, said } from "../base/shapes.ts";
import { voidApproval } from "../governance/approvals/approval.ts";
import type { AliasPage } from "../publish/page-formats.ts";
import { plainPages } from "../publish/plain-pages.ts";
import { newChange, type PageKind, queuePage, TAKEDOWN } from "../publish/queue.ts";
import { destinationOf } from "../publish/targets/destination.ts";
import { leaveToPerson } from "../suggestions/approval.ts";
import { suggestionKind } from "../suggestions/kind.ts";
import { findArticle } from "./articles.ts";
import { phraseRefusal } from "./draft.ts";
import { articlePath } from "./format/article-file.ts";
import { frontMatter } from "./format/front-matter.ts";

/** An article keeps its first slug as its name, and gains aliases. So a takedown or a rollback reaches all its addresses. */
export const aliasPages: PageKind = { ...plainPages("alias"), optional: () => true };

const standing = and(
  eq(pages.kind, aliasPages.kind),
  among(pages.state, ["live", "queued", "failed"]),
  isNotNull(pages.content),
);

const renaming = z.object({ id: anId, slug: frontMatter.shape.slug });
type Renaming = z.infer<typeof renaming>;

async function rename(ctx: Context, { id, slug }: Renaming): Promise<Write | Refusal> {
  const { store } = ctx;
  const row = await findArticle(ctx, id);
  if (refused(row)) return row;
  if (!row.publishedAt || row.state === "down")
    return refusal("WRONG_STAGE", "Only a published article can be renamed.");
  if ((await destinationOf(ctx)).kind !== "pages")
    return refusal("WRONG_TARGET", "Only the Pages target can redirect. Add the redirect on your own site.");
  const [of, path] = [articlePath(row.slug), articlePath(slug)];
  const no = phraseRefusal(ctx, slug.replaceAll("-", " "));
  if (no) return no;
  if (await ctx.tombstones.has(TAKEDOWN, path)) return refusal("TAKEN_DOWN", `${path} was taken down and stays down.`);

  const own = and(standing, eq(pages.subject, row.id));
  const earlier = await store.pick(pages, { path: pages.path, seq: pages.seq }, { where: own });
  const newest = Math.max(0, ...earlier.map(({ seq }) => seq));
  const change = newChange();
  const paths = [...new Set([...earlier.map((page) => page.path), path])].filter((alias) => alias !== of);
  return [
    isFree(ctx, row.id, slug),
    onlyIf(
      not(store.exists(pages, and(own, gt(pages.seq, newest)))),
      "CHANGED",
      "It was renamed meanwhile. Look at it again.",
    ),
    paths.map((alias) => {
      const content = JSON.stringify({ of, current: alias === path } satisfies AliasPage);
      return queuePage(ctx, { kind: aliasPages.kind, path: alias, subject: row.id, revision: 1, content }, change);
    }),
  ];
}

function isFree({ store }: Context, id: string, slug: string): Write {
  const path = articlePath(slug);
  const otherArticle = store.exists(articles, and(eq(articles.slug, slug), ne(articles.id, id)));
  const otherAlias = store.exists(pages, and(standing, eq(pages.path, path), ne(pages.subject, id)));
  const message = `${path} belongs to another article. Choose another slug.`;
  return onlyIf(sql`not ${otherArticle} and not ${otherAlias}`, "EXISTS", message);
}

async function presentSlug(ctx: Context, row: { id: string; slug: string }): Promise<string> {
  const current = and(standing, eq(pages.subject, row.id), sql`${pages.content} ->> 'current'`);
  const alias = await ctx.store.one(pages, current, desc(pages.seq));
  return alias?.path.split("/").at(-2) ?? row.slug;
}

/** An address says something too, and no fact check sees a new one. */
export const articleRenaming = suggestionKind({
  operation: "article_rename",
  kind: "rename",
  label: "New addresses of articles",
  consequence: "It moves to this address, which has not been fact-checked. Every earlier address redirects there.",
  input: renaming,
  async read(ctx, { id, slug }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    const at = (name: string) => ({ address: addressOf(ctx.settings.site, articlePath(name)) });
    const title = `New address for "${row.title}"`;
    return { subject: row.id, title, before: at(await presentSlug(ctx, row)), after: at(slug) };
  },
  async carryOut(ctx, input) {
    const writes = await rename(ctx, input);
    return refused(writes) ? writes : { id: input.id, writes };
  },
});

export const renameArticle = operation({
  name: "article_rename",
  summary:
    "Move a published article to another slug. Every earlier address redirects there. A token's change waits for a person.",
  callers: ["operator"],
  role: "editor",
  async overwrites(ctx, { id }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    return { slug: await presentSlug(ctx, row) };
  },
  input: renaming,
  output: said,
  async run(ctx, { id, slug }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    if (ctx.actor.kind !== "person")
      return leaveToPerson(ctx.with(isFree(ctx, row.id, slug)), articleRenaming, { id: row.id, slug });
    const writes = await rename(ctx, { id, slug });
    const message = `It moves to ${addressOf(ctx.settings.site, articlePath(slug))}, and its other addresses redirect there.`;
    return refused(writes)
      ? writes
      : ((await ctx.commit(writes, voidApproval(ctx, articleRenaming, row.id))) ?? { message });
  },
});
