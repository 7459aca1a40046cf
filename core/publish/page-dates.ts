import type { Context } from "../base/context.ts";
import type { PageDates } from "./snapshot-format.ts";

declare module "../base/parts.ts" {
  interface Parts {
    /** Gives the dates of an area's pages, by path. */
    pageDates: (ctx: Context) => Promise<Map<string, PageDates>>;
  }
}

export async function pageDates(ctx: Context): Promise<Map<string, PageDates>> {
  const all = await Promise.all(ctx.parts("pageDates").map((read) => read(ctx)));
  return new Map(all.flatMap((dates) => [...dates]));
}

export const momentsIn = ({ searched, seen = {} }: PageDates): string[] => [searched ?? [], Object.values(seen)].flat();
