import { stat } from "node:fs/promises";
import { messageOf, refused } from "../../../core/base/refusal.ts";
import { decodeText } from "../../../core/corpus/readers/decode-text.ts";
import { MAX_POSTS } from "../../../core/transfer/posts/format.ts";
import { CommandError } from "../../output.ts";
import { readFileUpTo } from "../../read-file.ts";
import type { BlogOptions } from "../markdown-blog.ts";
import { ghostEntries } from "./ghost.ts";
import { markdownEntries } from "./markdown.ts";
import type { Entry } from "./post.ts";
import { wordpressEntries } from "./wordpress.ts";

export const MAX_EXPORT_BYTES = 200 * 2 ** 20;

async function exportedEntries(file: string, { site, pattern }: BlogOptions): Promise<Entry[]> {
  const bytes = await readFileUpTo(file, MAX_EXPORT_BYTES);
  if (refused(bytes)) throw new CommandError(bytes.message, bytes.code);
  const decoded = decodeText(bytes);
  if (refused(decoded)) throw new CommandError(`${file} ${decoded.message}`, decoded.code);
  const text = decoded.trimStart();
  try {
    if (text.startsWith("<")) return wordpressEntries(text, site);
    if (text.startsWith("{")) return ghostEntries(text, site, pattern);
    throw new Error("it is an export of neither WordPress (XML) nor Ghost (JSON). For a paper, use: nightdesk import");
  } catch (error) {
    throw new CommandError(`${file} cannot be imported: ${messageOf(error)}.`, "BROKEN_FILE");
  }
}

/** All entries of a folder of Markdown, or of an export of WordPress or Ghost. Throws unless it can be read to its end. */
export async function readArchive(source: string, options: BlogOptions, now = new Date()): Promise<Entry[]> {
  const isFolder = (await stat(source).catch(() => undefined))?.isDirectory();
  const entries = await (isFolder ? markdownEntries(source, options, now) : exportedEntries(source, options));
  const posts = entries.filter((entry) => "post" in entry).length;
  if (posts > MAX_POSTS)
    throw new CommandError(`${source} has ${posts} posts, and a site takes ${MAX_POSTS}.`, "TOO_MANY");
  return entries.map((entry) =>
    "post" in entry && entry.post.published > now ? { file: entry.file, skipped: "Its day has not come yet." } : entry,
  );
}
