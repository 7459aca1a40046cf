import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Ports } from "../../core/base/ports.ts";
import { checkAll, checkOwner } from "../../core/watch/monitor/watchdog.ts";
import { openDatabase } from "../../d1/deployment.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { openTestDesk, type TestDesk, until } from "../support/desk.ts";
import { ideaPayload } from "../support/ideas.ts";
import { MID_MORNING, withMail } from "../support/mail.ts";
import { holdSession, playbook } from "../support/sessions.ts";
import { alertsOf, watchdogOf } from "./support.ts";

let desk: TestDesk;

beforeAll(async () => {
  desk = await openTestDesk({
    at: MID_MORNING,
    sandboxed: true,
    publisher: false,
    documents: { "playbooks/job.md": playbook() },
  });
  for (const minutes of [5, 5]) await desk.advance({ minutes });
});
afterAll(() => desk.close());

const hoursAgo = (hours: number) => desk.stack.now().getTime() - hours * 3_600_000;

function insert(table: string, row: Record<string, unknown>) {
  const columns = Object.keys(row);
  const query = `insert into ${table} (owner_id, ${columns.join()}) values ('main'${", ?".repeat(columns.length)})`;
  return desk.sql(query, ...Object.values(row));
}

test("while all is well, the alarm makes one query, and five for each owner in that owner's own invocation", async () => {
  const d1 = desk.stack.runtime.db;
  let queries = 0;
  const counting: any = {
    prepare: (query: string) => (queries++, d1.prepare(query)),
    batch: (all: any) => d1.batch(all),
  };
  const ports = {
    db: openDatabase(counting),
    config: {},
    areas: [],
    now: () => desk.stack.now(),
    wake: async () => {},
  } as any as Ports;
  const owners: string[] = [];

  await checkAll(ports, async (owner) => owners.push(owner) < 0);
  expect([owners, queries]).toEqual([["main"], 1]);
  await checkOwner(ports, "main");
  expect(queries).toBe(1 + 5);
});

describe("the reaper", () => {
  test("ends a lease that has expired where neither guard nor tick looks at it", async () => {
    const { id, show } = await holdSession(desk, "job");
    // Under another task's name, the run is out of its guard's sight.
    await desk.sql("update runs set task = 'unguarded', deadline = ?, due_at = null where id = ?", hoursAgo(0.01), id);
    expect(await desk.run("session-reaper")).toMatchObject({ state: "done", summary: "Leases ended: 1." });
    expect(await show()).toMatchObject({ state: "failed", code: "DEADLINE" });
    await until(() => desk.stack.boxes.running().length === 0);
    await desk.sql("delete from troubles");
  });

  test("destroys at its next slot the sandbox of a run that has ended, and no other", async () => {
    const { id } = await holdSession(desk, "job");
    const { run } = await desk.call("task_run", { task: "session-reaper" });
    await until(async () => (await desk.call("run_show", { id: run })).state === "idle");
    await desk.sql("update runs set state = 'stopped', lease = null, due_at = null where id = ?", id);
    await desk.advance();
    expect(desk.stack.boxes.running()).toHaveLength(1);

    await desk.advance({ minutes: 15 });
    await until(() => desk.stack.boxes.running().length === 0);
    desk.outside.model.answerWith(rehearse);
  });
});

