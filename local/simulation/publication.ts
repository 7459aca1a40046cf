import { playbookPath, readPlaybook } from "../../core/runs/playbooks/playbook.ts";
import { Editor } from "./world/editor.ts";
import { Firms } from "./world/firms.ts";
import { Literature } from "./world/literature.ts";
import { Operator } from "./world/operator.ts";
import { People } from "./world/people.ts";
import { Readers } from "./world/readers.ts";
import { Restorer } from "./world/restorer.ts";
import { Sources } from "./world/sources.ts";
import { allOf, type Day, operate, type World } from "./world/world.ts";

/** One owner, and everybody who deals with them. */
export interface Publication {
  world: World;
  people: People;
  operator: Operator;
  actors: { plan(day: Day): void }[];
}

/** Notes the schedules and the caps of single runs, as the cockpit shows them. */
async function noteTasks(world: World): Promise<void> {
  const { ledger, now } = world;
  const documents = await allOf<{ path: string; body: string }>(world, "document_list", { bodies: true });
  for (const { name, schedule } of await allOf<{ name: string; schedule: string | null }>(world, "task_list")) {
    if (schedule) ledger.schedules.push({ task: name, schedule, since: now() });
    const playbook = readPlaybook(documents.find(({ path }) => path === playbookPath(name))?.body ?? "").value;
    if (playbook) ledger.runCaps.set(name, playbook.limits.cost);
  }
}

export async function openPublication(world: World, idle: boolean): Promise<Publication> {
  const [sources, people, operator] = [new Sources(world), new People(world), new Operator(world)];
  await noteTasks(world);
  await sources.subscribe();
  if (!idle && !world.owner.isNeighbour) await operate(world, "mail_test");
  const changing = world.owner.isNeighbour
    ? []
    : [new Editor(world), new Literature(world), new Firms(world), new Readers(world), new Restorer(world)];
  return { world, people, operator, actors: idle ? [] : [sources, people, operator, ...changing] };
}
