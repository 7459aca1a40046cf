import { and, eq, inArray, isNull, ne } from "drizzle-orm";
import { html, raw } from "hono/html";
import { z } from "zod";
import { type ArticleRow, articles } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { pageOf, paging } from "../base/shapes.ts";
import { signedPathOf } from "../base/signatures.ts";
import { articlePath } from "../editorial/format/article-file.ts";
import { revisionsAt } from "../editorial/many-articles.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { markdownFile } from "../publish/targets/git/files.ts";
import type { PortablePage } from "../publish/targets/portable.ts";
import { portableOf, storedArticle } from "./portable-article.ts";

const FORMATS = ["markdown", "html"] as const;

/** No style, no script and no relative link, so that it looks right wherever it is pasted. */
async function pasteReady(page: PortablePage, siteUrl: string, imageUrl: string | undefined): Promise<string> {
  const body = page.html.replace(/<(a href|img src)="\//g, (_, start: string) => `<${start}="${siteUrl}/`);
  const hero = page.image && html`<p><img src="${imageUrl}" alt="${page.image.alt}"></p>`;
  const text = await html`<!doctype html>
<html lang="${page.language}">
<meta charset="utf-8">
<title>${page.title}</title>
<meta name="description" content="${page.description}">
<h1>${page.title}</h1>
${hero}
${raw(body)}
</html>
`;
  return text.toString();
}

/** What is live, or else the latest revision. */
async function wordingsOf(ctx: Context, rows: ArticleRow[]) {
  const paths = rows.map(({ slug }) => articlePath(slug));
  const live = await ctx.store.all(pages, { where: and(among(pages.path, paths), eq(pages.state, "live")) });
  const revisionAt = await revisionsAt(
    ctx,
    rows.map(({ id, revision }) => [id, revision]),
  );
  return rows.map((row, n) => {
    const page = live.find(({ path }) => path === paths[n]);
    return { row, live: page !== undefined, content: page?.content ?? revisionAt(row.id, row.revision)?.content ?? "" };
  });
}

type Wording = Awaited<ReturnType<typeof wordingsOf>>[number];

async function exported(
  ctx: Context,
  { row, live, content }: Wording,
  format: (typeof FORMATS)[number],
  siteUrl: string,
) {
  const path = articlePath(row.slug);
  const page = portableOf(ctx, storedArticle(content), siteUrl);
  const beside = `${row.slug}.webp`;
  return {
    slug: row.slug,
    live,
    text:
      format === "html"
        ? await pasteReady(page, siteUrl, live ? page.image?.url : beside)
        : markdownFile("plain", path, page, beside),
    image: page.image ? await signedPathOf(ctx, page.image.key) : null,
  };
}

export const exportArticles = operation({
  name: "article_export",
  summary:
    "Give articles as plain Markdown or paste-ready HTML. `nightdesk export` writes them to a folder, with their images.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    format: z.enum(FORMATS).default("markdown"),
    all: z.boolean().default(false).describe("Also those that are not live, and so may not have been checked"),
    ...paging,
  }),
  output: pageOf(
    z.object({
      slug: z.string(),
      live: z.boolean(),
      text: z.string(),
      image: z.string().nullable().describe("A path on this server, for five minutes"),
    }),
  ),
  async run(ctx, { format, all, ...paged }) {
    const isLive = inArray(articles.id, ctx.store.select(pages, pages.subject, eq(pages.state, "live")));
    const { items, next } = await ctx.store.page(
      articles,
      paged,
      and(ne(articles.state, "down"), isNull(articles.trashedAt), all ? undefined : isLive),
    );
    const siteUrl = await siteUrlOf(ctx);
    const wordings = await wordingsOf(ctx, items);
    return { items: await Promise.all(wordings.map((one) => exported(ctx, one, format, siteUrl))), next };
  },
});