describe("the worklist", () => {
  const itemOf = async (kind: string) => (await desk.list("worklist_list")).find((item) => item.kind === kind);
  const act = ({ action }: any) => desk.person(action.operation, action.input);
  const decide = ({ id }: any) => desk.decide(id, "approve");
  const age = (kind: string, hours: number) =>
    desk.sql("update troubles set since = ? where kind = ?", hoursAgo(hours), kind);

  beforeAll(async () => {
    await desk.call("switch_off", { name: "inbound-handler" });
    await desk.call("switch_off", { name: "feature-pipeline" });
    await withMail(desk).writeIn("ada@example.org", "No thanks.");
    await desk.sql("update inbound_mails set received_at = ?", hoursAgo(9));

    const lost = { id: "mail:lost", kind: "mail", payload: "{}", state: "unknown", expires_at: 0 };
    await insert("outbox", { ...lost, created_at: hoursAgo(7), report_at: hoursAgo(7) });
    await insert("outbox", {
      ...lost,
      id: "mail:refused",
      state: "failed",
      created_at: hoursAgo(7),
      report_at: hoursAgo(7),
    });
    const wishes = JSON.stringify({ questions: 5, form: "formal", language: "en", questionsOn: null, publishOn: null });
    const { id: contact_id } = await withMail(desk).addContact("ida@example.org");
    const interview = { id: "iv_1", contact_id, organisation_id: "o", stage: "writing", run_id: "lost" };
    await insert("interviews", { ...interview, wishes, moved_at: hoursAgo(3), due_at: 0 });
    const dead = await desk.stack.runtime.miniflare.getQueueProducer("OUTBOX");
    await insert("outbox", {
      ...lost,
      id: "x",
      payload: "1",
      state: "pending",
      created_at: 9e14,
      expires_at: 9e14,
      due_at: 9e14,
    });
    await desk.sql("update outbox set reason = 'Sample' where id = 'x'");
    await dead.send({ owner: "main", to: "outbox", id: "x" });
    await until(async () => (await itemOf("dead-letter")) !== undefined);
    await desk.advance();
    await Promise.all([age("unknown-outcome", 7), age("dead-letter", 5), age("stuck-interview", 3)]);

    const ask = (id: string, kind: string, subject: string, payload: object, hours: number) =>
      insert("approvals", {
        id,
        kind,
        subject,
        title: id,
        payload: JSON.stringify(payload),
        hash: id,
        urgent: 0,
        state: "open",
        created_at: hoursAgo(hours),
      });
    await ask("ap_old", "idea", "ap_old", ideaPayload({ title: "Cold showers", angle: "" }), 30);
    await ask("ap_new", "idea", "ap_new", ideaPayload({ title: "Warm baths", angle: "" }), 23);

    const page = {
      path: "/agent-activity/2027-01-01/",
      kind: "report",
      subject: "day",
      change: "one",
      revision: 1,
      takedown: 0,
    };
    await insert("pages", { ...page, content: "{}", state: "failed", failures: 5, alone: 1, not_before: hoursAgo(1) });
    const release = { number: 99, id: "r99", state: "failed", takedown: 0, site: "{}", created_at: hoursAgo(6) };
    await insert("releases", {
      ...release,
      items: JSON.stringify((await desk.sql("select seq from pages")).map(({ seq }) => seq)),
    });

    await insert("proposals", {
      id: "pr_1",
      state: "accepted",
      text: "A wrong date.",
      received_at: 0,
      moved_at: hoursAgo(2),
    });
    const dueOn = new Date(hoursAgo(24)).toISOString().slice(0, 10);
    await insert("commitments", {
      id: "cm_1",
      what: "The job is done.",
      task: "job",
      created_at: hoursAgo(48),
      due_on: dueOn,
    });
  });

  test("ranks every kind by hours waited times weight, and leaves out what is not overdue", async () => {
    const items = await desk.list("worklist_list");
    expect(items.map(({ rank, kind, ageHours }) => [rank, kind, ageHours])).toEqual([
      [1, "stuck-publication", 6],
      [2, "overdue-promise", 10],
      [3, "unanswered-mail", 9],
      [4, "old-approval", 30],
      [5, "unknown-outcome", 7],
      [6, "dead-letter", 5],
      [7, "correction", 2],
      [8, "stuck-interview", 3],
    ]);
    expect(await desk.call("worklist_list", { cursor: 2, limit: 2 })).toEqual({ items: items.slice(2, 4), next: 4 });
  });

  test.each<[string, (item: any) => Promise<unknown>]>([
    ["stuck-publication", act],
    ["correction", act],
    ["stuck-interview", act],
    ["unknown-outcome", decide],
    ["dead-letter", () => desk.sql("delete from outbox where id = 'x'").then(() => desk.run("fire-monitor"))],
    ["old-approval", ({ id }) => desk.decide(id, "reject", { note: "Not for us." })],
    ["unanswered-mail", () => desk.call("switch_on", { name: "inbound-handler" }).then(desk.drain)],
    [
      "overdue-promise",
      (item) =>
        act(item)
          .then(desk.drain)
          .then(() => desk.run("fire-monitor")),
    ],
  ])("loses its %s by what the item says", async (kind, clear) => {
    await clear(await itemOf(kind));
    expect(await itemOf(kind)).toBeUndefined();
  });

  test("counts a stuck article's age from when its stage failed", async () => {
    const article = { id: "t_stuck", desk: "studies", stage: "write", progress: "{}", title: "Towels", image_id: "i" };
    await insert("assignments", { ...article, run_id: "lost", due_at: 0, created_at: hoursAgo(200) });
    await desk.advance();
    expect(await itemOf("stuck-article")).toMatchObject({ ageHours: 0, title: expect.stringContaining("Towels") });
  });

  test("has a page that has waited for the publisher for an hour", async () => {
    await desk.sql("update pages set not_before = ?", hoursAgo(2));
    expect(await itemOf("stuck-publication")).toMatchObject({ ageHours: 2, cure: "Turn the publisher's switch on." });
  });
});

test("with the cron dead, one alarm alerts each of 100 owners", async () => {
  const numbers = "with recursive n(i) as (select 2 union all select i + 1 from n where i < 100)";
  await desk.sql(`${numbers} insert into owners (owner_id, pages_project, created_at, scheduled_until)
    select 'owner-' || i, 'project-' || i, 0, 0 from n`);
  await desk.sql(`insert into documents (owner_id, path, version, body, current, author, note, created_at)
    select owners.owner_id, path, 1, body, 1, author, note, 0 from owners, documents
    where owners.owner_id != 'main' and path = 'settings.yaml' and current`);
  await desk.moveClock({ minutes: 6 });
  await (await watchdogOf(desk)).deliver();
  await desk.drain();
  expect(alertsOf(desk).filter((alert) => alert.includes("Cron Trigger has stopped"))).toHaveLength(100);
});
