import type { Context } from "../base/context.ts";
import { type Area, partsOf } from "../base/parts.ts";
import { currentDocument, currentDocuments } from "../governance/documents/documents.ts";
import { playbookPath } from "./playbooks/playbook.ts";
import { playbookTask } from "./playbooks/playbook-task.ts";
import type { Task } from "./task.ts";

/** The code tasks, and one task for each playbook among these documents. */
export function tasksIn(areas: Area[], documents: { path: string; body: string }[]): Task[] {
  const playbooks = documents.filter(({ path }) => path.startsWith("playbooks/"));
  return [...playbooks.map((document) => playbookTask(areas, document)), ...partsOf(areas, "tasks")];
}

export async function tasksOf(ctx: Context): Promise<Task[]> {
  return tasksIn(ctx.ports.areas, await currentDocuments(ctx, "playbooks/"));
}

export async function taskOf(ctx: Context, name: string): Promise<Task | undefined> {
  const code = ctx.parts("tasks").find((task) => task.name === name);
  const document = code ? undefined : await currentDocument(ctx, playbookPath(name));
  return document ? playbookTask(ctx.ports.areas, document) : code;
}
