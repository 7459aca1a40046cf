import { and, eq, or, type SQL, sql } from "drizzle-orm";
import { sources } from "../../../d1/schema/corpus.ts";
import type { Context, Write } from "../../base/context.ts";
import { standingOf } from "../retractions/standing.ts";
import { indexHeading } from "../search/indexing.ts";
import type { NewSource } from "../sources.ts";
import { hasTitle } from "./titles.ts";

/** No text, an abstract, a web page or plain text, a text with pages. */
function fullnessOf({ characters, extent, pages }: NewSource): number {
  return characters === 0 ? 0 : extent === "record" ? 1 : pages === null ? 2 : 3;
}

/** Of several sources of one paper, the one whose text is kept; among equals, the first. */
export function fullestOf(first: NewSource, ...others: NewSource[]): NewSource {
  return others.reduce((best, other) => (fullnessOf(other) > fullnessOf(best) ? other : best), first);
}

/** `keeper` with the details of all the twins. The first to know a detail decides it, so an import undoes no correction. */
export function merged(keeper: NewSource, twins: NewSource[]): NewSource {
  const first = <K extends keyof NewSource>(field: K) => (twins.find((twin) => twin[field] !== null) ?? keeper)[field];
  return {
    ...keeper,
    doi: first("doi"),
    title: (twins.find(hasTitle) ?? keeper).title,
    authors: twins.find(({ authors }) => authors.length > 0)?.authors ?? [],
    url: first("url"),
    publisher: first("publisher"),
    year: first("year"),
    language: keeper.language ?? first("language"),
    licence: keeper.licence ?? twins.find(({ id, licence }) => licence && id === keeper.id)?.licence ?? null,
    preprint: twins.some(({ preprint, doi }) => preprint && doi === first("doi")),
    kind: twins.some(({ kind }) => kind === "paper") ? "paper" : "page",
    // It is the text that was vouched for. Anybody can give another text the same DOI.
    listed: twins.some(({ id, listed }) => listed && id === keeper.id),
  };
}

/** A source's details as they would be without any merge. */
export function ownDetailsOf(source: NewSource): NonNullable<NewSource["ownDetails"]> {
  const { kind, title, authors, publisher, year, doi, url, language } = source.ownDetails ?? source;
  return { kind, title, authors, publisher, year, doi, url, language };
}

/** Takes a source out of the one that replaced it. `followers` are the sources that had been merged into it before. */
export function separated(
  source: NewSource,
  keeper: NewSource,
  forerunners: NewSource[],
): { freed: NewSource; left: NewSource; followers: string[] } {
  const going = new Set([source.id]);
  for (const id of going) for (const one of forerunners) if (one.ownDetails?.mergedInto === id) going.add(one.id);
  const rebuilt = (head: NewSource, others: NewSource[]) => {
    const own = (one: NewSource) => ({ ...one, ...ownDetailsOf(one), ownDetails: ownDetailsOf(one) });
    const result = merged(own(head), [head, ...others].map(own));
    return { ...result, replacedBy: null, ownDetails: others.length > 0 ? result.ownDetails : null };
  };
  const followers = forerunners.filter(({ id }) => going.has(id) && id !== source.id);
  return {
    freed: rebuilt(source, followers),
    left: rebuilt(
      keeper,
      forerunners.filter(({ id }) => !going.has(id)),
    ),
    followers: followers.map(({ id }) => id),
  };
}

export const withForerunners = (id: string): SQL | undefined => or(eq(sources.id, id), eq(sources.replacedBy, id));

/** Points a source, and those that it replaced, at the one that takes over. Their texts stay for the articles that cite them. */
export function replaceSource(ctx: Context, id: string, replacedBy: string): Write {
  return ctx.store.update(sources, { replacedBy }, withForerunners(id));
}

/** Replaces a source, and keeps what it takes to undo that. */
export function mergeInto(ctx: Context, source: NewSource, keeper: string): Write {
  const ownDetails = { ...ownDetailsOf(source), mergedInto: keeper };
  return [replaceSource(ctx, source.id, keeper), ctx.store.update(sources, { ownDetails }, eq(sources.id, source.id))];
}

/** Gives a DOI to a source and to those that it replaced. Each that did not have it is due for a check. */
export function assignDoi(ctx: Context, { id, doi }: NewSource): Write {
  const differs = and(withForerunners(id), sql`${sources.doi} is not ${doi}`);
  return ctx.store.update(sources, { doi, ...standingOf(doi, [], ctx.now()) }, differs);
}

export function saveDetails(ctx: Context, source: NewSource): Write {
  const { id, kind, title, authors, publisher, year, language, url, listed, lastImport, trashedAt, ownDetails } =
    source;
  const details = { kind, title, authors, publisher, year, language, url, listed, lastImport, trashedAt, ownDetails };
  const marks = { licence: source.licence, preprint: source.preprint };
  return [
    ctx.store.update(sources, { ...details, ...marks }, eq(sources.id, id)),
    assignDoi(ctx, source),
    indexHeading(ctx, source),
  ];
}
