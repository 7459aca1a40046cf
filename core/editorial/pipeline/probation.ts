import { and, eq } from "drizzle-orm";
import { assignments } from "../../../d1/schema/editorial.ts";
import type { Context } from "../../base/context.ts";

declare module "../../base/ports.ts" {
  interface Config {
    /** How many of a site's first news articles a person approves. Not a setting, since a local run shares those. */
    APPROVE_FIRST?: string;
  }
}

/** Whether too few news articles have been cleared for the next to go live by itself. A mistyped number holds them all. */
export async function onProbation({ store, ports }: Context): Promise<boolean> {
  const wanted = Number(ports.config.APPROVE_FIRST ?? 0);
  if (wanted === 0) return false;
  const cleared = await store.count(assignments, and(eq(assignments.stage, "cleared"), eq(assignments.desk, "news")));
  return !(cleared >= wanted);
}
