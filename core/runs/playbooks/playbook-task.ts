import { type Area, partsOf } from "../../base/parts.ts";
import { KILL_SWITCH, MODEL_SWITCH } from "../../base/switches.ts";
import { type Task, taskSwitch } from "../task.ts";
import type { Playbook } from "./playbook.ts";
import { runRoutine } from "./routine.ts";
import { runSession } from "./session.ts";

/** A playbook as a task: a session in a fresh sandbox if its work is a probe, or asks from the Worker if it is a routine. */
export function playbookTask(areas: Area[], playbook: Playbook): Task {
  const { name, summary, schedule, limits, work } = playbook;
  const probe = partsOf(areas, "probes").find((one) => one.name === work);
  const routine = partsOf(areas, "routines").find((one) => one.name === work);
  const { hasWork, switches = [] } = probe ?? routine ?? {};
  return {
    name,
    summary,
    schedule,
    limits,
    hasWork,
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
