import { and, desc, eq, gt, gte, isNotNull, or, type SQL } from "drizzle-orm";
import { assignments } from "../../../d1/schema/editorial.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { CUT_OFF, runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { after, HOUR } from "../../desk/time.ts";
import { restart } from "../../editorial/pipeline/assignments.ts";
import { escalate, outageOf } from "../../governance/approvals/escalations.ts";
import { PUBLISHER } from "../../publish/queue.ts";
import { lastDone } from "../../runs/conclude.ts";
import { anyKnown, type Check, clearFault, raiseFault } from "../faults.ts";

/** A run has failed this often after 5 minutes, and an effect was attempted this often after 7. */
const FAILURES = 3;
const ATTEMPTS = 4;
const RECENT_RUNS = 200;

const RETRYING_RUNS = and(eq(runs.state, "queued"), gte(runs.failures, FAILURES));
const RETRYING_EFFECTS = and(
  isNotNull(outbox.dueAt),
  gte(outbox.attempts, ATTEMPTS),
  among(outbox.state, ["pending", "unknown"]),
);

interface Outage {
  code: string;
  title: string;
  cure: string;
  /** Matches the successful runs that show it is over. */
  proof: SQL | undefined;
}

const usedSandbox = or(isNotNull(runs.grant), eq(runs.task, PUBLISHER));

const OUTAGES: Outage[] = [
  {
    code: "MODEL_UNAVAILABLE",
    title: "Anthropic is overloaded or down, so work that needs the model waits",
    cure: "Look at Anthropic's status page. The work is tried again by itself, and a refused call costs nothing.",
    proof: gt(runs.outputTokens, 0),
  },
  {
    code: "SANDBOX_LOST",
    title: "Sandboxes do not start, or vanish",
    cure: "Check Cloudflare's status for Containers, and the account's limits. The work is tried again by itself.",
    proof: usedSandbox,
  },
  {
    code: "SESSION_CRASHED",
    title: "Sessions crash in their sandbox",
    cure: "Read the run's timeline. Deploy again if the image is older than the Worker.",
    proof: usedSandbox,
  },
];

async function overSince(desk: Desk, { proof }: Outage, since: Date): Promise<boolean> {
  const where = and(eq(runs.state, "done"), gt(runs.endedAt, since), proof);
  return (await desk.store.one(runs, where, desc(runs.seq))) !== undefined;
}

/** Starts the stages again whose runs an outage has worn out. */
async function resumeStages(desk: Desk, code: string): Promise<void> {
  const wornOut = desk.store.exists(runs, and(eq(runs.id, assignments.runId), eq(runs.code, code)));
  const stuck = await desk.store.all(assignments, { where: and(isNotNull(assignments.stuck), wornOut), limit: 50 });
  for (const row of stuck) await desk.commit(restart(desk, row));
}

/** One incident for all the runs that fail for the same reason outside. It lasts until a run succeeds. */
export const checkRunOutages: Check = {
  signs: (desk) => [desk.store.exists(runs, RETRYING_RUNS), anyKnown(desk, outageOf(""))],
  async look(desk, known) {
    const retrying = await desk.store.all(runs, { where: RETRYING_RUNS, orderBy: desc(runs.seq), limit: RECENT_RUNS });
    async function judge(outage: Outage): Promise<Write> {
      const { code, title, cure } = outage;
      const subject = outageOf(code);
      const run = retrying.find((one) => one.code === code);
      const since = run?.startedAt ?? known.get(subject);
      if (!since) return undefined;
      if (!(await overSince(desk, outage, since)))
        return (
          run &&
          raiseFault(desk, known, {
            subject,
            title,
            cure,
            cause: `${run.id} failed ${run.failures} times with ${code}.`,
          })
        );
      if (known.has(subject)) await resumeStages(desk, code);
      return clearFault(desk, known, subject);
    }
    return Promise.all(OUTAGES.map(judge));
  },
};

/** A run that hung is not tried again, so it does not wait for a third failure. The task's next success clears the incident. */
export const checkDeadlines: Check = {
  signs: (desk) => [
    desk.store.exists(runs, and(CUT_OFF, eq(runs.code, "DEADLINE"), gt(runs.startedAt, after(desk.now(), -HOUR)))),
  ],
  async look(desk) {
    const failed = await desk.store.all(runs, { where: eq(runs.state, "failed"), orderBy: desc(runs.seq), limit: 20 });
    const hung = failed.filter(
      ({ code, subject, endedAt }) =>
        code === "DEADLINE" && subject === null && endedAt && desk.now() < after(endedAt, HOUR),
    );
    return Promise.all(
      hung.map(async ({ id, seq, task }) => {
        const since = (await lastDone(desk, task))?.seq ?? 0;
        const incident = {
          subject: `failing:${task}`,
          occasion: `${since}`,
          title: `${task} hung, and was ended at its deadline`,
          cause: `${id} did not finish in time. Its sandbox, if it had one, is destroyed.`,
          quotable: true,
          cure: "Read that run's timeline, then run the task again. Raise its limits.minutes if it was only slow.",
          actions: [{ label: "Run it now", operation: "task_run", input: { task } }],
        };
        return seq > since && escalate(desk, incident);
      }),
    );
  },
};

/** One incident for each service that keeps refusing or not answering. It lasts until an effect of that kind goes through. */
export const checkEffects: Check = {
  signs: (desk) => [desk.store.exists(outbox, RETRYING_EFFECTS), anyKnown(desk, outageOf(""))],
  async look(desk, known) {
    const fields = { kind: outbox.kind };
    const retrying = await desk.store.pick(outbox, fields, { where: RETRYING_EFFECTS, groupBy: [outbox.kind] });
    const watched = desk.parts("effects").filter(({ alert, reportedByTask }) => !alert && !reportedByTask);
    return Promise.all(
      watched.map(async ({ kind }) => {
        const subject = outageOf(kind);
        if (retrying.some((row) => row.kind === kind))
          return raiseFault(desk, known, {
            subject,
            title: `The ${kind} provider keeps failing`,
            cause: `It has failed ${ATTEMPTS} attempts in a row. What waits is tried again for about two hours.`,
            cure: "The cockpit's Outbox has the provider's answer. Check its status page, and your account's limits.",
          });
        const since = known.get(subject);
        const wentThrough =
          since && and(eq(outbox.state, "done"), eq(outbox.kind, kind), gt(outbox.attemptedAt, since));
        return (
          wentThrough &&
          (await desk.store.one(outbox, wentThrough, desc(outbox.seq))) &&
          clearFault(desk, known, subject)
        );
      }),
    );
  },
};
