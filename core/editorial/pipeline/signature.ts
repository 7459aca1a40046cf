import type { CheckedClaim, Progress, Signature } from "../../../d1/schema/editorial.ts";
import { actorName } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { cockpitUrl } from "../../base/operation.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { displayNames } from "../../governance/display-names.ts";
import { isBeside } from "../fact-check/claims.ts";
import type { Article } from "../format/article-file.ts";
import { nodesOf, parseBody } from "../format/syntax-tree.ts";

/** What a signature would be given to: every claim of the text, since a verdict rests on them all. Nothing without an assessment. */
export function basisOf({ body }: Article, claims: CheckedClaim[]): string | undefined {
  if (nodesOf(parseBody(body), "assessment").length === 0) return undefined;
  return hashOf(claims.flatMap((claim) => (isBeside(claim) ? [] : claim.key)).join());
}

/** The signature of the person who decides. */
export async function sign(ctx: Context, { toSign = "" }: Progress): Promise<Signature | Refusal> {
  const name = (await displayNames(ctx)).get(actorName(ctx.actor))?.name;
  const where = cockpitUrl(ctx, "people");
  return name
    ? { basis: toSign, name, date: ctx.now().toISOString() }
    : refusal("NO_DISPLAY_NAME", `The page names who signs. Choose your display name first: ${where}`);
}
