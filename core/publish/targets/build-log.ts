import type { Release } from "../../../d1/schema/publish.ts";
import type { Context } from "../../base/context.ts";
import { messageOf } from "../../base/refusal.ts";
import { itemsOf } from "../releases.ts";
import { deployOf } from "./deploy.ts";
import { targetOf } from "./target-of.ts";

const MAX_LOG_CHARACTERS = 20_000;

/** The end of the host's log of a release, or the reason why there is none. The text is the host's, so it is data. */
export async function buildLogOf(ctx: Context, release: Release): Promise<string> {
  const [target, deploy, items] = await Promise.all([targetOf(ctx), deployOf(ctx, release), itemsOf(ctx, release)]);
  if (deploy?.state !== "done") return `It did not reach the host. ${deploy?.reason ?? release.reason ?? ""}`.trim();
  if (target.kind !== release.target) return "It went to a target that is no longer in use.";
  try {
    const log = await (await target.hostBuild?.(deploy, items))?.log();
    return log?.slice(-MAX_LOG_CHARACTERS) ?? "The host has no build of it, or no host is named in the target.";
  } catch (error) {
    return `The log could not be read: ${messageOf(error)}`;
  }
}
