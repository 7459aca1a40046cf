import { mkdir, readdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { exportArticles } from "../../core/transfer/export.ts";
import { type Client, connect, type GlobalOptions, type ResultOf } from "../client.ts";
import { CommandError, printLine } from "../output.ts";

interface ExportOptions {
  format: "markdown" | "html";
  all?: boolean;
  force?: boolean;
}

async function saveImage(client: Client, path: string, file: string): Promise<string> {
  const response = await fetch(new URL(path, client.url), { redirect: "manual" });
  if (!response.ok)
    throw new CommandError(`The image for ${file} could not be fetched (${response.status}). Export again.`);
  await writeFile(file, await response.bytes());
  return file;
}

/** Writes each article to the folder, with its image beside it. */
export async function* exportTo(
  client: Client,
  dir: string,
  { format, all, force }: ExportOptions,
): AsyncGenerator<{ file: string; image: string | null; live: boolean }> {
  await mkdir(dir, { recursive: true });
  if (!force && (await readdir(dir)).length > 0)
    throw new CommandError(`${dir} is not empty. Name another folder, or give --force to write over files.`, "EXISTS");
  for (let cursor: number | null | undefined; cursor !== null; ) {
    const page: ResultOf<typeof exportArticles> = await client.call("article_export", { format, all, cursor });
    for (const { slug, text, image, live } of page.items) {
      const stem = join(dir, basename(slug));
      const file = `${stem}.${format === "html" ? "html" : "md"}`;
      await writeFile(file, text);
      yield { file, live, image: image && (await saveImage(client, image, `${stem}.webp`)) };
    }
    cursor = page.next;
  }
}

export async function exportAll(dir: string, options: GlobalOptions & ExportOptions): Promise<void> {
  let articles = 0;
  for await (const written of exportTo(await connect(options), dir, options)) {
    articles++;
    printLine(options, written, written.file);
  }
  console.error(articles > 0 ? `Exported ${articles} articles.` : "No article is live. --all exports the others too.");
}
