import { existsSync } from "node:fs";
import { glob } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { messageOf, refused } from "../../core/base/refusal.ts";
import { decodeText } from "../../core/corpus/readers/decode-text.ts";
import { COMPARED_CHARACTERS } from "../../core/transfer/import/operations.ts";
import { CommandError } from "../output.ts";
import { readFileUpTo } from "../read-file.ts";
import { type Fields, proseOf, readFields, splitPost, textOf } from "./front-matter.ts";
import { GENERATORS, type Generator, PLAIN, pathOf } from "./generators.ts";

const MAX_FILE_BYTES = 5 * 2 ** 20;
const NO_POSTS = /^(node_modules|vendor|_site|_drafts|themes)$/;

export interface BlogOptions {
  /** The site's address, where its settings do not give it. */
  site?: string;
  pattern?: string;
}

export interface MarkdownPost {
  url: string;
  title: string;
  text: string;
  fields: Fields;
  body: string;
  /** The blog's address and settings. */
  site: string;
  settings: Fields;
}

type Found = { file: string } & (MarkdownPost | { skipped: string } | { error: string });

async function readText(file: string): Promise<string> {
  const bytes = await readFileUpTo(file, MAX_FILE_BYTES);
  const text = refused(bytes) ? bytes : decodeText(bytes);
  if (refused(text)) throw new Error(text.message);
  return text;
}

async function settingsIn(file: string): Promise<Fields> {
  try {
    const text = await readText(file);
    if (!basename(file).startsWith("astro.")) return readFields(text, extname(file).slice(1));
    const [site, base] = ["site", "base"].map((key) => new RegExp(`\\b${key}:\\s*["'\`]([^"'\`]+)`).exec(text)?.[1]);
    return { site: site?.replace(/\/?$/, "/").concat(base?.replace(/^\//, "") ?? "") };
  } catch (error) {
    throw new CommandError(`${file} cannot be read: ${messageOf(error)}`, "BROKEN_FILE");
  }
}

function whyUnpublished(file: string, fields: Fields): string | undefined {
  if (basename(file).startsWith("_") || /^readme\./i.test(basename(file))) return "It is no post.";
  if (textOf(fields.draft) === "true" || fields.draft === true || fields.published === false) return "It is a draft.";
}

async function readPost(
  dir: string,
  file: string,
  generator: Generator,
  settings: Fields,
  options: Required<Pick<BlogOptions, "site">> & BlogOptions,
): Promise<Found> {
  try {
    const { fields = {}, body } = splitPost(await readText(join(dir, file)));
    const skipped = whyUnpublished(file, fields);
    if (skipped) return { file, skipped };
    const pattern = options.pattern ?? generator.pattern({ file, fields }, settings);
    const path = pathOf(generator, { file, fields }, pattern, settings);
    const title = textOf(fields.title) ?? /^# +(.+)/m.exec(body)?.[1] ?? basename(file, extname(file));
    const url = new URL(options.site.replace(/\/+$/, "") + path.replace(/[?#]/g, encodeURIComponent)).href;
    const text = proseOf(body.slice(0, COMPARED_CHARACTERS)).trim();
    return { file, url, title, text, fields, body, site: options.site, settings };
  } catch (error) {
    return { file, error: messageOf(error).split("\n")[0] ?? "" };
  }
}

/** The posts of a Jekyll, Hugo or Astro project, or of any folder of Markdown, each with the address that it should have. */
export async function* postsIn(dir: string, options: BlogOptions): AsyncGenerator<Found> {
  const settingsOf = ({ settings }: Generator) =>
    settings.map((name) => join(dir, name)).find((file) => existsSync(file));
  const generator = GENERATORS.find(settingsOf) ?? PLAIN;
  const file = settingsOf(generator);
  const settings = file ? await settingsIn(file) : {};
  const site = options.site ?? generator.siteUrl(settings) ?? "";
  if (!/^https?:$/.test(URL.parse(site)?.protocol ?? ""))
    throw new CommandError(
      `${dir} does not say where it is published. Give --site https://blog.example.org`,
      "INVALID_INPUT",
    );
  const files = await Array.fromAsync(
    glob(generator.posts(settings), { cwd: dir, exclude: (path: string) => NO_POSTS.test(basename(path)) }),
  );
  if (files.length === 0)
    throw new CommandError(`${dir} holds no posts. Give the folder that has the blog's settings in it.`, "NOT_FOUND");
  for (const post of files.sort())
    yield readPost(dir, post.replaceAll("\\", "/"), generator, settings, { ...options, site });
}
