import { afterAll, beforeEach, expect, test } from "vitest";
import { calling, callsOf, finishing } from "../../local/rehearsal/conversation.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { openTestDesk, type TestDesk, until } from "../support/desk.ts";
import { MID_MORNING, withMail } from "../support/mail.ts";
import { holdSession, playbook } from "../support/sessions.ts";
import { alertsOf, incidentsOf, queueReportPage, watchdogOf } from "./support.ts";

interface Breakage {
  name: string;
  start(): Promise<unknown>;
  /** Minutes that pass before it counts as broken at all. */
  grace?: number;
  /** What takes the place of a minute's tick and drain. */
  minute?(): Promise<unknown>;
  /** The one alert's cause and cure. None: it is mended. */
  alert?: [RegExp, RegExp];
  /** The jumps, in minutes, for which it stays broken after that. */
  lasts: number[];
  end?(): Promise<unknown>;
}

let desk: TestDesk;
const tick = () => desk.stack.tick();
const runJob = (task = "job") => desk.call("task_run", { task });
const mail = () => withMail(desk);

let spoiled = true;

// The cases share a desk for as long as each leaves it whole.
beforeEach(async ({ onTestFailed }) => {
  onTestFailed(() => void (spoiled = true));
  if (!spoiled) return;
  await desk?.close();
  desk = await openTestDesk({
    at: MID_MORNING,
    sandboxed: true,
    settings: { watch: { hungAfterHours: 72 }, transparency: { enabled: false } },
    documents: { "playbooks/job.md": playbook({ tools: ["learning_add"], limits: { runsPerHour: 100, minutes: 2 } }) },
  });
  await desk.advance({ minutes: 5 });
  spoiled = false;
});
afterAll(() => desk.close());

