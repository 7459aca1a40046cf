import { and, lt } from "drizzle-orm";
import { runs } from "../../../d1/schema/runs.ts";
import { plus } from "../../../d1/store.ts";
import { runOf, SYSTEM } from "../../base/actor.ts";
import { audited } from "../../base/audit.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { perform } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { agentTools, besideWeb } from "../../base/tools.ts";
import { storeStep } from "../../model/transcript.ts";
import { LEASE_OVER, leaseOf } from "../lease.ts";
import { finish } from "../playbooks/finish.ts";
import type { ToolAnswer } from "../session-job.ts";
import { addressesIn, giveUrls } from "./given-urls.ts";

const CALLS_PER_TURN = 10;

/** Counts one more tool call, if the run has calls left. */
export function claimToolCall(ctx: Context, maxTurns: number): Write {
  const lease = leaseOf(runOf(ctx.actor));
  const allowed = maxTurns * CALLS_PER_TURN;
  return [
    onlyIf(
      ctx.store.exists(runs, and(lease, lt(runs.toolCalls, allowed))),
      "CALL_LIMIT",
      `The playbook allows ${allowed} tool calls.`,
    ),
    ctx.store.update(runs, { toolCalls: plus(runs.toolCalls, 1) }, lease),
  ];
}

/** A tool's result as a model reads it, and the write that puts the call on the run's timeline. */
export async function toolAnswer(
  ctx: Context,
  { name, input, at }: { name: string; input: unknown; at: Date },
  result: unknown,
): Promise<Omit<ToolAnswer, "ends"> & { record: Write }> {
  const isError = refused(result);
  const content = JSON.stringify(isError ? { error: result.code, message: result.message } : result);
  const step = { kind: "tool", name: name.slice(0, 64), result: isError ? result.code : "OK", at } as const;
  return { content, isError, record: await storeStep(ctx, step, { input, content }) };
}

/** One tool call of a session. What the operation refuses is an answer for the model; a refusal here ends the session. */
export async function callTool(ctx: Context, name: string, input: unknown): Promise<ToolAnswer | Refusal> {
  const run = runOf(ctx.actor);
  const at = ctx.now();
  if (!run.grant) return refusal("FORBIDDEN", "This run has no tools.");
  if (run.reported && name !== finish.name) return LEASE_OVER;
  const operation = [...agentTools(ctx.ports.areas), ...ctx.parts("operations")].find((one) => one.name === name);
  const isBesideWeb = besideWeb(ctx);
  const claim = claimToolCall(ctx, run.grant.maxTurns);
  // Reading has no effect but its answer, so it is counted in one batch with its record, before that answer is given.
  const countsAfter =
    operation?.reads && operation.reach !== "web" && run.toolCalls < run.grant.maxTurns * CALLS_PER_TURN;
  const spent = countsAfter ? undefined : await ctx.commit(claim);
  if (spent) return spent;

  // Its playbook was checked when it was saved, but perhaps by a version in which a tool had another reach.
  const { result, audit } =
    operation && !(isBesideWeb && operation.reach === "private")
      ? await perform(ctx, operation, input)
      : {
          result: refusal("FORBIDDEN", "There is no such tool."),
          audit: audited(ctx, "unknown_tool", null, "FORBIDDEN"),
        };
  const { record, ...answer } = await toolAnswer(ctx, { name, input, at }, result);
  const given = countsAfter && isBesideWeb && !refused(result) && giveUrls(ctx, addressesIn(result));
  const withheld = countsAfter ? await ctx.commit(claim, record, audit, given) : undefined;
  if (!countsAfter || withheld) await ctx.as(SYSTEM).commit(record, audit);
  return withheld ?? { ...answer, ends: operation?.finishes === true && !answer.isError };
}
