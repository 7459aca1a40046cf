import type { Context } from "../base/context.ts";
import type { OwnBlock } from "../base/settings/site.ts";
import type { Block } from "../governance/approvals/view.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import type { Article } from "./format/article-file.ts";
import { showsOn } from "./format/own-blocks.ts";
import { renderBody } from "./format/render.ts";
import { parseBody } from "./format/syntax-tree.ts";
import { hiddenTexts } from "./guards/hidden-text.ts";
import { externalTargets } from "./guards/links.ts";
import { imageById, privateImageUrl } from "./images/images.ts";

const IMAGE_LABELS = {
  generated: "Hero image, made by Gemini",
  uploaded: "Hero image, uploaded",
  cover: "Cover, drawn by code",
};

const field = (label: string, text?: string): Block[] => (text ? [{ type: "text", label, text }] : []);

/** An article as it will appear, with the owner's blocks and its references. */
export async function preview(ctx: Context, { meta, body }: Article, deskName = meta.desk): Promise<Block[]> {
  const siteUrl = await siteUrlOf(ctx);
  const html = (label: string, text: string): Block => ({
    type: "html",
    label,
    html: renderBody(text, { siteUrl, language: meta.language }),
  });
  const own = (place: OwnBlock["place"]) =>
    ctx.settings.site.blocks
      .filter((block) => showsOn(block, { ...meta, desk: deskName }, place))
      .map(({ title, text }) => html(title ?? "Your block", text));
  const references = meta.sources.map(({ n, title, url, publisher, file }) => ({
    text: `[${n}] ${title}`,
    url,
    note: publisher ?? file,
  }));
  const unseen = [
    ...hiddenTexts(parseBody(body), siteUrl).map(({ text }) => text),
    ...externalTargets(body, siteUrl).filter((address) => !meta.sources.some(({ url }) => url === address)),
  ];
  return [
    ...field("Title", meta.title),
    ...field("Title for search engines", meta.searchTitle),
    ...field("Description", meta.description),
    ...field("Slug and keyword", `${meta.slug} · ${meta.keyword}`),
    ...field("Authors", meta.authors?.map(({ name }) => name).join(", ")),
    ...own("before"),
    html("Article", body),
    ...own("after"),
    { type: "list", label: "References", items: references },
    ...(unseen.length > 0
      ? [
          {
            type: "list" as const,
            label: "Addresses and labels that no check covers",
            items: unseen.map((text) => ({ text })),
          },
        ]
      : []),
  ];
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