const BREAKAGES: Breakage[] = [
  {
    name: "the cron is dead",
    start: async () => {},
    minute: async () => (await watchdogOf(desk)).deliver().then(desk.drain),
    alert: [/Cron Trigger has stopped/, /deploy again/],
    lasts: [60],
    async end() {
      expect((await desk.stack.runtime.fetch(new Request("http://127.0.0.1/health"))).status).toBe(503);
      const [{ at }] = await desk.list("run_list", { task: "publisher", state: "idle" });
      expect(desk.stack.now().getTime() - Date.parse(at)).toBeLessThan(16 * 60_000);
    },
  },
  {
    name: "the alarm is lost",
    start: async () => (await watchdogOf(desk)).lose(),
    lasts: [],
    async end() {
      const health: any = await (await desk.stack.runtime.fetch(new Request("http://127.0.0.1/health"))).json();
      expect(desk.stack.now().getTime() - Date.parse(health.lastAlarmAt)).toBeLessThan(6 * 60_000);
    },
  },
  {
    name: "the alarm is never delivered",
    start: () => desk.stack.control({ alarmDown: true }),
    alert: [/alarm has stopped/, /Durable Objects/],
    lasts: [60],
    end: () => desk.stack.control({ alarmDown: false }),
  },
  {
    name: "the queues drop everything",
    start: () => desk.stack.control({ queuesDown: true }).then(() => runJob()),
    minute: tick,
    alert: [/queues deliver nothing.*job:manual/s, /not paused/],
    lasts: [15, 15, 60],
    end: () => desk.stack.control({ queuesDown: false }),
  },
  {
    name: "the queues drop everything while the kill switch is pulled",
    start: () => desk.call("switch_off").then(() => desk.stack.control({ queuesDown: true })),
    minute: tick,
    grace: 15,
    alert: [/queues deliver nothing/, /not paused/],
    lasts: [15],
    end: () => desk.stack.control({ queuesDown: false }).then(() => desk.call("switch_on")),
  },
  {
    name: "a sandbox hangs",
    start: () => holdSession(desk, "job"),
    minute: tick,
    alert: [/job hung/, /limits.minutes/],
    lasts: [30],
    async end() {
      await until(() => desk.stack.boxes.running().length === 0);
      desk.outside.model.answerWith(rehearse);
      await desk.run("job");
      expect(await desk.sql("select id from charges where settled is null")).toEqual([]);
    },
  },
  {
    name: "the model answers 401",
    start: () => (desk.outside.model.faults.add({ fault: "unauthorized", times: Infinity }), runJob()),
    alert: [/refuses our calls.*invalid x-api-key/s, /ANTHROPIC_API_KEY/],
    lasts: [120],
    async end() {
      const calls = desk.outside.model.calls.length;
      expect(await modelIsOn()).toBe(false);
      desk.outside.model.faults.clear();
      await desk.advance({ minutes: 5 });
      expect([await modelIsOn(), desk.outside.model.calls.length]).toEqual([true, calls + 1]);
      expect((await desk.list("run_list", { task: "job" }))[0]).toMatchObject({ state: "done", attempt: 2 });
    },
  },
  {
    name: "the model answers 401, and a person switches it off meanwhile",
    start: () => (desk.outside.model.faults.add({ fault: "unauthorized", times: Infinity }), runJob()),
    alert: [/refuses our calls/, /ANTHROPIC_API_KEY/],
    lasts: [],
    async end() {
      await desk.person("switch_off", { name: "model" });
      desk.outside.model.faults.clear();
      await desk.advance({ minutes: 5 });
      expect([await modelIsOn(), await incidentsOf(desk)]).toEqual([false, []]);
      await desk.call("switch_on", { name: "model" }).then(desk.drain);
    },
  },
  {
    name: "a run fails for a reason of its own",
    async start() {
      desk.outside.model.answerWith(() => ({ content: [{ type: "text", text: "All done, I think." }] }));
      expect(await desk.run("job")).toMatchObject({ state: "failed", code: "NO_OUTCOME" });
    },
    alert: [/job ended without saying how it went/, /nightdesk run show job:manual/],
    lasts: [60],
    async end() {
      await desk.run("job");
      await desk.advance({ minutes: 15 });
      desk.outside.model.answerWith(rehearse);
      await desk.run("job");
    },
  },
  {
    name: "the answers about one mail are malformed, and then sound",
    async start() {
      desk.outside.model.answerWith(() => ({ content: [{ type: "text", text: "{}" }] }));
      await mail().writeIn("gil@example.org", "No thanks.");
      expect(await desk.list("run_list", { state: "queued" })).toMatchObject([{ code: "BAD_ANSWER" }]);
      desk.outside.model.answerWith(rehearse);
    },
    lasts: [],
  },
  {
    name: "the answers about one mail stay malformed",
    async start() {
      desk.outside.model.answerWith(() => ({ content: [{ type: "text", text: "{}" }] }));
      await mail().writeIn("hal@example.org", "No thanks.");
    },
    alert: [/inbound-handler gets answers from the model that it cannot use/, /playbook/],
    lasts: [31, 60, 15],
    end: async () => desk.outside.model.answerWith(rehearse),
  },
  {
    name: "the model answers 529 for hours",
    async start() {
      desk.outside.model.faults.add({ fault: "overloaded", times: Infinity });
      for (const name of ["ada", "bea", "cem"]) await mail().writeIn(`${name}@example.org`, "No thanks.");
    },
    alert: [/overloaded or down/, /tried again by itself/],
    lasts: [31, 60, 6, 31, 60],
    async end() {
      expect(await desk.list("worklist_list")).toMatchObject(Array(3).fill({ kind: "unanswered-mail" }));
      desk.outside.model.faults.clear();
    },
  },
  {
    name: "the mail provider is down",
    async start() {
      desk.outside.mail.cloudflare.faults.add({ fault: "E_RATE_LIMIT_EXCEEDED", times: Infinity });
      await morning();
      for (const name of ["dan", "eva"])
        await mail().writeIn(`${name}@example.org`, "Is the publication written by an AI agent?");
    },
    alert: [/mail provider keeps failing/, /status page/],
    lasts: [10, 20],
    async end() {
      desk.outside.mail.cloudflare.faults.clear();
      await desk.advance({ hours: 1 });
      expect(mail().mailbox.to("eva@example.org")).toHaveLength(1);
      await acknowledge("mail");
    },
  },
  {
    name: "the build is broken",
    async start() {
      for (const day of ["2027-01-01", "2027-01-02"]) await queueReportPage(desk, day, { kind: "unheard-of" });
    },
    alert: [/Releases fail.*agent-activity/s, /release retry/],
    lasts: [15, 15, 60],
    async end() {
      expect((await incidentsOf(desk)).filter((title) => title.startsWith("Gave up"))).toHaveLength(2);
      await desk.call("switch_off", { name: "publisher" });
      await desk.call("release_retry");
      await desk.sql("update pages set state = 'retired' where kind = 'unheard-of'");
      await desk.call("switch_on", { name: "publisher" });
    },
  },
  {
    name: "a deploy succeeds, and the old site is served",
    async start() {
      desk.outside.pages.faults.add({ fault: "stale-site", times: 2 });
      await queueReportPage(desk, "2027-01-03");
      await desk.drain();
      await desk.moveClock({ minutes: 11 });
      await tick().then(desk.drain);
    },
    grace: -11,
    minute: tick,
    alert: [/Releases fail.*does not serve it/s, /release's log/],
    lasts: [],
    end: () => desk.moveClock({ minutes: 11 }).then(tick).then(desk.drain),
  },
  {
    name: "the site is gone, long after its release",
    async start() {
      if ((await desk.list("release_list"))[0]?.state !== "live")
        await queueReportPage(desk, "2027-01-04").then(desk.drain);
      await desk.sql("update releases set id = id || 'x' where state = 'live'");
      await desk.run("canary");
    },
    alert: [/does not serve what was published/, /DNS/],
    lasts: [],
    end: () => desk.sql("update releases set id = rtrim(id, 'x')"),
  },
  {
    name: "an item poisons its consumer",
    async start() {
      const now = desk.stack.now().getTime();
      await desk.sql(
        `insert into outbox (owner_id, id, kind, payload, state, created_at, expires_at, due_at)
          values ('main', 'x', 'mail', '1', 'pending', ?, ?, 9e14)`,
        now,
        now + 3_600_000,
      );
      const queue = await desk.stack.runtime.miniflare.getQueueProducer("OUTBOX");
      await queue.send({ owner: "main", to: "outbox", id: "x" });
      await until(async () => (await incidentsOf(desk)).length > 0);
    },
    minute: tick,
    alert: [/queue message for the outbox kept failing/, /wrangler tail/],
    lasts: [5, 5],
    async end() {
      expect(await desk.list("worklist_list")).toMatchObject([{ kind: "dead-letter" }]);
      await desk.sql("delete from outbox where id = 'x'");
    },
  },
  {
    name: "a promise is overdue",
    async start() {
      const reply = "Thank you. We will send you the list tomorrow.";
      const text = JSON.stringify({ class: "question", sure: true, language: "en", needsPerson: false, reply });
      desk.outside.model.answerWith(() => ({ content: [{ type: "text", text }] }));
      await morning();
      await mail().writeIn("fay@example.org", "Could I have the list?");
      await desk.advance({ hours: 24 });
      expect(await desk.list("commitment_list")).toMatchObject([
        { recipient: "fay@example.org", what: "We will send you the list tomorrow." },
      ]);
      await desk.advance({ minutes: minutesUntil(23, 0) - 2 });
      expect(await desk.list("worklist_list")).toEqual([]);
    },
    alert: [/promise made by mail was due/, /Write to them/],
    lasts: [600],
    async end() {
      expect(await desk.list("worklist_list")).toMatchObject([{ kind: "overdue-promise", ageHours: 10, rank: 1 }]);
      const [{ threadId }] = await desk.list("commitment_list");
      await desk.person("thread_write", { id: threadId, text: "Here is the list." });
      // A jump of the clock in mid-sending would make its outcome unknown.
      await desk.drain();
      await desk.advance({ minutes: 5 });
      await desk.advance({ minutes: 5 });
      expect(await desk.list("commitment_list", { state: "closed" })).toMatchObject([
        { evidence: expect.stringMatching(/^out_/) },
      ]);
    },
  },
  {
    name: "an approval is ignored",
    async start() {
      desk.outside.model.answerWith((request) =>
        callsOf(request, "learning_add").length > 0
          ? finishing("done", "Done.")
          : calling(["learning_add", { text: "A lesson that nobody reads." }]),
      );
      await desk.run("job");
      await desk.advance({ hours: 71 });
      expect(await desk.list("worklist_list")).toMatchObject([{ kind: "old-approval", ageHours: 71 }]);
      await desk.advance({ hours: 7 });
    },
    alert: [/hung for over 72 hours.*A lesson from job/s, /Approve or reject/],
    lasts: [360, 360],
    end: () => acknowledge("lesson"),
  },
];

async function modelIsOn() {
  return (await desk.list("switch_list")).find(({ name }) => name === "model").enabled;
}

function minutesUntil(utcHour: number, minute: number) {
  const now = desk.stack.now();
  return ((utcHour - now.getUTCHours()) * 60 + minute - now.getUTCMinutes() + 1440) % 1440;
}

/** On to 10:00 in Zurich, when replies may go. */
const morning = () => desk.advance({ minutes: minutesUntil(9, 0) });

async function acknowledge(kind: string) {
  for (const { id } of await desk.list("approval_list", { kind })) await desk.decide(id, "approve");
}

test.each(BREAKAGES.map((one) => [one.name, one] as const))(
  "%s",
  async (_, { start, grace = 0, minute = () => tick().then(desk.drain), alert, lasts, end }) => {
    const earlier = alertsOf(desk).length;
    const alerts = () => alertsOf(desk).slice(earlier);
    const pass = (minutes: number) => desk.moveClock({ minutes }).then(minute);
    await start();
    for (let left = 15 + grace; left > 0 && alerts().length === 0; left--) await pass(1);
    const expected = alert
      ? [expect.stringMatching(new RegExp(`${alert[0].source}.*What to do: .*${alert[1].source}`, "s"))]
      : [];
    await until(
      async () => (await desk.sql("select 1 from outbox where kind = 'ntfy' and state != 'done'")).length === 0,
    );
    expect(alerts()).toEqual(expected);

    for (const minutes of lasts) await pass(minutes);
    await end?.();
    for (const minutes of [31, 31, 5]) await desk.advance({ minutes });
    expect(alerts()).toEqual(expected);
    expect(await incidentsOf(desk)).toEqual([]);
    expect(await desk.list("worklist_list")).toEqual([]);
  },
);

test("an acknowledged fault does not alert again while it lasts", async () => {
  const earlier = alertsOf(desk).length;
  await desk.stack.control({ alarmDown: true });
  for (let n = 0; n < 4; n++) {
    await desk.advance({ minutes: 8 });
    await acknowledge("escalation");
  }
  expect(alertsOf(desk)).toHaveLength(earlier + 1);
});
