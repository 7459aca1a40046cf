import { actorName } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { checkOf, recordCheck } from "./results.ts";
import { stands } from "./standing.ts";

/** A new check in which the first claim that failed stands in the name of the person who decides. `left` counts the others. */
export async function overruleNext(
  ctx: Context,
  checkId: string | null,
): Promise<{ checkId: string; writes: Write; left: number }> {
  const check = await checkOf(ctx, checkId);
  const key = check.claims.find((claim) => !stands(claim))?.key;
  const overruledBy = actorName(ctx.actor);
  const claims = check.claims.map((claim) => (claim.key === key ? { ...claim, overruledBy } : claim));
  return { ...recordCheck(ctx, { ...check, claims }), left: claims.filter((claim) => !stands(claim)).length };
}
