import { and, eq, type SQL, sql } from "drizzle-orm";
import { stagedRows } from "../../../d1/schema/transfer.ts";
import type { Context, Write } from "../../base/context.ts";
import type { Refusal } from "../../base/refusal.ts";

export const BACKUP = "backup";

/** One bounded piece of work that was done, with words for the run's summary if it finished something. */
export type Step = { finished?: string } | Refusal;

export async function step(ctx: Context, writes: Write, finished?: string): Promise<Step> {
  return (await ctx.commit(writes)) ?? { finished };
}

export function stagedFor(job: string, table?: string): SQL | undefined {
  return and(eq(stagedRows.job, job), table === undefined ? undefined : eq(stagedRows.tableName, table));
}

export function stagedField(name: string): SQL<string> {
  return sql`${stagedRows.data} ->> ${name}`;
}
