import { z } from "zod";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { operation } from "../../base/operation.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { signedPathOf } from "../../base/signatures.ts";
import { anUpload, consumeUpload, type Upload } from "../../base/uploads.ts";
import { aPath, type DocumentKind } from "./documents.ts";
import { hashIn, isBinary, MAX_FILE_BYTES, PAGE_IMAGE, pointerTo } from "./site-files.ts";

/** Twice the width of a page's column. */
export const PAGE_IMAGE_WIDTH = 1400;

/** The bytes that a document names. Of a page's image, `shown` is the copy that the public gets. */
export function keysOf(pointer: string): { original: string; shown: string } {
  const hash = hashIn(pointer) ?? "none";
  return { original: keys.document(hash), shown: keys.document(`${hash}.webp`) };
}

/** WebP output carries no metadata, so no camera's position either. */
export function scaledDown(ctx: Context, path: string, bytes: Uint8Array): Promise<Uint8Array | Refusal> {
  return ctx.ports.images
    .input(new Blob([bytes]).stream())
    .transform({ width: PAGE_IMAGE_WIDTH, fit: "scale-down" })
    .output({ format: "image/webp", quality: 80 })
    .then((result) => result.response().bytes())
    .catch((error: unknown) => refusal("BAD_IMAGE", `${path} could not be read as a picture: ${messageOf(error)}`));
}

/** Keeps an upload for the document at `path`, and gives the text that names it. */
export function storeBinary(ctx: Context, path: string, file: Upload): Promise<string | Refusal> {
  return consumeUpload(ctx, file, async (object) => {
    if (object.size > MAX_FILE_BYTES)
      return refusal("TOO_LARGE", `${path} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`);
    const bytes = await object.bytes();
    const pointer = pointerTo(hashOf(bytes));
    const shown = PAGE_IMAGE.test(path) ? await scaledDown(ctx, path, bytes) : undefined;
    if (refused(shown)) return shown;
    if (shown) await ctx.files.put(keysOf(pointer).shown, shown, "image/webp");
    await ctx.files.put(keysOf(pointer).original, bytes, "application/octet-stream");
    return pointer;
  });
}

/** Paths on the Worker that serve a binary document for a few minutes: as it was sent, and to look at. */
export async function binaryPaths(
  ctx: Context,
  { path, body }: { path: string; body: string },
): Promise<{ download?: string; image?: string }> {
  const { original, shown } = keysOf(body);
  return {
    download: isBinary(path) ? await signedPathOf(ctx, original) : undefined,
    image: PAGE_IMAGE.test(path) ? await signedPathOf(ctx, shown) : undefined,
  };
}

export const uploadBinary = operation({
  name: "document_upload",
  summary: "Send the bytes of an image or a font. Save the answer as the document's text. nightdesk push does both.",
  callers: ["operator"],
  noForm: true,
  input: z.object({ path: aPath.refine(isBinary, "this kind of document is saved as text"), file: anUpload }),
  output: z.object({ body: z.string() }),
  async run(ctx, { path, file }) {
    const body = await storeBinary(ctx, path, file);
    return refused(body) ? body : { body };
  },
});

export const binaryDocument: DocumentKind = {
  matches: { test: isBinary },
  problems: () => [],
  async conflicts(ctx, body, path) {
    const { original, shown } = keysOf(body);
    const stored = await ctx.files.has(PAGE_IMAGE.test(path) ? shown : original);
    return stored ? [] : [{ line: 1, message: "Its bytes have not been uploaded. Send it with nightdesk push." }];
  },
};
