import { and, eq, gt, isNull, ne, or, type SQL, sql } from "drizzle-orm";
import { type SOURCE_KINDS, type Source, sources } from "../../d1/schema/corpus.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { pages as sitePages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { keys } from "../../r2-assets/keys.ts";
import type { Context, Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { notFound } from "../base/operation.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { localTime } from "../base/time.ts";
import type { SourceRecord } from "./readers/read-source.ts";
import { checkSoon, standingOf } from "./retractions/standing.ts";
import { indexSource } from "./search/indexing.ts";

/** A source as it is before it has been written. */
export type NewSource = Omit<Source, "seq" | "ownerId">;

type Findings = "site" | "foundBy" | "licence" | "preprint";

interface Provenance extends Partial<Pick<Source, "kind" | "extent" | "file" | "original" | Findings>> {
  /** Whether it came from one of the owner's feeds, sites or files. */
  listed: boolean;
}

/** An abstract this short may be a stock phrase, such as "No abstract available", and says nothing of which paper it is. */
const TELLING_LENGTH = 200;

/** Matches the sources that the library shows: neither in the trash, nor replaced by a fuller text, nor of the glossary. */
export const IS_CURRENT: SQL | undefined = and(
  isNull(sources.trashedAt),
  isNull(sources.replacedBy),
  ne(sources.kind, "term"),
);

/** Matches the papers that an article can cite. Only they are worth extracting, or planning with. */
export const IS_CITABLE_PAPER: SQL | undefined = and(
  IS_CURRENT,
  eq(sources.kind, "paper"),
  gt(sources.characters, 0),
  sql`${sources.retraction} is not 'retracted'`,
);

/** The same text is the same source, wherever it was found. */
export function sourceIdOf(record: SourceRecord, extent: Source["extent"] = "full"): string {
  const { text, doi, title, year, authors, id } = record;
  if (extent === "full" || text.length >= TELLING_LENGTH) return idOf("s", text || (id ?? title));
  return idOf("s", text, ...(doi ? [doi] : [title, `${year}`, authors[0] ?? id ?? ""]));
}

export function newSource(ctx: Context, record: SourceRecord, provenance: Provenance): NewSource {
  const { listed, kind = "page", extent = "full", file = null, original = null } = provenance;
  const { site = null, foundBy = null, licence = null, preprint = false } = provenance;
  const { url, doi, publisher, year, published, language, pages } = record;
  return {
    id: sourceIdOf(record, extent),
    kind,
    title: record.title.slice(0, 500).toWellFormed(),
    url,
    doi,
    file,
    authors: record.authors.slice(0, 50),
    publisher,
    year,
    publishedOn: published?.includes("T") ? localTime(new Date(published), ctx.settings.timeZone).day : published,
    language,
    pages,
    characters: record.text.length,
    extent,
    original,
    lastImport: original,
    replacedBy: null,
    ownDetails: null,
    listed,
    site,
    foundBy,
    licence,
    preprint,
    summary: null,
    keywords: [],
    extraction: null,
    extractionNote: null,
    ...standingOf(doi, [], ctx.now()),
    compared: false,
    reread: null,
    rereadAt: null,
    retrievedAt: ctx.now(),
    trashedAt: null,
  };
}

/** Stores a source's text, unless that id has one, and gives the write that adds the source and makes it searchable. */
export async function insertSource(ctx: Context, source: NewSource, pages: string[]): Promise<Write> {
  await ctx.files.putJsonOnce(keys.sourceText(source.id), pages);
  const stillListed = { key: [sources.id], set: { listed: sql`${sources.listed} or excluded.listed` } };
  return [ctx.store.insert(sources, source, stillListed), indexSource(ctx, source, pages)];
}

/** The sources that share a DOI with one of these records. */
export async function twinsOf(ctx: Context, records: SourceRecord[]): Promise<Source[]> {
  const dois = records.flatMap(({ doi }) => doi ?? []);
  return dois.length > 0 ? ctx.store.all(sources, { where: among(sources.doi, dois) }) : [];
}

/**
 * Stores a record just as it was seen, so that a citation points at that, and gives the write that makes it a source.
 * A caller with many records reads their `twins` once.
 */
export async function storeSource(
  ctx: Context,
  record: SourceRecord,
  provenance: Provenance,
  twins?: Source[],
): Promise<{ id: string; write: Write }> {
  const own = (twins ?? (await twinsOf(ctx, [record]))).filter(({ doi }) => doi === record.doi);
  const source = { ...newSource(ctx, record, provenance), ...standingOf(record.doi, own, ctx.now()) };
  return {
    id: source.id,
    write: [await insertSource(ctx, source, record.pageTexts), source.doi !== null && checkSoon(ctx, source.id)],
  };
}

export function sourcesById(ctx: Context, ids: string[]): Promise<Source[]> {
  return ctx.store.all(sources, { where: and(among(sources.id, ids), isNull(sources.trashedAt)) });
}

/**
 * The sources that a wording may rest on. One in the trash still serves the published articles that cite it, so that they can be
 * corrected; with a `slug`, only that article.
 */
export function citedSources(ctx: Context, ids: string[], slug?: string): Promise<Source[]> {
  const cites = sql`exists (select 1 from json_each(${articles.cites}) where value = ${sources.id})`;
  const isOut = ctx.store.exists(sitePages, and(eq(sitePages.kind, "article"), eq(sitePages.subject, articles.id)));
  const citing = and(slug === undefined ? undefined : eq(articles.slug, slug), isOut, cites);
  const isKept = and(ne(sources.kind, "term"), ctx.store.exists(articles, citing));
  return ctx.store.all(sources, { where: and(among(sources.id, ids), or(isNull(sources.trashedAt), isKept)) });
}

export const IN_GLOSSARY = refusal("IN_GLOSSARY", "This is a glossary entry. See it, change it or remove it there.");

/** A paper or a page. */
export async function librarySource(
  ctx: Context,
  id: string,
): Promise<(Source & { kind: (typeof SOURCE_KINDS)[number] }) | Refusal> {
  const [source] = await sourcesById(ctx, [id]);
  if (!source) return notFound("source", id);
  return source.kind === "term" ? IN_GLOSSARY : { ...source, kind: source.kind };
}

/** A source's text, page by page. */
export function pagesOf(ctx: Context, id: string): Promise<string[]> {
  return ctx.files.json<string[]>(keys.sourceText(id));
}

/** The pages as a model reads them, each under its number if the source has pages. */
export function markedPages(source: Source, pages: string[]): string[] {
  return source.pages ? pages.map((page, n) => `[page ${n + 1}]\n${page}`) : pages;
}

/** Why an article may not cite this source; undefined if it may. */
export function citationRefusal({
  id,
  kind,
  title,
  characters,
  retraction,
  replacedBy,
}: NewSource): Refusal | undefined {
  if (kind === "term" && replacedBy)
    return refusal("ENTRY_CHANGED", `The glossary's entry "${title}" has changed. Cite [@${replacedBy}] for [@${id}].`);
  if (retraction === "retracted") return refusal("RETRACTED", `${id} ("${title}") has been retracted. Leave it out.`);
  if (characters === 0) return refusal("NO_TEXT", `${id} ("${title}") is a record without text. Add its text first.`);
}
