import { glob, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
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

export interface SearchIndex extends AsyncDisposable {
  /** Hands a page to Pagefind, a process of its own, and does not wait for it. */
  add(this: void, page: Searchable): Promise<void>;
  /** Writes the index and gives its folder, unless it has no page. */
  write(): Promise<string | undefined>;
}

/** An index that is made afresh, so a removed page leaves no entry. The same pages in the same order give the same files. */
export async function openIndex(locale: string, maxFragments?: number): Promise<SearchIndex> {
  const { language } = new Intl.Locale(locale);
  const { index } = succeeded(await createIndex({ maxFragments }));
  if (!index) throw new Error("Pagefind gave no index");
  const added: Promise<{ errors: string[] }>[] = [];
  return {
    async add({ path: url, title, texts }) {
      const content = [title, ...texts].filter(Boolean).join("\n");
      const reply = index.addCustomRecord({ url, language, meta: { title }, content });
      added.push(reply.catch((error: unknown) => ({ errors: [String(error)] })));
      // Lets the record through the pipe.
      await setImmediate();
    },
    async write() {
      if (added.length === 0) return undefined;
      const outputPath = resolve("pagefind");
      (await Promise.all([...added, index.writeFiles({ outputPath })])).forEach(succeeded);
      for await (const file of glob(UNUSED, { cwd: outputPath })) await rm(join(outputPath, file));
      return outputPath;
    },
    async [Symbol.asyncDispose]() {
      await close();
    },
  };
}
