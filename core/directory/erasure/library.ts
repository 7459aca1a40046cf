import { eq, sql } from "drizzle-orm";
import { type Source, sources } from "../../../d1/schema/corpus.ts";
import { sourceIndex } from "../../../d1/source-index.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context, Write } from "../../base/context.ts";
import { ERASED_MARK, mentionOf, mentions } from "../../base/mentions.ts";
import { reindexSource } from "../../corpus/search/indexing.ts";
import { matcherOfAll } from "../../corpus/search/terms.ts";
import { pagesOf } from "../../corpus/sources.ts";
import type { Holding } from "../privacy.ts";
import type { Person } from "./person.ts";

/** The index knows an address only as its words, so each source that has them all is read. */
async function sourcesNaming(ctx: Context, address: string): Promise<Source[]> {
  const words = matcherOfAll(mentionOf(address));
  const indexed = ctx.store.select(sourceIndex, sourceIndex.seq, sql`${sourceIndex} match ${words}`);
  const naming: Source[] = [];
  for (const source of await ctx.store.all(sources, { where: sql`${sources.seq} in ${indexed}` })) {
    const text = (await (await ctx.files.get(keys.sourceText(source.id)))?.text()) ?? "";
    // The mark, because an erasure that stopped between the file and the index has to find the source again.
    if (mentions(text, address) || text.includes(ERASED_MARK)) naming.push(source);
  }
  return naming;
}

/** Takes them out of a source's text and index, and deletes the file that it was read from. False if there is no such source. */
export async function redactSource(ctx: Context, id: string, person: Person): Promise<boolean> {
  const source = await ctx.store.one(sources, eq(sources.id, id));
  if (!source) return false;
  const { original, title, authors, publisher, summary, keywords } = source;
  const described = JSON.stringify({ title, authors, publisher, summary, keywords });
  if (original) await ctx.files.delete([keys.original(original)]);
  for (const key of [keys.extraction(id), keys.objections(id), keys.sourceText(id)]) {
    const text = await (await ctx.files.get(key))?.text();
    if (text) await ctx.files.put(key, person.removedFrom(text), "application/json");
  }
  await ctx.commit(
    original !== null && ctx.store.update(sources, { original: null }, eq(sources.original, original)),
    reindexSource(ctx, { ...source, ...JSON.parse(person.removedFrom(described)) }, await pagesOf(ctx, id)),
  );
  return true;
}

/** A source that has their address stays, without it and without the file that it was read from. */
export async function libraryHolding(ctx: Context, person: Person): Promise<Holding> {
  const naming = await sourcesNaming(ctx, person.address);
  return {
    records: { sources: naming.map(({ id, title, url }) => ({ id, title, url })) },
    async scrub(): Promise<Write> {
      for (const { id } of naming) await redactSource(ctx, id, person);
      return undefined;
    },
  };
}
