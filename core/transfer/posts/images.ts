import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { pages } from "../../../d1/schema/publish.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anUpload, consumeUpload } from "../../base/uploads.ts";
import { fetchWeb } from "../../corpus/web/read-web.ts";
import { scaledDown } from "../../governance/documents/binaries.ts";
import { MAX_FILE_BYTES } from "../../governance/documents/site-files.ts";
import { imageSource, POST } from "./format.ts";

/** Named after its bytes or its address and never replaced, so that what a person has approved stays as it was. */
async function keep(
  ctx: Context,
  origin: string | Uint8Array,
  read: () => Promise<{ bytes: Uint8Array } | Refusal>,
): Promise<{ name: string } | Refusal> {
  const name = hashOf(origin).slice(0, 32);
  if (await ctx.files.has(keys.postImage(name))) return { name };
  const file = await read();
  const shown = refused(file) ? file : await scaledDown(ctx, "It", file.bytes);
  if (refused(shown)) return shown;
  await ctx.files.put(keys.postImage(name), shown, "image/webp");
  return { name };
}

export const addPostImage = operation({
  name: "post_image",
  summary: "Keep an image for a post that moves in, from a file or an address. `nightdesk import blog` does this.",
  callers: ["operator"],
  role: "editor",
  noForm: true,
  input: z.object({
    url: z
      .url({ protocol: /^https?$/ })
      .max(2000)
      .optional(),
    file: anUpload.optional(),
  }),
  output: z.object({ name: z.string() }),
  async run(ctx, { url, file }) {
    if (url) return keep(ctx, url, () => fetchWeb(ctx, url));
    if (!file) return refusal("INVALID_INPUT", "Give a file or an address.");
    return consumeUpload(ctx, file, async (object) => {
      if (object.size > MAX_FILE_BYTES)
        return refusal("TOO_LARGE", `It is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`);
      const bytes = await object.bytes();
      return keep(ctx, bytes, async () => ({ bytes }));
    });
  },
});

/** The bytes of an image, while the post at `path` shows it. The site has a queued post before it is recorded as live. */
export async function postImage(ctx: Context, path: string, name: string): Promise<R2ObjectBody | null> {
  const isThere = and(eq(pages.path, path), eq(pages.kind, POST.kind), sql`${pages.state} in ('live', 'queued')`);
  const shows = sql<number | null>`instr(${pages.content}, ${imageSource(name)})`;
  const versions = await ctx.store.pick(pages, { shows }, { where: isThere });
  const isPublic = versions.some((one) => one.shows) && versions.every((one) => one.shows !== null);
  return isPublic ? ctx.files.get(keys.postImage(name)) : null;
}
