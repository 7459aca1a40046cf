import type { RunFailure } from "../../../d1/schema/watch.ts";
import { after, DAY, MINUTE } from "../../base/time.ts";
import { outageOf, troubleOf } from "../../governance/approvals/escalations.ts";
import type { Fault, KnownFaults } from "../faults.ts";

/** Time for two more attempts. With the wait for the next patrol it stays within 15 minutes. */
const PATIENCE_MS = 9 * MINUTE;
/** Work that has not failed again for this long is no longer being tried. A slot may be a week away. */
const KEPT_MS = { event: DAY, slot: 8 * DAY };

/** The failures that have a cause outside, and so are one fault whichever tasks they strike. */
export const OUTAGES: Record<string, Pick<Fault, "title" | "cure">> = {
  MODEL_UNAVAILABLE: {
    title: "Anthropic is overloaded or down, so work that needs the model waits",
    cure: "Look at Anthropic's status page. The work is tried again by itself, and a refused call costs nothing.",
  },
  SANDBOX_LOST: {
    title: "Sandboxes do not start, or vanish",
    cure: "Check Cloudflare's status for Containers, and the account's limits. The work is tried again by itself.",
  },
  SESSION_CRASHED: {
    title: "Sessions crash in their sandbox",
    cure: "Read the run's timeline. Deploy again if the image is older than the Worker.",
  },
};

/** By code: what has happened to the task, and what helps. */
const CAUSES: Record<string, [happened: string, cure: string]> = {
  DEADLINE: ["hung, and was ended at its deadline", "Raise its limits.minutes if it was only slow."],
  TURN_LIMIT: ["used up its turns", "Raise its limits.turns, or give one run less to do."],
  MAX_TOKENS: ["had an answer cut off", "Raise its limits.tokens."],
  RUN_CAP: ["reached the cost limit of one run", "Raise its limits.cost, or give one run less to do."],
  NO_OUTCOME: ["ended without saying how it went", "Have its playbook end with the tool finish."],
  GAVE_UP: ["gave up", "The run's summary has the model's reason."],
  BAD_ANSWER: ["gets answers from the model that it cannot use", "Look at what its playbook asks for."],
  ERROR: ["crashes", "The Worker's log has the error."],
  TRAFFIC_UNAVAILABLE: ["cannot fetch its figures", "Check the secret TRAFFIC_ACCOUNTS and the service's status."],
};

/** A failure, with what has happened since. */
export interface SeenFailure extends Omit<RunFailure, "ownerId"> {
  /** It may quote somebody. Null while the run is being tried again. */
  summary: string | null;
  /** The same work has since ended well. */
  mended: boolean;
  /** What the run was about has since been put to a person. */
  inInbox: boolean;
  /** Its code is an outage's, and no run has since got past that. */
  inOutage: boolean;
}

function subjectOf({ inOutage, code, task }: SeenFailure): string {
  return inOutage ? outageOf(code) : troubleOf(task);
}

function isOver(failure: SeenFailure, known: KnownFaults, now: Date): boolean {
  const { mended, inInbox, inOutage, handled, code, subject, lastAt } = failure;
  if (mended) return true;
  if (known.has(outageOf(code)) && code in OUTAGES) return !inOutage;
  const keptMs = handled ? PATIENCE_MS : KEPT_MS[subject ? "event" : "slot"];
  return (inInbox && !inOutage) || after(lastAt, keptMs) < now;
}

function faultOf(failure: SeenFailure): Fault {
  const { task, runId, code, summary, inOutage } = failure;
  const subject = subjectOf(failure);
  const outage = inOutage && OUTAGES[code];
  if (outage)
    return { subject, ...outage, cause: `${runId} failed with ${code}, and nothing has got past that since.` };
  const [happened, cure] = CAUSES[code] ?? [`failed with ${code}`, "Mend the cause."];
  return {
    subject,
    title: `${task} ${happened}`,
    cause: `${runId} ended with ${code}. ${summary ?? ""}`.trim(),
    quotable: false,
    cure: `${cure} The timeline: nightdesk run show ${runId}`,
    actions: failure.subject ? [] : [{ label: "Run it now", operation: "task_run", input: { task } }],
  };
}

/** Which failures are over, and the faults that the others come to: one for each outage, and one for each task. */
export function judgeFailures(
  failures: SeenFailure[],
  known: KnownFaults,
  now: Date,
): { over: SeenFailure[]; faults: Fault[] } {
  const { over = [], lasting = [] } = Object.groupBy(failures, (one) => (isOver(one, known, now) ? "over" : "lasting"));
  const alerting = lasting.filter(
    (one) => known.has(subjectOf(one)) || (!one.handled && after(one.since, PATIENCE_MS) <= now),
  );
  return { over, faults: [...new Map(alerting.map((one) => [subjectOf(one), faultOf(one)])).values()] };
}
