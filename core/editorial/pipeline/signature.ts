import type { Progress, Signature } from "../../../d1/schema/editorial.ts";
import { actorName } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { cockpitUrl } from "../../base/operation.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { displayNames } from "../../governance/display-names.ts";
import { claimsOf, isBeside } from "../fact-check/claims.ts";
import type { Article } from "../format/article-file.ts";
import { nodesOf, parseBody } from "../format/syntax-tree.ts";
import { isEntryId } from "../glossary/ids.ts";

/**
 * What a signature would be given to: every claim of the text, since a verdict rests on them all. Nothing without an assessment.
 * The glossary is no part of it, so rewording an entry does not have each of its articles signed again.
 */
export function basisOf(article: Article): string | undefined {
  if (nodesOf(parseBody(article.body), "assessment").length === 0) return undefined;
  const signed = claimsOf(article)
    .filter((claim) => !isBeside(claim))
    .map(({ place, text, certainty, sources }) => [place, text, certainty, sources.filter((id) => !isEntryId(id))]);
  return hashOf(JSON.stringify(signed));
}

/** The signature of the person who decides. */
export async function sign(ctx: Context, { toSign = "" }: Progress): Promise<Signature | Refusal> {
  const name = (await displayNames(ctx)).get(actorName(ctx.actor))?.name;
  const where = cockpitUrl(ctx, "people");
  return name
    ? { basis: toSign, name, date: ctx.now().toISOString() }
    : refusal("NO_DISPLAY_NAME", `The page names who signs. Choose your display name first: ${where}`);
}
