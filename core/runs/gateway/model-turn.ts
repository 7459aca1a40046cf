import type { Message } from "@anthropic-ai/sdk/resources/messages";
import { and, isNull, lt } from "drizzle-orm";
import { runs } from "../../../d1/schema/runs.ts";
import { runOf } from "../../base/actor.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { type Called, type CallOptions, callModel } from "../../model/call.ts";
import { leaseOf, whileLeased } from "../lease.ts";
import { toolsOf } from "../playbooks/tools.ts";
import { giveUrls } from "./given-urls.ts";
import { modelRequestOf } from "./model-request.ts";

function foundUrls({ content }: Message): string[] {
  return content.flatMap((block) =>
    block.type === "web_search_tool_result" && Array.isArray(block.content) ? block.content.map(({ url }) => url) : [],
  );
}

/** One turn of a session, within what its run was granted. */
export async function takeTurn(
  ctx: Context,
  body: unknown,
  options: Omit<CallOptions, "claims">,
): Promise<Called | Refusal> {
  const run = runOf(ctx.actor);
  if (!run.grant) return refusal("FORBIDDEN", "This run has no use of the model.");
  const request = modelRequestOf(body, run.grant, toolsOf(ctx, run.grant.tools));
  if (refused(request)) return request;

  const { maxTurns } = run.grant;
  const claims = [
    whileLeased(ctx, run, isNull(runs.reported)),
    onlyIf(
      ctx.store.exists(runs, and(leaseOf(run), lt(runs.turns, maxTurns))),
      "TURN_LIMIT",
      `The playbook allows ${maxTurns} turns.`,
    ),
  ];
  const called = await callModel(ctx, request, { ...options, claims });
  const urls = refused(called) || "failure" in called ? [] : foundUrls(called.message);
  if (urls.length > 0) await ctx.commit(giveUrls(ctx, urls));
  return called;
}
