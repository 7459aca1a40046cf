import { stat } from "node:fs/promises";
import { isOnSite } from "../../core/publish/inventory.ts";
import { COMPARED_CHARACTERS, type importPages, MAX_KNOWN_PAGES } from "../../core/transfer/import/operations.ts";
import { type Client, connect, type GlobalOptions, type ResultOf } from "../client.ts";
import { CommandError, printLine } from "../output.ts";
import { type MovedLine, moveIn } from "./archive/move-in.ts";
import type { Entry } from "./archive/post.ts";
import { readArchive } from "./archive/read-archive.ts";
import { proseOf } from "./front-matter.ts";
import { inParallel } from "./in-parallel.ts";
import { type BlogOptions, postsIn } from "./markdown-blog.ts";

type Outcome = ResultOf<typeof importPages>;
export type Line = { file?: string; url?: string; state: Outcome["state"] | MovedLine["state"]; note?: string };

const ENDS_THE_IMPORT = ["UNAUTHENTICATED", "FORBIDDEN", "TOO_MANY"];
/** robots.txt, an index of sitemaps, a sitemap, a page. */
const MAX_DEPTH = 4;

function take(
  client: Client,
  name: string,
  input: { url: string; title?: string; text?: string },
): Promise<Outcome | Line> {
  return client.call<Outcome>(name, input).catch((error: unknown): Line => {
    if (!(error instanceof CommandError) || ENDS_THE_IMPORT.includes(error.code)) throw error;
    return { url: input.url, state: "failed", note: error.message };
  });
}

async function importBlog(
  client: Client,
  dir: string,
  options: BlogOptions,
  report: (line: Line) => void,
): Promise<void> {
  for await (const { file, ...post } of postsIn(dir, options)) {
    if ("skipped" in post) report({ file, state: "skipped", note: post.skipped });
    else if ("error" in post) report({ file, state: "failed", note: post.error });
    else report({ file, ...(await take(client, "page_add", { url: post.url, title: post.title, text: post.text })) });
  }
}

async function importExport(client: Client, entries: Entry[], report: (line: Line) => void): Promise<void> {
  for (const { file, ...entry } of entries) {
    if ("skipped" in entry) report({ file, state: "skipped", note: entry.skipped });
    else if ("error" in entry) report({ file, state: "failed", note: entry.error });
    else {
      const { url, title, html } = entry.post;
      const page = { url, title: title || url, text: proseOf(html.slice(0, COMPARED_CHARACTERS)) };
      report({ file, ...(await take(client, "page_add", page)) });
    }
  }
}

/** A site's own address stands for the sitemaps that its robots.txt names, or else for its sitemap.xml. */
async function listsOf(client: Client, address: URL): Promise<string[]> {
  if (address.pathname !== "/" || address.search) return [address.href];
  const robots = await take(client, "page_fetch", { url: `${address.origin}/robots.txt` });
  return "addresses" in robots && robots.addresses?.length ? robots.addresses : [`${address.origin}/sitemap.xml`];
}

/** Follows a sitemap or feed to each page. The Worker does the fetching, as the robot that it always is. */
export async function importSite(
  client: Client,
  address: URL,
  site: string | undefined,
  report: (line: Line) => void,
): Promise<void> {
  let level = await listsOf(client, address);
  const seen = new Set(level);
  for (let depth = 0; depth < MAX_DEPTH && level.length > 0; depth++) {
    const next: string[] = [];
    await inParallel("pages", level, async (url) => {
      const outcome = await take(client, "page_fetch", { url });
      if (!("addresses" in outcome)) return report(outcome);
      for (const found of outcome.addresses ?? []) {
        if (seen.has(found)) continue;
        seen.add(found);
        if (URL.canParse(found) && isOnSite(found, site ?? outcome.url)) next.push(found);
        else
          report({
            url: found,
            state: "skipped",
            note: "It is on another site. If that is yours, name it with --site.",
          });
      }
      if (seen.size > MAX_KNOWN_PAGES)
        throw new CommandError(
          `It lists over ${MAX_KNOWN_PAGES} addresses. Give the sitemap of the articles alone.`,
          "TOO_MANY",
        );
    });
    level = next;
  }
}

export async function importAll(
  source: string,
  options: GlobalOptions & BlogOptions & { publish?: boolean },
): Promise<void> {
  const states: Line["state"][] = [];
  const report = (line: Line) => {
    states.push(line.state);
    printLine(options, line, [line.state.padEnd(11), line.url ?? line.file, line.note].filter(Boolean).join("  "));
  };
  const address = /^https?:\/\//.test(source) ? URL.parse(source) : null;
  if (options.site && !URL.canParse(options.site))
    throw new CommandError("--site must be an address such as https://blog.example.org", "INVALID_INPUT");
  const found = address ? undefined : await stat(source).catch(() => undefined);
  if (!address && !found) throw new CommandError(`${source} is neither a folder, a file nor an address.`, "NOT_FOUND");
  if (address && options.publish)
    throw new CommandError(
      "--publish needs the blog's folder, or its export from WordPress or Ghost.",
      "INVALID_INPUT",
    );
  const entries = options.publish || found?.isFile() ? await readArchive(source, options) : undefined;
  const client = await connect(options);
  const waiting = entries && options.publish ? await moveIn(client, entries, report) : undefined;
  if (address) await importSite(client, address, options.site, report);
  else if (!options.publish)
    await (entries ? importExport(client, entries, report) : importBlog(client, source, options, report));
  console.error(
    [...Map.groupBy(states, String)].map(([state, some]) => `${some.length} ${state}`).join(", ") ||
      "It lists no page.",
  );
  if (waiting) printLine(options, waiting, `Nothing is public yet. Declare the posts your own at ${waiting.link}`);
  if (states.includes("unreachable"))
    console.error("An unreachable page counts for duplicates, but cannot be linked to. Check --site and --pattern.");
  if (states.includes("failed") || states.length === 0) process.exitCode = 1;
}
