import { type Area, partsOf } from "../../base/parts.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { KILL_SWITCH, MODEL_SWITCH } from "../../base/switches.ts";
import { after, HOUR } from "../../base/time.ts";
import { type Task, taskSwitch } from "../task.ts";
import { storedPlaybook, taskNameOf } from "./playbook.ts";
import { runRoutine } from "./routine.ts";
import { runSession } from "./session.ts";

function unreadableTask(name: string, { code, message }: Refusal): Task {
  return {
    name,
    summary: "Its playbook cannot be read.",
    unreadable: message,
    limits: { minutes: 1, runsPerHour: 3600, concurrency: 1, cost: 0 },
    execute: async (ctx) => ({ state: "held", code, summary: message, until: after(ctx.now(), HOUR) }),
  };
}

/** A playbook as a task: a session in a fresh sandbox if its work is a probe, or asks from the Worker if it is a routine. */
export function playbookTask(areas: Area[], document: { path: string; body: string }): Task {
  const playbook = storedPlaybook(document);
  if (refused(playbook)) return unreadableTask(taskNameOf(document.path), playbook);
  const { name, summary, schedule, limits, work } = playbook;
  const probe = partsOf(areas, "probes").find((one) => one.name === work);
  const routine = partsOf(areas, "routines").find((one) => one.name === work);
  const { hasWork, switches = [] } = probe ?? routine ?? {};
  const hasWorkFor = probe?.hasWorkFor;
  return {
    name,
    summary,
    schedule,
    limits,
    // Dozens of tasks share one query, and its 100 parameters.
    hasWork: hasWorkFor ? (ctx) => [hasWorkFor(ctx, playbook).inlineParams()] : hasWork,
    switches: async () => [
      KILL_SWITCH,
      ...(routine?.modelOptional ? [] : [MODEL_SWITCH]),
      taskSwitch(name),
      ...switches,
    ],
    async execute(ctx, run, signal) {
      if (probe) return runSession(ctx, run, playbook, probe);
      if (routine) return runRoutine(ctx, run, playbook, routine, signal);
      return { state: "failed", code: "NO_SUCH_WORK", summary: `${work} is not a kind of work. Edit the playbook.` };
    },
  };
}
