import type { Context } from "../base/context.ts";
import { localTime } from "../base/time.ts";
import type { ArticleBlock, Block } from "../governance/approvals/view.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { splitClaims } from "./claims/split.ts";
import { claimsOf } from "./fact-check/claims.ts";
import type { ShownCheck } from "./fact-check/preview.ts";
import { findingsOn } from "./fact-check/standing.ts";
import type { Article } from "./format/article-file.ts";
import { articleWords } from "./format/article-words.ts";
import { showsOn } from "./format/own-blocks.ts";
import { parseBody } from "./format/syntax-tree.ts";
import { hiddenTexts } from "./guards/hidden-text.ts";
import { externalTargets } from "./guards/links.ts";
import { imageById, privateImageUrl } from "./images/images.ts";

const IMAGE_LABELS = {
  generated: "Hero image, made by Gemini",
  uploaded: "Hero image, uploaded",
  cover: "Cover, drawn by code",
};

export type PlacedClaim = ArticleBlock["claims"][number] & { line: number; sources: string[] };

/** The claims of this wording that a check has a verdict on, each with its place. */
export function placedClaims(article: Article, check: ShownCheck | undefined): PlacedClaim[] {
  if (!check) return [];
  const [pieces, findingOn] = [splitClaims(article), findingsOn(check.claims)];
  return claimsOf(article).flatMap((claim, index) => {
    const { place = "body", markers, sources } = claim;
    const { block, line = 0 } = pieces[index] ?? {};
    const found = findingOn(claim);
    return found ? { ...found.shown, at: { place, block, markers }, line, sources } : [];
  });
}

interface Shown {
  desk?: string;
  claims?: PlacedClaim[];
  /** What `imagePreview` gave. */
  image?: Block[];
}

export function categoryName(ctx: Context, slug: string): string {
  return ctx.settings.site.categories.find((category) => category.slug === slug)?.name ?? slug;
}

function articleBlock(ctx: Context, { meta, body }: Article, siteUrl: string, shown: Shown): ArticleBlock {
  const { title, description, language, authors = [], signature, corrections = [] } = meta;
  const { desk = meta.desk, claims = [], image = [] } = shown;
  const words = articleWords(language);
  const dayOf = (date: string) => localTime(new Date(date), ctx.settings.timeZone).day;
  const names = authors.length > 0 ? [`${words.authors} ${authors.map(({ name }) => name).join(", ")}`] : [];
  return {
    type: "article",
    label: "Article",
    title,
    description,
    language,
    siteUrl,
    body,
    claims,
    byline: [categoryName(ctx, meta.category), ...(desk === "interviews" ? [] : [words.byline]), ...names].join(" · "),
    image: image.find((block) => block.type === "image"),
    sources: meta.sources.map(({ n, title, url, publisher, file, term }) => ({
      n,
      title,
      url,
      note: term?.definition ?? publisher ?? file,
      term: term && true,
    })),
    around: (["before", "after"] as const).flatMap((place) =>
      ctx.settings.site.blocks
        .filter((block) => showsOn(block, { ...meta, desk }, place))
        .map(({ title, text }) => ({ place, title, text })),
    ),
    signed: signature && words.signed(signature.name, dayOf(signature.date)),
    corrections: corrections.map(({ date, text }) => `${dayOf(date)} ${text ?? words.statementsChanged}`),
  };
}

/** The addresses and labels that go out with an article and that no check covers. */
export function uncheckedIn({ meta, body }: Article, siteUrl: string): string[] {
  return [
    ...hiddenTexts(parseBody(body), siteUrl).map(({ text }) => text),
    ...externalTargets(body, siteUrl).filter((address) => !meta.sources.some(({ url }) => url === address)),
  ];
}

export function uncheckedBlocks(texts: string[]): Block[] {
  const items = texts.map((text) => ({ text }));
  return items.length > 0 ? [{ type: "list", label: "Addresses and labels that no check covers", items }] : [];
}

/** An article as it will appear, and folded away below it what only search engines and screen readers get. */
export function articleBlocks(ctx: Context, article: Article, siteUrl: string, shown: Shown = {}): [Block, Block] {
  const { slug, keyword, searchTitle } = article.meta;
  const items = [
    { text: "Slug", note: slug },
    { text: "Keyword", note: keyword },
    { text: "Title for search engines", note: searchTitle },
    ...(shown.image ?? []).map((block) => ({
      text: block.label,
      note: block.type === "image" ? block.alt : block.type === "text" ? block.text : undefined,
    })),
  ].filter(({ note }) => note);
  return [
    articleBlock(ctx, article, siteUrl, shown),
    { type: "list", label: "Slug, keyword and image", items, folded: true },
  ];
}

/** An article as it will appear, after what no check covers. */
export async function preview(ctx: Context, article: Article, shown?: Shown): Promise<Block[]> {
  const siteUrl = await siteUrlOf(ctx);
  return [...uncheckedBlocks(uncheckedIn(article, siteUrl)), ...articleBlocks(ctx, article, siteUrl, shown)];
}

/** A hero image with its alt text; nothing while it is still being made. */
export async function imagePreview(ctx: Context, id: string | undefined): Promise<Block[]> {
  const image = id === undefined ? undefined : await imageById(ctx, id);
  if (!image?.origin) return [];
  return [
    { type: "image", label: IMAGE_LABELS[image.origin], url: await privateImageUrl(ctx, image.id), alt: image.alt },
    ...(image.note ? [{ type: "text" as const, label: "Why it is a cover", text: image.note }] : []),
  ];
}
