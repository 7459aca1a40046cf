import { eq } from "drizzle-orm";
import { type Run, runs, type SessionGrant } from "../../../d1/schema/runs.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { BoxResult } from "../../base/boxes.ts";
import type { Context } from "../../base/context.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { MINUTE } from "../../base/time.ts";
import { budgetRefusal } from "../../model/meter.ts";
import { priceOf, worstCaseOf } from "../../model/prices.ts";
import { storeStep } from "../../model/transcript.ts";
import { addressesIn, addressesNamed, giveUrls } from "../gateway/given-urls.ts";
import { searchTools } from "../gateway/model-request.ts";
import { leaseOf, runToken } from "../lease.ts";
import { queueFollowUp } from "../queue-run.ts";
import { type SessionJob, sessionResult } from "../session-job.ts";
import { boxId, IDLE, type Outcome, refusedOutcome } from "../task.ts";
import { openingMessage, systemPrompt } from "./brief.ts";
import { finish } from "./finish.ts";
import type { Playbook } from "./playbook.ts";
import type { Probe } from "./probe.ts";
import { toolsOf } from "./tools.ts";

const SOURCE_ID = /\bs_[0-9a-f]{12}\b/g;

const briefKey = (run: Run) => keys.step(run.id, `brief-${run.attempt}`);

/** Looks for work and, if there is some, fixes what the session is told and may do. Gives an outcome if no session should start. */
async function briefSession(ctx: Context, run: Run, playbook: Playbook, probe: Probe): Promise<Outcome | undefined> {
  const at = ctx.now();
  const work = await probe.find(ctx, run, playbook);
  if (!work) return IDLE;
  if (refused(work)) return refusedOutcome(ctx, work);
  const { model, effort, limits } = playbook;
  const tools = [...playbook.tools, finish.name];
  const [{ system, documents }, prompt] = await Promise.all([
    systemPrompt(ctx, playbook),
    openingMessage(ctx, playbook.name, work.text),
  ]);
  const job: SessionJob = {
    model,
    maxTokens: limits.tokens,
    maxTurns: limits.turns,
    system,
    prompt,
    tools: toolsOf(ctx, tools),
  };

  const price = priceOf(ctx.settings, model);
  const firstCall = {
    model,
    max_tokens: job.maxTokens,
    system,
    tools: [...job.tools, ...searchTools(limits.searches)],
    messages: [{ role: "user" as const, content: prompt }],
  };
  const grant: SessionGrant = {
    model,
    effort,
    tools,
    maxTokens: limits.tokens,
    maxTurns: limits.turns,
    searches: limits.searches,
    items: work.items,
    sources: [...new Set(work.text.match(SOURCE_ID))],
  };
  const no =
    (price && (await budgetRefusal(ctx, run.task, worstCaseOf(ctx.settings, price, firstCall)))) ??
    (await ctx.commit(
      await storeStep(ctx, { kind: "brief", name: playbook.name, result: "OK", at, key: briefKey(run) }, job),
      ctx.store.update(runs, { grant, documents }, leaseOf(run)),
      giveUrls(ctx, [...addressesNamed(playbook.instructions), ...addressesIn(work.shown)]),
    ));
  return no && refusedOutcome(ctx, no);
}

/** Why a session that reported no outcome ended. */
function unreported(ctx: Context, box: BoxResult): Outcome {
  if (box.ended === "lost") return { state: "failed", code: "SANDBOX_LOST", summary: box.reason, transient: true };
  if (box.ended === "crashed")
    return { state: "failed", code: "SESSION_CRASHED", summary: box.log.slice(-1000), transient: true };
  const result = sessionResult.safeParse(box.result).data;
  if (!result || result.code === "FINISHED")
    return { state: "failed", code: "NO_OUTCOME", summary: "The session ended without reporting an outcome." };
  const { code, message, transient, retryAfterMs } = result;
  return refusedOutcome(ctx, refusal(code, message, retryAfterMs && { retryAfterMs }), transient);
}

/** Probes for work and, if there is some, has a Claude session do it in a fresh sandbox. */
export async function runSession(ctx: Context, run: Run, playbook: Playbook, probe: Probe): Promise<Outcome> {
  const unstarted = run.grant ? undefined : await briefSession(ctx, run, playbook, probe);
  if (unstarted) return unstarted;

  const box = await ctx.ports.boxes.run(boxId(ctx, run), {
    program: "session",
    instance: "lite",
    token: runToken(ctx, run),
    files: [{ name: "job.json", key: ctx.files.locate(briefKey(run)) }],
    limitMs: playbook.limits.minutes * MINUTE,
  });
  const ended = await ctx.store.one(runs, eq(runs.id, run.id));
  if (!ended?.reported || !ended.grant) return unreported(ctx, box);
  const summary = ended.summary ?? "";
  if (ended.reported === "failed") return { state: "failed", code: "GAVE_UP", summary };
  const { items } = ended.grant;
  const next = (await probe.hasMore?.(ctx, items)) && queueFollowUp(ctx, run);
  // A session that found nothing worth doing has still run and spent, so it counts as done.
  return {
    state: "done",
    code: ended.reported === "idle" ? "NOTHING_TO_DO" : undefined,
    summary,
    writes: [await probe.settle?.(ctx, items, playbook), next],
  };
}
