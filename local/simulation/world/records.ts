import type { View } from "../../../core/governance/approvals/view.ts";
import type { ShownRun } from "../ledger.ts";
import { RESTORE } from "./operator.ts";
import { allOf, operate, persisting, type World } from "./world.ts";

const INBOX_STATES = ["open", "parked", "approved", "rejected", "void"];
/** The operator approves these when setting up and when restoring, and not on a visit to the inbox. */
const DECIDED_ELSEWHERE = ["start", RESTORE];
const PAGE = 200;

type Listed = Omit<ShownRun, "at"> & { id: string; at: string };

/** Reads back to the last run that the ledger has as ended. One that had to wait may lie further back. */
async function readRuns({ cockpit, ledger }: World): Promise<void> {
  const open = new Set(
    [...ledger.runs].flatMap(([id, { state }]) => (["queued", "running"].includes(state) ? id : [])),
  );
  for (let cursor: number | null | undefined, isNew = true; cursor !== null && (isNew || open.size > 0); ) {
    const input = { cursor, limit: PAGE };
    const page = await persisting(() => cockpit.call<{ items: Listed[]; next: number | null }>("run_list", input));
    isNew = page.items.some(({ id }) => !ledger.runs.has(id));
    for (const { id, task, trigger, state, code, at } of page.items) {
      open.delete(id);
      ledger.runs.set(id, { task, trigger, state, code, at: Date.parse(at) });
    }
    cursor = page.next;
  }
}

async function readIncidents(world: World): Promise<void> {
  type Entry = { id: string; title: string; createdAt: string };
  for (const state of INBOX_STATES)
    for (const { id, title, createdAt } of await allOf<Entry>(world, "approval_list", { state, kind: "escalation" }))
      world.ledger.incidents.set(id, { title, at: Date.parse(createdAt) });
}

type Decided = { kind: string; title: string; task: string | null; decidedAt: string; decidedBy: string; view: View };

async function readUnseen(world: World): Promise<void> {
  const { shown, unseen } = world.ledger;
  const seen = new Set(shown.flatMap(({ id, decision }) => (decision === "approve" && id) || []));
  for (const listed of await allOf<{ id: string; kind: string }>(world, "approval_list", { state: "approved" })) {
    const { id } = listed;
    if (seen.has(id) || unseen.has(id) || DECIDED_ELSEWHERE.includes(listed.kind)) continue;
    const decided = await operate<Decided>(world, "approval_show", { id });
    if (!decided) continue;
    const { kind, title, task, decidedAt, decidedBy: by, view } = decided;
    unseen.set(id, { kind, title, task, by, at: Date.parse(decidedAt), text: JSON.stringify(view.blocks) });
  }
}

/** Copies the cockpit's lists into the ledger: at the end of each day, and before a restore replaces them. */
export async function readRecords(world: World): Promise<void> {
  const { ledger, now } = world;
  await readRuns(world);
  await readIncidents(world);
  await readUnseen(world);
  for (const { id, title } of await allOf<{ id: string; title: string }>(world, "article_list"))
    if (!ledger.articles.has(id)) ledger.articles.set(id, { title, at: now() });
  const contacts = await allOf<{ email: string }>(world, "contact_list");
  ledger.contactLists.push({ at: now(), addresses: contacts.map(({ email }) => email) });
}
