import { and, eq } from "drizzle-orm";
import { articles, type Image, images } from "../../../d1/schema/editorial.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { idOf } from "../../desk/ids.ts";
import { messageOf, type Refusal, refusal, refused } from "../../desk/refusal.ts";
import { signedUrlOf } from "../../desk/signatures.ts";
import { TAKEDOWN } from "../../publish/queue.ts";
import { articlePath } from "../format/article-file.ts";
import { HERO_HEIGHT, HERO_WIDTHS, imageName } from "../format/hero-sizes.ts";
import { drawCover } from "./cover.ts";

export const WEBP = "image/webp";

export type Framing = Pick<ImageTransform, "fit" | "gravity" | "background">;

export function imageKey(id: string, width: number = HERO_WIDTHS[0]): string {
  return keys.image(imageName(id, width));
}

export function imageById(desk: Desk, id: string): Promise<Image | undefined> {
  return desk.store.one(images, eq(images.id, id));
}

/** Crops and scales a picture to every width that the site uses. WebP output carries no metadata, so no camera's position either. */
export async function storeImage(
  desk: Desk,
  id: string,
  bytes: Uint8Array,
  framing: Framing = { fit: "cover" },
): Promise<Refusal | undefined> {
  for (const width of HERO_WIDTHS) {
    const sized = await desk.ports.images
      .input(new Blob([bytes]).stream())
      .transform({ width, height: (width * HERO_HEIGHT) / HERO_WIDTHS[0], ...framing })
      .output({ format: WEBP, quality: 80, anim: false })
      .then((result) => result.response().bytes())
      .catch((error: unknown) =>
        refusal("BAD_IMAGE", `It could not be read as a JPEG, PNG or WebP picture: ${messageOf(error)}`),
      );
    if (refused(sized)) return sized;
    await desk.files.put(imageKey(id, width), sized, WEBP);
  }
}

/** Draws a cover in place of the image that was wanted, and gives the write that records it. */
export async function storeCover(
  desk: Desk,
  articleId: string,
  wanted: string,
  note: string,
): Promise<{ id: string; alt: string; write: Write } | Refusal> {
  const id = idOf("i", wanted, "cover");
  const alt = desk.settings.language.startsWith("de")
    ? "Abstraktes Muster aus farbigen Bögen"
    : "An abstract pattern of coloured arcs";
  const write = desk.store.insert(images, { id, articleId, prompt: "", alt, origin: "cover", note });
  return (await storeImage(desk, id, drawCover(wanted))) ?? { id, alt, write };
}

/** An address at which a person sees an image for a few minutes, public or not. */
export async function privateImageUrl(desk: Desk, id: string): Promise<string> {
  return signedUrlOf(desk, imageKey(id));
}

/** An image's bytes, if its article was cleared with it and has not been withdrawn or taken down since. */
export async function publicImage(desk: Desk, id: string, width: number): Promise<R2ObjectBody | null> {
  const articleId = desk.store.select(images, images.articleId, and(eq(images.id, id), eq(images.public, true)));
  const [article] = await desk.store.pick(articles, { slug: articles.slug }, { where: eq(articles.id, articleId) });
  if (!article || (await desk.tombstones.has(TAKEDOWN, articlePath(article.slug)))) return null;
  return desk.files.get(imageKey(id, width));
}
