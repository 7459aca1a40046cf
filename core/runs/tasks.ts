import type { Desk } from "../desk/desk.ts";
import { type Area, partsOf } from "../desk/parts.ts";
import { currentDocument, currentDocuments } from "../governance/documents/documents.ts";
import { playbookPath, storedPlaybook } from "./playbooks/playbook.ts";
import { playbookTask } from "./playbooks/playbook-task.ts";
import type { Task } from "./task.ts";

/** The code tasks, and one task for each playbook among these documents. */
export function tasksIn(areas: Area[], documents: { path: string; body: string }[]): Task[] {
  const playbooks = documents.filter(({ path }) => path.startsWith("playbooks/"));
  return [...playbooks.map((document) => playbookTask(areas, storedPlaybook(document))), ...partsOf(areas, "tasks")];
}

export async function tasksOf(desk: Desk): Promise<Task[]> {
  return tasksIn(desk.ports.areas, await currentDocuments(desk, "playbooks/"));
}

export async function taskOf(desk: Desk, name: string): Promise<Task | undefined> {
  const code = desk.parts("tasks").find((task) => task.name === name);
  const document = code ? undefined : await currentDocument(desk, playbookPath(name));
  return document ? playbookTask(desk.ports.areas, storedPlaybook(document)) : code;
}
