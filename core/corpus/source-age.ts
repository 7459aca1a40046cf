import { and, eq, isNull } from "drizzle-orm";
import { entries, type Source, sources } from "../../d1/schema/corpus.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { addDays, localTime } from "../base/time.ts";

/** For so long a source is news. */
const NEWS_DAYS = 30;

/** The day on which a source appeared, or else the year. A year that a person has corrected or cleared outranks the metadata. */
export function dateOf({ year, publishedOn }: Pick<Source, "year" | "publishedOn">): string | undefined {
  if (year === null) return undefined;
  return publishedOn?.startsWith(`${year}-`) ? publishedOn : `${year}`;
}

export function isOld(date: string, today: string): boolean {
  return date < addDays(today, -NEWS_DAYS).slice(0, date.length);
}

/** Those of these sources that were handed in to be written about and are no longer news. */
export async function oldHandedIn(ctx: Context, ids: string[]): Promise<{ id: string; date: string }[]> {
  if (ids.length === 0) return [];
  const { id, year, publishedOn } = sources;
  const handedIn = ctx.store.exists(entries, and(eq(entries.sourceId, id), isNull(entries.feedId)));
  const found = await ctx.store.pick(sources, { id, year, publishedOn }, { where: and(among(id, ids), handedIn) });
  const today = localTime(ctx.now(), ctx.settings.timeZone).day;
  return found.flatMap((source) => {
    const date = dateOf(source);
    return date && isOld(date, today) ? [{ id: source.id, date }] : [];
  });
}
