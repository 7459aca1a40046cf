import { eq } from "drizzle-orm";
import { z } from "zod";
import { articles } from "../../d1/schema/editorial.ts";
import type { Context } from "../base/context.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { localTime } from "../base/time.ts";
import { oldHandedIn } from "../corpus/source-age.ts";
import { citationRefusal, citedSources, type NewSource } from "../corpus/sources.ts";
import { livePaths, siteUrlOf } from "../publish/inventory.ts";
import { type Article, articleParts, writeArticle } from "./format/article-file.ts";
import { numberCitations, strayNumbers } from "./format/citations.ts";
import type { Reference } from "./format/front-matter.ts";
import { parseBody } from "./format/syntax-tree.ts";
import { entriesCitedAs } from "./glossary/entries.ts";
import type { Entry } from "./glossary/flow.ts";
import { isEntryId } from "./glossary/ids.ts";
import { checkArticle } from "./guards/check-article.ts";
import { storedCopyFindings } from "./guards/copying.ts";
import { type Finding, findingsOf } from "./guards/finding.ts";
import { hiddenTextFindings } from "./guards/hidden-text.ts";
import { externalTargets, internalTargets } from "./guards/links.ts";
import { oldSourceFindings } from "./guards/old-sources.ts";
import { phraseFindings } from "./guards/phrases.ts";
import { notKnown } from "./known-pages.ts";

/** An article as a model or a person writes it. Code adds dates, numbers the citations and supplies the references. */
export const draft = z.object({
  title: z.string().max(300),
  searchTitle: z
    .string()
    .max(300)
    .optional()
    .describe("Only if the title is long or lacks the keyword: a title for search engines, of at most 70 characters"),
  description: z.string().max(500).describe("For search results and lists: 50 to 160 characters"),
  slug: z.string().max(200).describe("Lower-case letters a to z, digits and hyphens"),
  category: z.string().max(100).describe("The slug of an existing category"),
  keyword: z
    .string()
    .max(100)
    .describe("The two to four words that a reader would search for. No two articles share one"),
  body: z.string().max(100_000).describe("Markdown without title, H1, HTML or reference list. Cite as [@source-id]"),
});
export type Draft = z.infer<typeof draft>;

export interface Checked extends Article {
  sources: NewSource[];
}

const finding = findingsOf("contract");

export function referenceOf(source: NewSource, n: number, entry?: Entry): Reference {
  const { id, title, url, doi, file, authors, publisher, year, preprint, reread } = source;
  const known = Object.entries({
    url,
    doi,
    file,
    publisher,
    year,
    preprint,
    authors: authors.length > 0 ? authors : null,
    lost: reread?.lost && { what: reread.lost, seen: reread.seen ?? source.retrievedAt.toISOString() },
    term: entry && { definition: entry.definition, forms: entry.forms },
  }).filter(([, value]) => value);
  return { n, id, title, ...Object.fromEntries(known), retrieved: source.retrievedAt.toISOString() };
}

export function lineWith(body: string, text: string): number {
  return body.slice(0, Math.max(0, body.indexOf(text))).split("\n").length;
}

/** Findings by the draft's own lines, where 0 stands for its fields. */
export function guardRefusal(findings: Finding[]): Refusal {
  const lines = findings.map(
    ({ code, line, message }) => `${code}${line > 0 ? ` (body line ${line})` : ""}: ${message}`,
  );
  return refusal("GUARD", lines.join("\n"), { findings });
}

/** For the short texts that go out beside an article, such as an alt text. */
export function phraseRefusal(ctx: Context, text: string): Refusal | undefined {
  const findings = phraseFindings({ meta: { description: text }, body: "" }, ctx.settings.articles.forbiddenPhrases);
  return findings.length > 0 ? guardRefusal(findings) : undefined;
}

