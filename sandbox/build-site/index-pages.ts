import { glob, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { close, createIndex } from "pagefind";

/** What the search knows of a page. */
export interface Searchable {
  path: string;
  title: string;
  texts: (string | null | undefined)[];
}

/** Pagefind's own interfaces, in place of which the site has a page of its own. */
const UNUSED = "pagefind-{*ui*,highlight*}";
/** A page, with its share of the lists and of the index, and some to spare. */
const FILES_PER_PAGE = 1.5;
const LEAST_FRAGMENTS = 500;

function succeeded<Reply extends { errors: string[] }>(reply: Reply): Reply {
  if (reply.errors.length > 0) throw new Error(`Pagefind failed: ${reply.errors.join("; ")}`);
  return reply;
}

/** Each page's text is a file of its own while there is room: fragments that share a file change with every new page. */
export function fragmentsFor(pages: number, maxFiles: number | undefined): number | undefined {
  return maxFiles && Math.max(LEAST_FRAGMENTS, Math.floor(maxFiles - pages * FILES_PER_PAGE));
}

/** Writes the search index and returns its folder. It is made afresh, so a removed page leaves no entry. */
export async function indexPages(pages: Searchable[], locale: string, maxFragments?: number): Promise<string> {
  const outputPath = resolve("pagefind");
  const { language } = new Intl.Locale(locale);
  try {
    const { index } = succeeded(await createIndex({ maxFragments }));
    if (!index) throw new Error("Pagefind gave no index");
    // Pagefind takes them in the order of these calls, so the same pages give the same files and need no upload.
    const added = pages.map(({ path: url, title, texts }) =>
      index.addCustomRecord({ url, language, meta: { title }, content: [title, ...texts].filter(Boolean).join("\n") }),
    );
    const replies = await Promise.all([...added, index.writeFiles({ outputPath })]);
    replies.forEach(succeeded);
  } finally {
    await close();
  }
  for await (const file of glob(UNUSED, { cwd: outputPath })) await rm(join(outputPath, file));
  return outputPath;
}
