import type { Context } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";
import type { SystemFacts, SystemFigures, SystemReport } from "./system-format.ts";

/** Supplies what the site says about the system itself. */
export interface SystemSource {
  facts(ctx: Context): Promise<SystemFacts>;
  figures(ctx: Context): Promise<SystemFigures>;
}

declare module "../base/parts.ts" {
  interface Parts {
    systemSources: SystemSource;
  }
}

const sourceOf = (ctx: Context) => (ctx.settings.transparency.enabled ? ctx.parts("systemSources")[0] : undefined);

/** Changes when the facts do. Undefined with transparency off. */
export async function systemDigest(ctx: Context): Promise<string | undefined> {
  const facts = await sourceOf(ctx)?.facts(ctx);
  return facts && hashOf(JSON.stringify(facts));
}

export async function systemReport(ctx: Context): Promise<SystemReport | undefined> {
  const source = sourceOf(ctx);
  return source && { ...(await source.facts(ctx)), ...(await source.figures(ctx)) };
}
