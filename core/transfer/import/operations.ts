import { gunzipSync } from "node:zlib";
import { count, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { pages } from "../../../d1/schema/publish.ts";
import { knownPages } from "../../../d1/schema/transfer.ts";
import { among } from "../../../d1/store.ts";
import { pathsBehind } from "../../base/addresses.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { pageOf, paging, said } from "../../base/shapes.ts";
import { decodeText } from "../../corpus/readers/decode-text.ts";
import { readSource } from "../../corpus/readers/read-source.ts";
import { type Download, MAX_DOWNLOAD_BYTES } from "../../corpus/web/download.ts";
import { fetchWeb } from "../../corpus/web/read-web.ts";
import { sitePath } from "../../editorial/format/link-targets.ts";
import { sketchOf } from "../../editorial/guards/duplicates.ts";
import { isOnSite, siteUrlOf } from "../../publish/inventory.ts";
import { sitemapAddresses } from "./sitemap.ts";

/** Each new article is compared with them all. */
export const MAX_KNOWN_PAGES = 20_000;
/** More than any article may have. */
export const COMPARED_CHARACTERS = 100_000;

const address = z.url({ protocol: /^https?$/ }).max(2000);
const outcome = z.object({
  url: z.string(),
  /** `unreachable` counts for duplicates, but cannot be linked to. `own` is Nightdesk's, and `list` only names other addresses. */
  state: z.enum(["imported", "unreachable", "own", "list"]),
  note: z.string().optional(),
  addresses: z.array(z.string()).optional(),
});
type Outcome = z.infer<typeof outcome>;

/** The sketch reads words alone, so markup is taken out, and with it whatever would pass the Markdown parser's limits. */
function sketchOfText(text: string): string {
  const words = text.slice(0, COMPARED_CHARACTERS).replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
  return sketchOf(words.trim());
}

/** Records posts that move in, so that no new article repeats them. `path` is where this site serves one. */
export function knownWrite(ctx: Context, posts: { url: string; path: string; title: string; text: string }[]): Write {
  const rows = posts.map(({ url, path, title, text }) => ({
    url,
    path,
    title,
    sketch: sketchOfText(text),
    reachable: false,
  }));
  const set = { path: sql`excluded.path`, title: sql`excluded.title`, sketch: sql`excluded.sketch` };
  return ctx.store.insert(knownPages, rows, { key: [knownPages.url], set });
}

async function remember(
  ctx: Context,
  page: { url: string; title: string; text: string },
  unreachable?: Refusal,
): Promise<Outcome | Refusal> {
  const { href: url, pathname } = new URL(page.url);
  const path = sitePath(pathname);
  // Its own pages come and go with releases, and must not stay linkable after a takedown.
  if (
    isOnSite(url, await siteUrlOf(ctx)) &&
    (await ctx.store.count(pages, among(pages.path, pathsBehind(ctx.settings.site, path)))) > 0
  )
    return { url, state: "own" };
  const set = {
    path,
    title: page.title.slice(0, 300).toWellFormed(),
    sketch: sketchOfText(page.text),
    reachable: !unreachable,
  };
  const isKnown = ctx.store.exists(knownPages, eq(knownPages.url, url));
  const hasRoom = sql`(${isKnown} or ${ctx.store.select(knownPages, count())} < ${MAX_KNOWN_PAGES})`;
  const no = await ctx.commit(
    onlyIf(hasRoom, "TOO_MANY", `${MAX_KNOWN_PAGES} pages are imported, which is the limit. Forget some first.`),
    ctx.store.insert(knownPages, { url, ...set }, { key: [knownPages.url], set }),
  );
  return no ?? { url, state: unreachable ? "unreachable" : "imported", note: unreachable?.message };
}

function unpacked({ bytes, url }: Download): Uint8Array | Refusal {
  try {
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength: MAX_DOWNLOAD_BYTES }) : bytes;
  } catch (error) {
    return refusal("BROKEN_FILE", `${url} cannot be unpacked: ${messageOf(error)}`);
  }
}

async function readAddress(ctx: Context, url: string): Promise<Outcome | Refusal> {
  const file = await fetchWeb(ctx, url);
  if (refused(file)) {
    const gone = file.details === 404 || file.details === 410;
    if (gone) await ctx.commit(ctx.store.update(knownPages, { reachable: false }, eq(knownPages.url, url)));
    return file;
  }
  const bytes = unpacked(file);
  if (refused(bytes)) return bytes;
  const text = decodeText(bytes, file.contentType);
  if (refused(text)) return refusal(text.code, `${url} ${text.message}`);
  const listed = file.url.endsWith("/robots.txt")
    ? [...text.matchAll(/^sitemap:\s*(\S+)/gim)].map(([, found = ""]) => found)
    : sitemapAddresses(text);
  if (listed) return { url: file.url, state: "list", addresses: listed };
  const reading = await readSource(bytes, file);
  if (refused(reading)) return reading;
  if (reading.format === "feed")
    return { url: file.url, state: "list", addresses: reading.records.flatMap((entry) => entry.url ?? []) };
  const [record] = reading.records;
  return record ? remember(ctx, { ...record, url: file.url }) : refusal("EMPTY_FILE", `${url} has no text.`);
}

const forEditors = { callers: ["operator" as const], role: "editor" as const };

export const importPages = operation({
  ...forEditors,
  name: "page_fetch",
  summary:
    "Take in one page that you have published elsewhere, or list a sitemap's or feed's. `nightdesk import blog` does a whole site.",
  noForm: true,
  input: z.object({ url: address }),
  output: outcome,
  run: (ctx, { url }) => readAddress(ctx, url),
});

export const importPost = operation({
  ...forEditors,
  name: "page_add",
  summary:
    "Take in one page that you have published elsewhere, by its text. `nightdesk import blog` does a whole Markdown blog.",
  noForm: true,
  input: z.object({ url: address, title: z.string().min(1).max(2000), text: z.string().max(COMPARED_CHARACTERS) }),
  output: outcome,
  async run(ctx, page) {
    const file = await fetchWeb(ctx, page.url);
    return remember(ctx, page, refused(file) ? file : undefined);
  },
});

export const listKnownPages = operation({
  name: "page_list",
  summary: "List the imported pages, which duplicate checks know and, if they are reachable, articles may link to.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(z.object({ title: z.string(), reachable: z.boolean(), url: z.string() })),
  run: (ctx, input) => ctx.store.page(knownPages, input),
});

export const forgetPages = operation({
  ...forEditors,
  name: "page_forget",
  summary: "Forget the imported pages whose address starts like this. Importing brings them back.",
  loses: "nothing",
  input: z.object({ start: address }),
  output: said,
  async run(ctx, { start }) {
    const where = sql`substr(${knownPages.url}, 1, length(${start})) = ${start}`;
    const found = await ctx.store.count(knownPages, where);
    return (await ctx.commit(ctx.store.delete(knownPages, where))) ?? { message: `Forgot ${found} pages.` };
  },
});
