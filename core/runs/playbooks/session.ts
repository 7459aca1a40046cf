import { eq } from "drizzle-orm";
import { type Run, runs, type SessionGrant } from "../../../d1/schema/runs.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { BoxResult } from "../../desk/boxes.ts";
import type { Desk } from "../../desk/desk.ts";
import { MINUTE } from "../../desk/time.ts";
import { budgetRefusal } from "../../model/meter.ts";
import { priceOf, worstCaseOf } from "../../model/prices.ts";
import { storeStep } from "../../model/transcript.ts";
import { leaseOf, runToken } from "../lease.ts";
import { queueFollowUp } from "../queue-run.ts";
import { type SessionJob, sessionResult } from "../session-job.ts";
import { boxId, IDLE, type Outcome, refusedOutcome } from "../task.ts";
import { openingMessage, systemPrompt } from "./brief.ts";
import { finish } from "./finish.ts";
import type { Playbook } from "./playbook.ts";
import type { Probe } from "./probe.ts";
import { toolsOf } from "./tools.ts";

const briefKey = (run: Run) => keys.step(run.id, `brief-${run.attempt}`);

/** Looks for work and, if there is some, fixes what the session is told and may do. Gives an outcome if no session should start. */
async function briefSession(desk: Desk, run: Run, playbook: Playbook, probe: Probe): Promise<Outcome | undefined> {
  const at = desk.now();
  const work = await probe.find(desk, run);
  if (!work) return IDLE;
  const { model, effort, limits } = playbook;
  const tools = [...playbook.tools, finish.name];
  const [{ system, documents }, prompt] = await Promise.all([
    systemPrompt(desk, playbook),
    openingMessage(desk, playbook.name, work.text),
  ]);
  const job: SessionJob = {
    model,
    maxTokens: limits.tokens,
    maxTurns: limits.turns,
    system,
    prompt,
    tools: toolsOf(desk, tools),
  };

  const price = priceOf(desk.settings, model);
  const firstCall = {
    model,
    max_tokens: job.maxTokens,
    system,
    tools: job.tools,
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
  };
  const no =
    (price && (await budgetRefusal(desk, run.task, worstCaseOf(desk.settings, price, firstCall)))) ??
    (await desk.commit(
      await storeStep(desk, { kind: "brief", name: playbook.name, result: "OK", at, key: briefKey(run) }, job),
      desk.store.update(runs, { grant, documents }, leaseOf(run)),
    ));
  return no && refusedOutcome(desk, no);
}

/** Why a session that reported no outcome ended. */
function unreported(desk: Desk, box: BoxResult): Outcome {
  if (box.ended === "lost") return { state: "failed", code: "SANDBOX_LOST", summary: box.reason, transient: true };
  if (box.ended === "crashed")
    return { state: "failed", code: "SESSION_CRASHED", summary: box.log.slice(-1000), transient: true };
  const result = sessionResult.safeParse(box.result).data;
  if (!result || result.code === "FINISHED")
    return { state: "failed", code: "NO_OUTCOME", summary: "The session ended without reporting an outcome." };
  return refusedOutcome(desk, result, result.transient);
}

/** Probes for work and, if there is some, has a Claude session do it in a fresh sandbox. */
export async function runSession(desk: Desk, run: Run, playbook: Playbook, probe: Probe): Promise<Outcome> {
  const unstarted = run.grant ? undefined : await briefSession(desk, run, playbook, probe);
  if (unstarted) return unstarted;

  const box = await desk.ports.boxes.run(boxId(desk, run), {
    program: "session",
    instance: "lite",
    token: runToken(desk, run),
    files: [{ name: "job.json", key: desk.files.locate(briefKey(run)) }],
    limitMs: playbook.limits.minutes * MINUTE,
  });
  const ended = await desk.store.one(runs, eq(runs.id, run.id));
  if (!ended?.reported || !ended.grant) return unreported(desk, box);
  const summary = ended.summary ?? "";
  if (ended.reported === "failed") return { state: "failed", code: "GAVE_UP", summary };
  const { items } = ended.grant;
  const next = (await probe.hasMore?.(desk, items)) && queueFollowUp(desk, run);
  // A session that found nothing worth doing has still run and spent, so it counts as done.
  return {
    state: "done",
    code: ended.reported === "idle" ? "NOTHING_TO_DO" : undefined,
    summary,
    writes: [await probe.settle?.(desk, items), next],
  };
}
