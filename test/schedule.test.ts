import { getTableName } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { expect, test } from "vitest";
import { partsOf } from "../core/base/parts.ts";
import { areas } from "../workers/areas.ts";
import { importing, paper } from "./corpus/papers.ts";
import { startDesk, until } from "./support/desk.ts";
import { playbook } from "./support/sessions.ts";

const daily = { "playbooks/daily.md": playbook({ schedule: "0 8 * * *" }) };

test("the same tick delivered 50 times at once makes one run", async () => {
  const desk = await startDesk({ documents: daily });
  await desk.moveClock({ minutes: 10 });
  await Promise.all(Array.from({ length: 50 }, () => desk.stack.tick()));
  await desk.drain();

  expect(await desk.list("run_list", { task: "daily" })).toMatchObject([{ state: "done", attempt: 1 }]);
  expect(desk.stack.boxes.started()).toBe(1);
  expect(desk.outside.model.calls).toHaveLength(1);
});

test("after an outage every slot is on record, and each task catches up once", async () => {
  const desk = await startDesk({ documents: daily });
  await desk.advance({ hours: 3 });
  const states = async (task: string) => (await desk.list("run_list", { task, limit: 200 })).map(({ state }) => state);
  expect(await states("daily")).toEqual(["done"]);
  expect(await states("publisher")).toEqual(["idle", ...Array(11).fill("missed")]);

  await desk.advance({ days: 9 });
  expect(await states("daily")).toEqual(["done", ...Array(8).fill("missed"), "done"]);
  const [{ slots }] = await desk.sql("select count(*) as slots from runs where task = 'publisher'");
  expect(slots).toBe(12 + 9 * 96);
});

test("a slot that is overtaken between its attempts has failed, and says why", async () => {
  const desk = await startDesk({ documents: { "playbooks/job.md": playbook({ schedule: "0,2 8 * * *" }) } });
  desk.outside.model.faults.add({ fault: "overloaded", times: 8 });
  await desk.advance({ minutes: 10 });
  await desk.advance({ minutes: 2 });
  expect(await desk.list("run_list", { task: "job" })).toMatchObject([
    { state: "done" },
    { state: "failed", code: "MODEL_UNAVAILABLE", attempt: 2 },
  ]);
});

test("a task without work, or switched off, starts no sandbox and says why", async () => {
  const desk = await startDesk({ documents: daily });
  await desk.call("switch_off", { name: "daily", reason: "On holiday" });
  await desk.advance({ minutes: 10 });

  expect(await desk.list("run_list", { task: "content-engine" })).toMatchObject([{ state: "idle", code: "NO_WORK" }]);
  expect(await desk.list("run_list", { task: "daily" })).toMatchObject([
    { state: "skipped", summary: expect.stringContaining("On holiday") },
  ]);
  await expect(desk.call("task_run", { task: "daily" })).rejects.toMatchObject({ code: "SWITCHED_OFF" });
  expect(desk.stack.boxes.started()).toBe(0);
  expect(desk.outside.model.calls).toEqual([]);
});

test("a spent month skips the slots that need the model, with one alert", async () => {
  const documents = { "playbooks/job.md": playbook({ schedule: "0,2 8 * * *" }) };
  const desk = await startDesk({ documents, settings: { money: { month: 0.01 } } });
  await desk.advance({ minutes: 10 });
  await desk.advance({ minutes: 2 });

  const skipped = { state: "skipped", code: "MONTH_CAP" };
  expect(await desk.list("run_list", { task: "job" })).toMatchObject([skipped, skipped]);
  expect(desk.outside.ntfy.messages).toMatchObject([{ message: expect.stringContaining("Raise money.month") }]);
  expect(desk.stack.boxes.started()).toBe(0);
});

test("a slot that shows no sign of work ends in the tick, and a changed setting is such a sign", async () => {
  const desk = await startDesk();
  await desk.advance({ minutes: 10 });
  await desk.stack.control({ queuesDown: true });
  const nextSlotOf = async (task: string) => {
    await desk.moveClock({ minutes: 30 });
    await desk.stack.tick();
    return (await desk.list("run_list", { task }))[0];
  };
  for (const task of ["publisher", "proposals-processor"])
    expect(await nextSlotOf(task)).toMatchObject({ state: "idle", code: "NO_WORK", attempt: 0 });

  await desk.edit("settings.yaml", (body) => `${body}\n# A comment\n`);
  expect(await nextSlotOf("publisher")).toMatchObject({ state: "queued" });
});

