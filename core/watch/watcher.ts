import { type Task, taskSwitch } from "../runs/task.ts";

export const CODE_LIMITS: Task["limits"] = { minutes: 5, runsPerHour: 60, concurrency: 1, cost: 0 };

/** A task that may spend nothing, and that the kill switch does not stop. */
export function watcher(task: Omit<Task, "limits" | "switches">): Task {
  return { ...task, limits: CODE_LIMITS, switches: async () => [taskSwitch(task.name)] };
}
