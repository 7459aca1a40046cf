import { and, eq } from "drizzle-orm";
import { articles, type Image, images } from "../../../d1/schema/editorial.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context, Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { signedUrlOf } from "../../base/signatures.ts";
import { TAKEDOWN } from "../../publish/queue.ts";
import { articlePath } from "../format/article-file.ts";
import { HERO_HEIGHT, HERO_WIDTHS, imageName } from "../format/hero-sizes.ts";
import { drawCover } from "./cover.ts";

export const WEBP = "image/webp";

export type Framing = Pick<ImageTransform, "fit" | "gravity" | "background">;

export function imageKey(id: string, width: number = HERO_WIDTHS[0]): string {
  return keys.image(imageName(id, width));
}

export function imageById(ctx: Context, id: string): Promise<Image | undefined> {
  return ctx.store.one(images, eq(images.id, id));
}

/** Crops and scales a picture to every width that the site uses. WebP output carries no metadata, so no camera's position either. */
export async function storeImage(
  ctx: Context,
  id: string,
  bytes: Uint8Array,
  framing: Framing = { fit: "cover" },
): Promise<Refusal | undefined> {
  for (const width of HERO_WIDTHS) {
    const sized = await ctx.ports.images
      .input(new Blob([bytes]).stream())
      .transform({ width, height: (width * HERO_HEIGHT) / HERO_WIDTHS[0], ...framing })
      .output({ format: WEBP, quality: 80, anim: false })
      .then((result) => result.response().bytes())
      .catch((error: unknown) =>
        refusal("BAD_IMAGE", `It could not be read as a JPEG, PNG or WebP picture: ${messageOf(error)}`),
      );
    if (refused(sized)) return sized;
    await ctx.files.put(imageKey(id, width), sized, WEBP);
  }
}

/** Draws a cover in place of the image that was wanted, and gives the write that records it. */
export async function storeCover(
  ctx: Context,
  articleId: string,
  wanted: string,
  note: string,
): Promise<{ id: string; alt: string; write: Write } | Refusal> {
  const id = idOf("i", wanted, "cover");
  const alt = ctx.settings.language.startsWith("de")
    ? "Abstraktes Muster aus farbigen Bögen"
    : "An abstract pattern of coloured arcs";
  const write = ctx.store.insert(images, { id, articleId, prompt: "", alt, origin: "cover", note });
  return (await storeImage(ctx, id, drawCover(wanted))) ?? { id, alt, write };
}

/** An address at which a person sees an image for a few minutes, public or not. */
export async function privateImageUrl(ctx: Context, id: string): Promise<string> {
  return signedUrlOf(ctx, imageKey(id));
}

/** An image's bytes, if its article was cleared with it and has not been withdrawn or taken down since. */
export async function publicImage(ctx: Context, id: string, width: number): Promise<R2ObjectBody | null> {
  const articleId = ctx.store.select(images, images.articleId, and(eq(images.id, id), eq(images.public, true)));
  const [article] = await ctx.store.pick(articles, { slug: articles.slug }, { where: eq(articles.id, articleId) });
  if (!article || (await ctx.tombstones.has(TAKEDOWN, articlePath(article.slug)))) return null;
  return ctx.files.get(imageKey(id, width));
}
