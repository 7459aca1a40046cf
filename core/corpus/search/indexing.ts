import { eq, type SQL } from "drizzle-orm";
import { type Source, sources } from "../../../d1/schema/corpus.ts";
import { insertIndexRow, sourceIndex } from "../../../d1/source-index.ts";
import type { Context, Unconditional, Write } from "../../base/context.ts";
import { bagOf } from "./terms.ts";

type Heading = Pick<Source, "id" | "title" | "authors" | "publisher" | "year" | "doi">;
type About = Pick<Source, "id" | "summary" | "keywords">;

const headingOf = ({ title, authors, publisher, year, doi }: Heading) =>
  bagOf([title, ...authors, publisher ?? "", `${year ?? ""}`, doi ?? ""]);
const aboutOf = ({ summary, keywords }: About) => bagOf([summary ?? "", ...keywords]);

function rowOf(ctx: Context, id: string): SQL {
  return eq(sourceIndex.seq, ctx.store.select(sources, sources.seq, eq(sources.id, id)));
}

/** Makes a source searchable, unless it is already. It goes after the source's own insert. */
export function indexSource(ctx: Context, source: Heading & About, pages: string[]): Write {
  return insertIndexRow(ctx.owner, source.id, {
    heading: headingOf(source),
    about: aboutOf(source),
    body: bagOf(pages),
  });
}

export function reindexSource(ctx: Context, source: Source, pages: string[]): Write {
  return [ctx.store.delete(sourceIndex, rowOf(ctx, source.id)), indexSource(ctx, source, pages)];
}

/** Deletes a source's row, and its words with it. */
export function deleteSource(ctx: Context, id: string): Write {
  return [ctx.store.delete(sourceIndex, rowOf(ctx, id)), ctx.store.delete(sources, eq(sources.id, id))];
}

export function indexHeading(ctx: Context, source: Heading): Write {
  return ctx.store.update(sourceIndex, { heading: headingOf(source) }, rowOf(ctx, source.id));
}

export function indexAbout(ctx: Context, source: About): Unconditional {
  return ctx.store.update(sourceIndex, { about: aboutOf(source) }, rowOf(ctx, source.id));
}