interface DraftOptions {
  byModel?: boolean;
  /** Whether a model tells it as news. */
  asNews?: boolean;
  unstored?: NewSource[];
  /** The body that it replaces. Its links may stay, since a person may have put them there. */
  earlier?: string;
}

/** Turns a draft into an article, if every guard passes. The server loads sources and inventory itself, but for `unstored` ones. */
export async function checkDraft(
  ctx: Context,
  { body: written, ...fields }: Draft,
  { byModel = false, asNews = false, unstored = [], earlier = "" }: DraftOptions = {},
): Promise<Checked | Refusal> {
  const text = written.replace(/\r\n?/g, "\n").replace(/^\s*\n/, "");
  const stray = strayNumbers(text);
  if (stray.length > 0) return guardRefusal(stray);
  const { body, ids } = numberCitations(text);
  if (ids.every(isEntryId))
    return guardRefusal([finding("NO_SOURCES", 1, "no source, no draft: read a source and cite it as [@source-id]")]);

  const stored = new Map(
    [...(await citedSources(ctx, ids, fields.slug)), ...unstored].map((source) => [source.id, source]),
  );
  const uncitable = ids.flatMap((id) => {
    const source = stored.get(id);
    const no = source ? citationRefusal(source) : refusal("UNKNOWN_SOURCE", `${id} is not a stored source with text`);
    return no ? [finding(no.code, lineWith(text, id), no.message)] : [];
  });
  if (uncitable.length > 0) return guardRefusal(uncitable);

  const sources = ids.flatMap((id) => stored.get(id) ?? []);
  const entries = await entriesCitedAs(ctx, ids.filter(isEntryId));
  const references = sources.map((source, n) => referenceOf(source, n + 1, entries.get(source.id)));
  const file = writeArticle({
    meta: {
      ...fields,
      searchTitle: fields.searchTitle?.trim() || undefined,
      language: ctx.settings.language,
      published: ctx.now().toISOString(),
      sources: references,
    },
    body,
  });
  const siteUrl = await siteUrlOf(ctx);
  const categories = ctx.settings.site.categories.map(({ slug }) => slug);
  const { meta, bodyOffset } = articleParts(file);
  // An address that a model wrote from memory may be invented, or may carry data out.
  const vouched = [...sources.map(({ url }) => url), ...externalTargets(earlier, siteUrl)];
  const unsourced = externalTargets(body, siteUrl).filter((url) => !vouched.includes(url));
  const invented = byModel ? await notKnown(ctx, unsourced) : [];
  // No edit can change a published slug, so a phrase that was forbidden later must not bar them all.
  const isNew = (await ctx.store.count(articles, eq(articles.slug, fields.slug))) === 0;
  const worded = { ...fields, slug: isNew ? fields.slug : undefined };
  // An article that exists is not held to this again on its way to the site.
  const copiable = byModel || isNew ? sources.filter((source) => !unstored.includes(source)) : [];
  const old = asNews ? await oldHandedIn(ctx, ids) : [];
  const today = localTime(ctx.now(), ctx.settings.timeZone).day;
  const findings = [
    ...checkArticle(file, {
      categories,
      siteUrl,
      livePaths: await livePaths(ctx, internalTargets(body, siteUrl)),
    }).map((found) => ({
      ...found,
      line: Math.max(0, found.line - bodyOffset - 1),
    })),
    ...phraseFindings({ meta: worded, body }, ctx.settings.articles.forbiddenPhrases),
    ...(copiable.length > 0 ? await storedCopyFindings(ctx, body, copiable) : []),
    ...(byModel ? hiddenTextFindings(parseBody(body), siteUrl) : []),
    ...(meta && old.length > 0 ? oldSourceFindings({ meta, body }, old, today) : []),
    ...invented.map((url) =>
      findingsOf("links")("UNSOURCED_LINK", lineWith(body, url), `${url} is not the address of a cited source`),
    ),
  ];
  return findings.length > 0 || !meta ? guardRefusal(findings) : { meta, body, sources };
}
