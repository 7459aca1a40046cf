import { and, eq, gt, isNotNull, ne, not, sql } from "drizzle-orm";
import { z } from "zod";
import { articles } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { onlyIf } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { anId, said } from "../base/shapes.ts";
import type { AliasPage } from "../publish/page-formats.ts";
import { plainPages } from "../publish/plain-pages.ts";
import { newChange, type PageKind, queuePage, TAKEDOWN } from "../publish/queue.ts";
import { destinationOf } from "../publish/targets/destination.ts";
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

export const renameArticle = operation({
  name: "article_rename",
  summary: "Move a published article to another slug. Every earlier address redirects there.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anId, slug: frontMatter.shape.slug }),
  output: said,
  async run(ctx, { id, slug }) {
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
    if (await ctx.tombstones.has(TAKEDOWN, path))
      return refusal("TAKEN_DOWN", `${path} was taken down and stays down.`);

    const own = and(standing, eq(pages.subject, row.id));
    const earlier = await store.pick(pages, { path: pages.path, seq: pages.seq }, { where: own });
    const newest = Math.max(0, ...earlier.map(({ seq }) => seq));
    const otherArticle = store.exists(articles, and(eq(articles.slug, slug), ne(articles.id, row.id)));
    const otherAlias = store.exists(pages, and(standing, eq(pages.path, path), ne(pages.subject, row.id)));
    const change = newChange();
    const paths = [...new Set([...earlier.map((page) => page.path), path])].filter((alias) => alias !== of);
    const lost = await ctx.commit(
      onlyIf(
        sql`not ${otherArticle} and not ${otherAlias}`,
        "EXISTS",
        `${path} belongs to another article. Choose another slug.`,
      ),
      onlyIf(
        not(store.exists(pages, and(own, gt(pages.seq, newest)))),
        "CHANGED",
        "It was renamed meanwhile. Look at it again.",
      ),
      paths.map((alias) => {
        const content = JSON.stringify({ of, current: alias === path } satisfies AliasPage);
        return queuePage(ctx, { kind: aliasPages.kind, path: alias, subject: row.id, revision: 1, content }, change);
      }),
    );
    return lost ?? { message: `It moves to ${path}, and its other addresses redirect there.` };
  },
});
