import { z } from "zod";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { said } from "../base/shapes.ts";
import { anUpload } from "../base/uploads.ts";
import { keysOf, storeBinary } from "../governance/documents/binaries.ts";
import { currentDocument, type DocumentKind } from "../governance/documents/documents.ts";
import { saveDocuments } from "../governance/documents/save.ts";
import { PAGE_IMAGE } from "../governance/documents/site-files.ts";

export const imageDocument: DocumentKind = {
  matches: PAGE_IMAGE,
  problems: () => [],
  loosens: () => ["Anybody can see it, as the publisher's own image. By approving you declare it yours."],
};

/** The bytes of a page's image, while its document is in force. */
export async function pageImage(ctx: Context, path: string): Promise<R2ObjectBody | null> {
  const document = PAGE_IMAGE.test(path) ? await currentDocument(ctx, path) : undefined;
  return document ? ctx.files.get(keysOf(document.body).shown) : null;
}

export const addPageImage = operation({
  name: "page_image",
  summary: "Add an image for your own pages, or replace the one of that name. From a token it waits for approval.",
  callers: ["operator"],
  loses: "nothing",
  input: z.object({ file: anUpload }),
  output: said,
  async run(ctx, { file }) {
    const name = file.name.replace(/[^\w.-]+/g, "-").replace(/^[.-]+/, "");
    const path = `pages/${name}`;
    if (!PAGE_IMAGE.test(path))
      return refusal("BAD_IMAGE", "Send a .png, .jpg, .webp or .gif file whose name has at most 80 characters.");
    const body = await storeBinary(ctx, path, file);
    if (refused(body)) return body;
    const base = (await currentDocument(ctx, path))?.version ?? 0;
    const saved = await saveDocuments(ctx, [{ path, body, base }], "Uploaded");
    if (refused(saved)) return saved;
    const link = saved[0]?.link;
    return {
      message: link ? `It waits for approval: ${link}` : `Saved. Show it on a page with ![What it shows](${name}).`,
    };
  },
});