test("a run whose queue message is lost is woken again by the tick", async () => {
  const desk = await startDesk({ documents: daily });
  await desk.stack.control({ queuesDown: true });
  await desk.moveClock({ minutes: 10 });
  await desk.stack.tick();
  expect(await desk.list("run_list", { task: "daily" })).toMatchObject([{ state: "queued" }]);

  await desk.stack.control({ queuesDown: false });
  await desk.advance({ minutes: 1 });
  expect(await desk.list("run_list", { task: "daily" })).toMatchObject([{ state: "done" }]);
});

test("work over the rate limit waits, and runs when the hour has room", async () => {
  const desk = await startDesk({ documents: { "playbooks/rare.md": playbook({ limits: { runsPerHour: 1 } }) } });
  await desk.run("rare");
  const second = await desk.run("rare");
  expect(second).toMatchObject({ state: "queued", code: "RATE_LIMITED" });

  await desk.advance({ minutes: 58 });
  expect(await desk.call("run_show", { id: second.id })).toMatchObject({ state: "queued" });
  await desk.advance({ minutes: 3 });
  expect(await desk.call("run_show", { id: second.id })).toMatchObject({ state: "done" });
});

test("a changed schedule holds from then on, and status complains when the ticks stop", async () => {
  const desk = await startDesk({ documents: daily });
  await desk.advance({ minutes: 5 });
  await desk.edit("playbooks/daily.md", (body) => body.replace("0 8 * * *", "52,58 7 * * *"));
  await desk.advance({ minutes: 8 });
  expect(await desk.list("run_list", { task: "daily" })).toMatchObject([{ at: "2027-02-02T06:58:00.000Z" }]);

  expect((await desk.call("status_show")).warnings).toEqual([]);
  await desk.moveClock({ minutes: 6 });
  expect((await desk.call("status_show")).warnings).toEqual([expect.stringContaining("no tick")]);
});

test("a message that fails on every delivery ends as an incident", async () => {
  const desk = await startDesk();
  await desk.sql(
    `insert into outbox (owner_id, id, kind, payload, state, created_at, expires_at, due_at)
      values ('main', 'x', 'ntfy', '1', 'pending', 0, 9e15, 9e14)`,
  );
  await (await desk.stack.runtime.miniflare.getQueueProducer("OUTBOX")).send({ owner: "main", to: "outbox", id: "x" });

  const incident = await until(async () => (await desk.list("approval_list"))[0]);
  expect(incident).toMatchObject({ kind: "escalation", title: "A queue message for the outbox kept failing" });
});

test("a tick finds what is due through indexes that hold no finished row", async () => {
  const desk = await startDesk();
  const partial = await desk.sql("select name from sqlite_master where type = 'index' and sql like '%is not null'");
  for (const { due } of partsOf(areas, "sweeps")) {
    const table = getTableName(due.table);
    if (table === "owners") continue;
    const [{ detail }] = await desk.sql(
      `explain query plan select distinct owner_id from ${table} where ${toSnakeCase(due.name)} <= ?`,
      1,
    );
    expect(
      partial.map(({ name }) => name),
      detail,
    ).toContain(/INDEX (\w+)/.exec(detail)?.[1]);
  }
});

test("the planner proposes a topic on Monday at six, and not before", async () => {
  const desk = await startDesk({ at: new Date("2027-02-08T04:50:00Z"), publisher: false });
  await importing(desk, "kites.pdf", paper("Sample kites", null, ["The sample kites flew highest above the dunes."]));
  await desk.advance({ minutes: 5 });
  expect(await desk.list("run_list", { task: "planner" })).toEqual([]);

  await desk.advance({ minutes: 6 });
  expect(await desk.list("run_list", { task: "planner" })).toMatchObject([
    { trigger: "schedule", at: "2027-02-08T05:00:00.000Z", state: "done" },
  ]);
  expect(await desk.list("approval_list", { kind: "topic" })).toHaveLength(1);
});

test("one tick serves more owners than one invocation could", async () => {
  const desk = await startDesk({ publisher: false });
  await desk.stack.control({ queuesDown: true, alarmDown: true });
  await desk.sql(
    `with recursive n(i) as (select 1 union all select i + 1 from n where i < 150)
    insert into owners (owner_id, pages_project, created_at, scheduled_until, due_at)
    select 'owner-' || i, 'project-' || i, ?1, ?1, ?1 from n`,
    desk.stack.now().getTime(),
  );
  await desk.moveClock({ minutes: 10 });
  await desk.stack.tick();
  expect(await desk.sql("select 1 from runs where task = 'fire-monitor'")).toHaveLength(151);
  expect(desk.logged).toEqual([]);
});
