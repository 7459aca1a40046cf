import { eq } from "drizzle-orm";
import { pageReads } from "../../../d1/schema/playbooks.ts";
import { runOf } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";

export function recordRead(ctx: Context, sourceId: string, url: string | null = null): Write {
  return ctx.store.insert(pageReads, { runId: runOf(ctx.actor).id, sourceId, url });
}

/** The sources that this run has read, each with the address at which it fetched it, if it did. */
export async function pagesRead(ctx: Context): Promise<Map<string, string | null>> {
  const rows = await ctx.store.all(pageReads, { where: eq(pageReads.runId, runOf(ctx.actor).id) });
  return new Map([...rows, ...rows.filter(({ url }) => url)].map(({ sourceId, url }) => [sourceId, url]));
}
