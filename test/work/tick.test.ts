import { expect, test } from "vitest";
import { partsOf } from "../../core/base/parts.ts";
import { sweepName } from "../../core/work/sweep-owner.ts";
import { usageDuring } from "../../local/usage.ts";
import { areas } from "../../workers/areas.ts";
import { startDesk, type TestDesk } from "../support/desk.ts";
import { plantMails, startMailDesk } from "../support/mail.ts";
import { playbook } from "../support/sessions.ts";
import { alertsOf, incidentsOf } from "../watch/support.ts";

const health = async (desk: TestDesk) =>
  (await desk.stack.runtime.fetch(new Request("http://127.0.0.1/health"))).status;
const minutes = async (desk: TestDesk, ...jumps: number[]) => {
  for (const jump of jumps) await desk.moveClock({ minutes: jump }).then(desk.stack.tick).then(desk.drain);
};
const spoil = (desk: TestDesk, path: string, from: string, to: string) =>
  desk.sql("update documents set body = replace(body, ?, ?) where path = ? and current", from, to, path);

test("a stored playbook that cannot be read is one alert, stops no other task, and goes on once it is mended", async () => {
  const desk = await startDesk({ publisher: false, documents: { "playbooks/job.md": playbook() } });
  await spoil(desk, "playbooks/job.md", "summary:", "colour: red\nsummary:");
  const { id, ...waiting } = await desk.run("job");
  expect(waiting).toMatchObject({ state: "queued", summary: expect.stringContaining("colour") });
  for (const hours of [1, 25]) await desk.advance({ hours });

  expect(await desk.list("run_list", { task: "content-engine", state: "idle" })).toHaveLength(2);
  expect(alertsOf(desk)).toEqual([expect.stringContaining("playbooks/job.md cannot be read")]);
  expect(await health(desk)).toBe(503);
  expect(await desk.list("worklist_list")).toMatchObject([{ kind: "unreadable" }]);

  await desk.edit("playbooks/job.md", (body) => body.replace("colour: red\n", ""));
  await desk.drain();
  expect(await desk.call("run_show", { id })).toMatchObject({ state: "done" });
  await minutes(desk, 1);
  expect([await health(desk), await incidentsOf(desk)]).toEqual([200, []]);
});

test("stored settings that cannot be read are one alert, and a person can still mend them", async () => {
  const desk = await startDesk({ publisher: false });
  const { body, version } = await desk.call("document_show", { path: "settings.yaml" });
  await spoil(desk, "settings.yaml", "tokens:", "colour: red\ntokens:");
  for (const jump of [10, 1, 10]) await desk.moveClock({ minutes: jump }).then(desk.stack.tick);

  expect(alertsOf(desk)).toEqual([expect.stringContaining("settings.yaml cannot be read")]);
  expect([await health(desk), await desk.sql("select id from runs")]).toEqual([503, []]);

  await desk.person("document_save", { changes: [{ path: "settings.yaml", body, base: version }] });
  await desk.advance({ minutes: 1 });
  expect([await health(desk), await incidentsOf(desk)]).toEqual([200, []]);
});

test("an error in each sweep in turn is one alert and a failing /health, and other work goes on", async () => {
  const desk = await startDesk({ publisher: false });
  const names = partsOf(areas, "sweeps").map(sweepName);
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) {
    const earlier = alertsOf(desk).length;
    await desk.stack.control({ failingSweep: name });
    // This row is the business of the first sweep or of the last, whichever is not the one that fails.
    const [column, row] = name === "outbox.report_at" ? ["due_at", "'pending'"] : ["report_at", "'failed'"];
    const columns = `owner_id, id, kind, payload, state, attempts, created_at, expires_at, ${column}`;
    await desk.sql(`insert into outbox (${columns}) values ('main', ?, 'ntfy', '{}', ${row}, 1, 0, 0, 0)`, name);
    await minutes(desk, 1, 2, 1);

    expect([name, await health(desk), alertsOf(desk).length - earlier]).toEqual([name, 503, 1]);
    expect(alertsOf(desk).at(-1)).toContain("held up by an error");
    expect(await desk.sql(`select id from outbox where id = ? and ${column} is not null`, name)).toEqual([]);

    await desk.stack.control({ failingSweep: undefined });
    await minutes(desk, 16);
    expect([name, await health(desk)]).toEqual([name, 200]);
  }
});

test("an error that does not come again tells nobody", async () => {
  const desk = await startDesk({ publisher: false });
  await desk.stack.control({ failingSweep: "outbox.due_at" });
  await minutes(desk, 1);
  await desk.stack.control({ failingSweep: undefined });
  await minutes(desk, 3);
  expect([await health(desk), await desk.sql("select kind from troubles")]).toEqual([200, [{ kind: "tick" }]]);
  await minutes(desk, 15);
  expect([alertsOf(desk), await desk.sql("select kind from troubles")]).toEqual([[], []]);
});

test("a row that throws holds up no other, and 100 retries all go out within the queries of an invocation", async () => {
  const desk = await startMailDesk({ settings: { mail: { perDay: 500 } } });
  const names = Array.from({ length: 101 }, (_, n) => `reader${n}`);
  await plantMails(desk, names);
  await desk.sql("update outbox set attempts = 1, reason = 'Busy.'");
  await desk.sql("update outbox set payload = '1', due_at = 0 where id = 'mail:reader0'");
  await desk.moveClock({ minutes: 1 });
  const usage = await usageDuring(desk.stack.runtime.fetch, desk.stack.tick);

  expect(new Set(desk.mailbox.all.map(({ to }) => to)).size).toBe(100);
  expect(await desk.sql("select state, count(*) as n from outbox group by 1")).toEqual([
    { state: "done", n: 100 },
    { state: "pending", n: 1 },
  ]);
  expect(Math.max(...usage.map(({ statements }) => statements))).toBeLessThanOrEqual(500);

  await minutes(desk, 1, 1, 1);
  expect([await health(desk), alertsOf(desk)]).toEqual([503, [expect.stringContaining("outbox.due_at")]]);
  await desk.sql(`update outbox set payload = '{"id":"reader0","purpose":"manual"}' where id = 'mail:reader0'`);
  await minutes(desk, 1);
  expect([await health(desk), await incidentsOf(desk), desk.mailbox.all.length]).toEqual([200, [], 101]);
});
