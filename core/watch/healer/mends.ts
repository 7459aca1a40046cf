import { and, eq, isNotNull } from "drizzle-orm";
import { type ArticleRow, articles } from "../../../d1/schema/editorial.ts";
import { type Page, pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { addRevision, queueArticle, revisionOf, unchanged } from "../../editorial/articles.ts";
import { type Article, articleParts, articlePath, readArticle } from "../../editorial/format/article-file.ts";
import { frontMatter } from "../../editorial/format/front-matter.ts";
import { internalTargets, unlink } from "../../editorial/guards/links.ts";
import { imageKey, storeCover } from "../../editorial/images/images.ts";
import { assignmentOf } from "../../editorial/pipeline/assignments.ts";
import { steer } from "../../editorial/pipeline/moves.ts";
import { endTrouble } from "../../governance/troubles/troubles.ts";
import { livePaths, siteUrlOf } from "../../publish/inventory.ts";
import { newChange, unpublished } from "../../publish/queue.ts";

/** An article on its way through the mends. None of them changes a word that a person has approved. */
interface Mending {
  article: Article;
  notes: string[];
  writes: Write[];
}

/** The page as it is or, where its front matter is broken, as its revision was cleared, less fields that the site does not know. */
async function withSoundFrontMatter(ctx: Context, page: Page): Promise<Mending | undefined> {
  const article = readArticle(page.content ?? "");
  if (!refused(article) && articlePath(article.meta.slug) === page.path) return { article, notes: [], writes: [] };
  const { fields, body } = articleParts((await revisionOf(ctx, page.subject, page.revision))?.content ?? "");
  const meta = frontMatter.strip().safeParse(fields).data;
  return meta && { article: { meta, body }, notes: ["its front matter written afresh"], writes: [] };
}

async function withoutDeadLinks(ctx: Context, mending: Mending, siteUrl: string): Promise<Mending> {
  const { meta, body } = mending.article;
  const targets = internalTargets(body, siteUrl);
  const onItsWay = and(among(pages.path, targets), eq(pages.state, "queued"), isNotNull(pages.content));
  const [live, coming] = await Promise.all([
    livePaths(ctx, targets),
    ctx.store.pick(pages, { path: pages.path }, { where: onItsWay }),
  ]);
  const dead = targets.filter((path) => !live.has(path) && !coming.some((page) => page.path === path));
  return {
    ...mending,
    article: { meta, body: dead.reduce((text, path) => unlink(text, path, siteUrl), body) },
    notes: [...mending.notes, ...dead.map((path) => `without its dead link to ${path}`)],
  };
}

export async function hasLostImage(ctx: Context, { meta }: Article): Promise<boolean> {
  return !!meta.image && !(await ctx.files.has(imageKey(meta.image.id)));
}

async function withAnImage(ctx: Context, mending: Mending, row: ArticleRow): Promise<Mending> {
  const { meta, body } = mending.article;
  if (!meta.image || !(await hasLostImage(ctx, mending.article))) return mending;
  const cover = await storeCover(ctx, row.id, meta.image.id, "Its image was missing from the bucket.");
  if (refused(cover)) return mending;
  return {
    article: { meta: { ...meta, image: { id: cover.id, alt: cover.alt, origin: "cover" } }, body },
    notes: [...mending.notes, "with a cover for its missing image"],
    writes: [...mending.writes, cover.write],
  };
}

/** The next revision of an article whose page has a known fault, queued in that page's place. Undefined if it has none. */
export async function knownMend(
  ctx: Context,
  row: ArticleRow,
  page: Page,
): Promise<{ note: string; writes: Write } | undefined> {
  const siteUrl = await siteUrlOf(ctx);
  const sound = await withSoundFrontMatter(ctx, page);
  if (!sound) return undefined;
  const linked = page.alone && page.state !== "live" ? await withoutDeadLinks(ctx, sound, siteUrl) : sound;
  const { article, notes, writes } = await withAnImage(ctx, linked, row);
  if (notes.length === 0) return undefined;

  const next = { ...row, revision: row.revision + 1 };
  const note = `Revision ${page.revision}, ${notes.join(", ")}`;
  const changes = { revision: next.revision, ...(article.meta.image && { imageId: article.meta.image.id }) };
  return {
    note,
    writes: [
      unchanged(ctx, row),
      onlyIf(
        ctx.store.exists(articles, and(eq(articles.id, row.id), eq(articles.state, row.state))),
        "CHANGED",
        "The article has moved on.",
      ),
      writes,
      addRevision(ctx, next, article, note, siteUrl),
      queueArticle(ctx, next, article, newChange()),
      steer(ctx, await assignmentOf(ctx, row.id), { type: "amended", byPerson: false }, changes),
      endTrouble(ctx, unpublished(page.change)),
    ],
  };
}
