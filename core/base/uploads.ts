import { z } from "zod";
import { keys } from "../../r2-assets/keys.ts";
import { roleRefusal } from "./actor.ts";
import type { Context } from "./context.ts";
import { newId } from "./ids.ts";
import { notFound } from "./operation.ts";
import { type Refusal, refusal } from "./refusal.ts";

const MAX_UPLOAD_BYTES = 64 * 2 ** 20;

/** A file as an operation's input. The CLI and the cockpit upload it first; other clients call `POST /api/uploads`. */
export const anUpload = z
  .object({ upload: z.string().regex(/^up_[0-9a-f]{16}$/), name: z.string().min(1).max(255) })
  .meta({ upload: true, description: "A file, as `POST /api/uploads?name=…` answered" });
export type Upload = z.infer<typeof anUpload>;

export async function storeUpload(
  ctx: Context,
  name: string,
  bytes: number,
  body: ReadableStream,
): Promise<Upload | Refusal> {
  const forbidden = roleRefusal(ctx.actor, "editor");
  if (forbidden) return forbidden;
  if (!(bytes > 0)) return refusal("EMPTY_FILE", `${name} is empty, or its Content-Length is missing.`);
  if (bytes > MAX_UPLOAD_BYTES)
    return refusal("TOO_LARGE", `${name} is over the limit of ${MAX_UPLOAD_BYTES / 2 ** 20} MB.`);
  const upload = newId("up");
  await ctx.files.put(keys.upload(upload), body.pipeThrough(new FixedLengthStream(bytes)), "application/octet-stream");
  return { upload, name };
}

/** Hands an upload to `use`, then deletes it. */
export async function consumeUpload<T>(
  ctx: Context,
  file: Upload,
  use: (object: R2ObjectBody) => Promise<T>,
): Promise<T | Refusal> {
  const object = await ctx.files.get(keys.upload(file.upload));
  if (!object) return notFound("upload", file.upload);
  const result = await use(object);
  await ctx.files.delete([keys.upload(file.upload)]);
  return result;
}
