import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT, startDesk, until } from "./support/desk.ts";
import { holdSession, playbook } from "./support/sessions.ts";

const documents = { "playbooks/job.md": playbook({ tools: ["learning_add"], limits: { runsPerHour: 100 } }) };
const lesson = { input: { text: "Written far too late." } };

test("pulling the kill switch destroys the sandbox and refuses what it still sends", async () => {
  const desk = await startDesk({ documents, sandboxed: true });
  const session = await holdSession(desk, "job");
  await desk.call("switch_off", { reason: "Stop everything" });

  expect(await session.send("/tools/learning_add", lesson)).toMatchObject({ status: 403 });
  await until(() => desk.stack.boxes.running().length === 0);
  expect(await session.show()).toMatchObject({ state: "queued", code: "SWITCHED_OFF" });
  expect(await desk.list("learning_list", { state: "proposed" })).toEqual([]);
});

test("the manual's one line of wrangler pulls the kill switch", async () => {
  const desk = await startDesk({ documents, sandboxed: true });
  const manual = await readFile(join(ROOT, "docs/operations.md"), "utf8");
  const line = /^npx (wrangler d1 execute .*)$/m.exec(manual)?.[1] ?? "";
  const session = await holdSession(desk, "job");
  await promisify(execFile)(
    "sh",
    ["-c", `node_modules/.bin/${line.replace("--remote", `--local --persist-to ${desk.dir}/cloudflare`)}`],
    { cwd: ROOT },
  );

  await until(() => desk.stack.boxes.running().length === 0);
  expect(await session.show()).toMatchObject({ state: "queued", code: "SWITCHED_OFF" });
  expect(await desk.call("status_show")).toMatchObject({ killSwitchPulled: true });
});

test("one run can be stopped, and the next one is not affected", async () => {
  const desk = await startDesk({ documents, sandboxed: true });
  const session = await holdSession(desk, "job");
  await desk.call("run_stop", { id: session.id });
  await until(() => desk.stack.boxes.running().length === 0);
  expect(await session.show()).toMatchObject({ state: "stopped", code: "STOPPED" });

  session.release();
  expect(await desk.run("job")).toMatchObject({ state: "done" });
});

test("past its deadline a run can neither call nor write, and its sandbox goes", async () => {
  const desk = await startDesk({ documents, sandboxed: true });
  const session = await holdSession(desk, "job");
  await desk.moveClock({ minutes: 10 });

  expect(await session.send("/tools/learning_add", lesson)).toMatchObject({ status: 403 });
  expect(await session.send("/model/v1/messages", { messages: [{ role: "user", content: "Hello" }] })).toMatchObject({
    status: 403,
  });
  await until(() => desk.stack.boxes.running().length === 0);
  expect(await session.show()).toMatchObject({ state: "failed", code: "DEADLINE" });
  expect(desk.outside.model.calls).toHaveLength(1);
});

test("the tick ends a run past its deadline without queue or alarm", async () => {
  const desk = await startDesk({ documents, sandboxed: true });
  await desk.stack.control({ queuesDown: true });
  const { run } = await desk.call("task_run", { task: "job" });
  await desk.sql(
    "update runs set state = 'running', lease = 'stale', attempt = 1, deadline = due_at where id = ?",
    run,
  );
  await desk.moveClock({ minutes: 2 });
  await desk.stack.tick();
  expect(await desk.call("run_show", { id: run })).toMatchObject({ state: "failed", code: "DEADLINE" });
});

test("a session survives the eviction of its guard, without a second sandbox", async () => {
  const desk = await startDesk({ documents, sandboxed: true });
  const session = await holdSession(desk, "job");
  const guard = await desk.stack.runtime.miniflare.getDurableObjectNamespace("TASK_GUARD");
  await expect((guard.getByName("main/job") as any).evict()).rejects.toThrow();
  session.release();
  await desk.advance({ minutes: 1 });

  expect(await session.show()).toMatchObject({ state: "done", attempt: 1 });
  expect(desk.stack.boxes.started()).toBe(1);
});

test("a run that a restart cut off is attempted again, in a new sandbox, and its lost call counts as spent", async () => {
  const desk = await startDesk({ documents, sandboxed: true });
  const session = await holdSession(desk, "job");
  await desk.restart();
  await desk.advance({ minutes: 1 });

  const run = await session.show();
  expect(run).toMatchObject({ state: "done", attempt: 2 });
  const [lost] = await desk.sql("select reserved, settled from charges order by seq");
  expect(lost.settled ?? lost.reserved).toBe(lost.reserved);
  expect(run.cost * 1e6).toBeGreaterThan(lost.reserved);
  expect(await session.send("/tools/learning_add", lesson)).toMatchObject({ status: 403 });
});

test("a model outage costs nothing, loses no entry, and the run goes on when it is over", async () => {
  const desk = await startDesk({ sample: true, publisher: false });
  desk.outside.model.faults.add({ fault: "overloaded", times: 8 });
  const { id, ...waiting } = await desk.run("content-engine");
  expect(waiting).toMatchObject({ state: "queued", code: "MODEL_UNAVAILABLE", cost: 0 });

  await desk.advance({ minutes: 6 });
  expect(await desk.call("run_show", { id })).toMatchObject({ state: "done" });
  expect(await desk.list("article_list")).toHaveLength(3);
});

test.each(["unauthorized", "billing", "spend-cap", "own-limit"] as const)(
  "the permanent error %s pauses the model and alerts once",
  async (fault) => {
    const desk = await startDesk({ documents: { "playbooks/job.md": playbook({ schedule: "*/5 * * * *" }) } });
    desk.outside.model.faults.add({ fault, times: 100 });
    await desk.advance({ minutes: 5 });
    await desk.advance({ minutes: 5 });

    expect(desk.outside.model.calls).toHaveLength(1);
    expect(desk.outside.ntfy.messages).toHaveLength(1);
    expect(await desk.list("run_list", { task: "job" })).toMatchObject([{ state: "skipped" }, { state: "stopped" }]);
    await desk.call("switch_on", { name: "model" });
    expect(await desk.list("approval_list")).toEqual([]);
  },
);
