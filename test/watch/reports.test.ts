import { afterAll, beforeAll, expect, test } from "vitest";
import { textOf } from "../../local/rehearsal/conversation.ts";
import { jobOf } from "../../local/rehearsal/jobs.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { PLAUSIBLE_KEY, WEB_ANALYTICS_TOKEN } from "../../local/services/watch.ts";
import { newServiceAccount } from "../../local/stand-ins/search-console.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { OPERATOR, withMail } from "../support/mail.ts";
import { alertsOf, incidentsOf } from "./support.ts";

const SITE = "news.example.org";
let desk: TestDesk;

const mailed = () =>
  desk.outside.mail.mailbox.to(OPERATOR).filter(({ subject }) => /Daily report|Weekly summary/.test(subject));
const lastPage = async () =>
  (await desk.sql("select content from pages where kind = 'report' order by seq desc"))[0].content;

/** Answers these jobs so, and all else as the rehearsal does. Gives the questions that were asked. */
function answering(answers: Record<string, object>) {
  const asked: Record<string, string[]> = {};
  desk.outside.model.answerWith((request) => {
    const job = jobOf(request)?.job ?? "";
    (asked[job] ??= []).push(textOf(request.messages[0]?.content));
    return answers[job] ? { content: [{ type: "text", text: JSON.stringify(answers[job]) }] } : rehearse(request);
  });
  return asked;
}

async function report(task = "daily-report") {
  await desk.advance({ minutes: 16 });
  await desk.run(task);
  return mailed().at(-1)!.text;
}

beforeAll(async () => {
  const main = {
    plausible: { site: SITE, apiKey: PLAUSIBLE_KEY },
    searchConsole: newServiceAccount(`sc-domain:${SITE}`),
  };
  const cloudflare = { accountId: "account", siteTag: "tag", apiToken: WEB_ANALYTICS_TOKEN };
  desk = await openTestDesk({
    watch: true,
    sample: true,
    settings: { mail: { operator: OPERATOR }, articles: { perDay: 1 } },
    config: {
      TRAFFIC_ACCOUNTS: JSON.stringify({
        main,
        counted: { cloudflare },
        locked: { cloudflare: { ...cloudflare, apiToken: "wrong" } },
      }),
    },
  });
  desk.outside.watch.plausible.visits.push(
    { site: SITE, day: "2027-01-30", page: "/", visitors: 4 },
    { site: SITE, day: "2027-02-01", page: "/articles/a/", referrer: "blog.example.net/post", visitors: 17 },
    { site: SITE, day: "2027-02-01", page: "/", visitors: 6 },
    { site: "other.example.org", day: "2027-02-01", page: "/", visitors: 900 },
  );
  desk.outside.watch.searchConsole.searches.push(
    { day: "2027-02-01", query: "cold showers", clicks: 3, impressions: 40 },
    { day: "2027-02-01", clicks: 2, impressions: 9 },
  );
});
afterAll(() => desk.close());

test("traffic is stored by day, a missing day is unknown, recent days are revised, and no other owner gets it", async () => {
  await desk.run("traffic");
  desk.outside.watch.plausible.visits.push({ site: SITE, day: "2027-01-30", page: "/", visitors: 1 });
  await desk.run("traffic");

  expect(await desk.call("traffic_show", { days: 1, until: "2027-01-31" })).toMatchObject({
    days: [{ day: "2027-01-31", visitors: null }],
    pages: [],
    earlier: "2027-01-30",
  });
  expect(await desk.call("traffic_show", { days: 3 })).toEqual({
    days: [
      { day: "2027-01-30", visitors: 5, views: 5, clicks: null, impressions: null },
      { day: "2027-01-31", visitors: null, views: null, clicks: null, impressions: null },
      { day: "2027-02-01", visitors: 23, views: 23, clicks: 5, impressions: 49 },
    ],
    pages: [
      { name: "/articles/a/", count: 17 },
      { name: "/", count: 11 },
    ],
    referrers: [{ name: "blog.example.net/post", count: 17 }],
    queries: [{ name: "cold showers", count: 3 }],
    earlier: null,
  });

  await desk.call("owner_add", { id: "other" });
  await desk.sql("update switches set enabled = 1 where owner_id = 'other'");
  const { run } = await desk.call("task_run", { task: "traffic" }, "other");
  await desk.drain();
  expect(await desk.call("run_show", { id: run }, "other")).toMatchObject({ state: "idle" });
  expect((await desk.call("traffic_show", {}, "other")).pages).toEqual([]);
  await desk.sql("delete from owners where owner_id = 'other'");
});

test("Cloudflare Web Analytics is read likewise, its days replace Plausible's, and a refusal with status 200 is a fault", async () => {
  const load = { siteTag: "tag", date: "2027-02-01", requestPath: "/", refererHost: "" };
  desk.outside.watch.webAnalytics.loads.push(
    { ...load, count: 5, visits: 5 },
    { ...load, requestPath: "/a/", refererHost: "blog.example.net", count: 7, visits: 7 },
    { ...load, requestPath: "/a/", refererHost: SITE, count: 3, visits: 0 },
    { ...load, siteTag: "other", count: 900, visits: 900 },
  );
  const runs = [];
  for (const id of ["counted", "locked"]) {
    await desk.call("owner_add", { id });
    await desk.sql("update switches set enabled = 1 where owner_id = ?", id);
    await desk.sql(
      `insert into traffic_days (owner_id, service, day, visitors, views, top, fetched_at)
        select ?, service, day, visitors, views, top, fetched_at from traffic_days where owner_id = 'main' and service = 'plausible' and day = '2027-02-01'`,
      id,
    );
    const { run } = await desk.call("task_run", { task: "traffic" }, id);
    await desk.drain();
    runs.push(await desk.call("run_show", { id: run }, id));
  }
  expect(await desk.call("traffic_show", { days: 1 }, "counted")).toMatchObject({
    days: [{ day: "2027-02-01", visitors: 12, views: 15 }],
    pages: [
      { name: "/a/", count: 10 },
      { name: "/", count: 5 },
    ],
    referrers: [{ name: "blog.example.net", count: 7 }],
  });
  expect(runs).toMatchObject([{ state: "done" }, { summary: expect.stringContaining("not authorized") }]);
  for (const table of ["owners", "runs"])
    await desk.sql(`delete from ${table} where owner_id in ('counted', 'locked')`);
});

test("a healthy week raises no alert, and reports each day and once on Sunday", async () => {
  await desk.advance({ minutes: 10 });
  await desk.advance({ hours: 1 });
  const [first] = mailed();
  expect(first?.text).toMatch(/Articles published: 1\n.*Cost: CHF \d+\.\d\d\n- Visitors: 23\n/s);
  expect(await (await desk.visit("/agent-activity/2027-02-02/")).text()).toContain("Articles published: 1");
  expect(await lastPage()).not.toMatch(/Cost|Visitors/);

  await desk.call("switch_off", { name: "content-engine" });
  for (let n = 0; n < 14; n++) await desk.advance({ hours: 12 });
  expect(mailed().filter(({ subject }) => subject.includes("Daily"))).toHaveLength(8);
  expect(mailed().filter(({ subject }) => subject.includes("Weekly"))).toMatchObject([
    { subject: expect.stringContaining("2027-02-07"), text: expect.stringContaining("Visitors: unknown") },
  ]);
  expect(mailed()[3]?.text).toContain("Figures only. Nothing ran");
  expect(alertsOf(desk)).toEqual([]);
  expect(await incidentsOf(desk)).toEqual([]);
  expect(desk.logged).toEqual([]);
  expect(desk.outside.watch.beats.length).toBeGreaterThanOrEqual(16);
  const watchers = "'fire-monitor', 'session-reaper', 'canary', 'deploy-healer', 'traffic'";
  expect(
    await desk.sql(`select id from runs where task in (${watchers}) and id in (select run_id from steps)`),
  ).toEqual([]);
});

test("the week's idea suits a site with feeds and no papers, and becomes a topic only on a person's word", async () => {
  await desk.call("switch_off", { name: "publisher" });
  await desk.call("switch_off", { name: "news-researcher" });
  const topics = () => desk.sql("select title, stage, desk from assignments where title = 'cold showers'");
  expect(await topics()).toEqual([]);
  const [{ id }] = await desk.list("approval_list", { kind: "idea" });
  await desk.decide(id, "approve");
  expect(await topics()).toEqual([{ title: "cold showers", stage: "research", desk: "news" }]);
});

test("the planner is given last month's queries and top pages", async () => {
  await desk.sql("update sources set kind = 'paper'");
  await desk.sql("update articles set cites = '[]'");
  const asked = answering({ plan: { topics: [] } });
  expect(await desk.run("planner")).toMatchObject({ state: "done" });
  expect(asked.plan?.[0]).toContain(
    `"readers":{"queries":[{"name":"cold showers","count":3}],"pages":[{"name":"/articles/a/","count":17},`,
  );
  await desk.sql("update sources set characters = 0");
});

test("the report wakes the owners of the top three items, and the public text is written without the private facts", async () => {
  await desk.call("switch_off", { name: "inbound-handler" });
  for (const name of ["ada", "bea", "cem", "dan"]) await withMail(desk).writeIn(`${name}@example.org`, "No thanks.");
  await desk.sql(
    `update runs set state = 'failed', code = 'ERROR', summary = 'About Ada Sample', ended_at = at, due_at = null
      where task = 'inbound-handler' and state = 'queued'`,
  );
  await desk.advance({ hours: 3 });
  const woken = () => desk.sql("select id from runs where id like 'inbound-handler:worklist-%'");
  const whileOff = await report();
  expect(await woken()).toEqual([]);
  expect(whileOff).not.toMatch(/was woken|\d content-engine/);
  expect(whileOff).toMatch(/Next\n.*\d planner/s);

  const asked = answering({});
  await desk.advance({ minutes: 16 });
  await desk.call("switch_on", { name: "inbound-handler" });
  await desk.run("daily-report");
  await desk.call("switch_off", { name: "inbound-handler" });
  const { text } = mailed().at(-1)!;
  expect(await woken()).toHaveLength(3);
  expect(text.match(/inbound-handler was woken for it/g)).toHaveLength(3);
  expect(asked["daily-report"]?.[0]).toContain("Ada Sample");
  expect(await lastPage()).not.toMatch(/Ada Sample|has not been read|cost/i);
});

test("a number that is not among the figures is refused, and the figures still go out", async () => {
  const asked = answering({ "daily-report": { text: "We had 4711 visitors.", commitments: [] } });
  const text = await report();
  expect(asked["daily-report"]?.[1]).toContain("4711 is not among the figures");
  expect(text).toMatch(/^Figures only.*Mails sent: 0/s);
  expect(text).not.toContain("We had");

  answering({ "daily-report": { text: "Workers were injured.", commitments: [] } });
  expect(await report()).toContain("injured");
  expect(await lastPage()).not.toContain("injured");
});

test("a report names what waits, what a task achieved and its note, and all of that in the owner's language", async () => {
  await desk.sql(
    `insert into runs (owner_id, id, task, trigger, state, summary, note, at, not_before, ended_at)
      values ('main', 'keeper:1', 'keeper', 'manual', 'done', 'Checked 10 websites.', 'Renew the domain.', ?1, ?1, ?1)`,
    desk.stack.now().getTime(),
  );
  await desk.sql("update approvals set state = 'open', decided_at = null where kind = 'idea'");
  answering({ "daily-report": { text: "Ten websites were checked.", commitments: [] } });
  const english = await report();
  expect(english).toMatch(/^Ten websites were checked.\n\nNotes from the agent\n- keeper: Renew the domain.\n/);
  expect(english).toMatch(
    /Waiting for you\n(- .*\n)*- Ideas for topics \(1, .* old\): An idea from the weekly summary/,
  );
  expect(english).toContain("- keeper: 1 done. Checked 10 websites.");

  const german = { "keeper: Renew the domain.": "keeper: Verlängern Sie die Domain." };
  const invented = { "keeper: 1 erledigt. Checked 10 websites.": "keeper: 1 erledigt. 90 Websites geprüft." };
  desk.outside.model.answerWith((request) => {
    const { job, language, lines } = jobOf<{ language: string; lines: string[] }>(request)!;
    const prose = { text: `Zehn Websites wurden geprüft, in ${language}.`, commitments: [] };
    const translated = () => ({ lines: lines.map((line) => ({ ...german, ...invented })[line] ?? "") });
    return { content: [{ type: "text", text: JSON.stringify(job === "daily-report" ? prose : translated()) }] };
  });
  await desk.edit("settings.yaml", (body) => body.replace("language: en", "language: de-CH"));
  await report();
  const [{ title, text }] = await desk.list("report_list");
  expect(title).toMatch(/^Tagesbericht/);
  expect(text).toMatch(/^Zehn Websites wurden geprüft, in de-CH.\n\nHinweise des Agenten\n- keeper: Verlängern Sie/);
  expect(text).toMatch(/Wartet auf Sie.*Checked 10 websites.*Kosten: CHF.*Als Nächstes/s);
  await desk.edit("settings.yaml", (body) => body.replace("language: de-CH", "language: en"));
  await desk.sql("update approvals set state = 'approved', decided_at = 1 where kind = 'idea'");
});

test("a report's deadline becomes a commitment, which only a successful run or a person closes", async () => {
  const commitments = ["traffic", "planner"].map((task) => ({ what: `The work of ${task} is done.`, task, inDays: 1 }));
  answering({ "daily-report": { text: "Mail waits.", commitments } });
  expect(await report()).toContain("By 2027-02-10: The work of traffic is done.");
  for (const task of ["traffic", "planner", "fire-monitor"]) await desk.run(task);

  const [open, ...more] = await desk.list("commitment_list");
  expect([open.task, more]).toEqual(["planner", []]);
  await expect(desk.call("commitment_close", { id: open.id, note: "Done." })).rejects.toMatchObject({
    code: "NEEDS_PERSON",
  });
  await desk.person("commitment_close", { id: open.id, note: "Planned by hand." });
  expect(await desk.list("commitment_list")).toEqual([]);
});

test.each([
  ["down", () => desk.outside.model.faults.add({ fault: "overloaded" }), /Overloaded/],
  ["out of budget", () => desk.sql("update tallies set used = 9e9 where name = 'cost'"), /could pass the month's cap/],
  ["paused", () => desk.call("switch_off", { name: "model" }), /switch was turned off/],
])("with the model %s the figures still go out", async (_, start, why) => {
  const before = mailed().length;
  await Promise.resolve(start());
  const text = await report();
  expect(mailed()).toHaveLength(before + 1);
  expect(text).toMatch(why);
  expect(text).toContain("Mails received: 4");
});

test("a traffic service that stays down is one alert, which its return clears", async () => {
  const earlier = alertsOf(desk).length;
  desk.outside.watch.plausible.faults.add({ fault: "server-error", times: Infinity });
  await desk.run("traffic");
  for (const minutes of [6, 6]) await desk.advance({ minutes });
  expect(alertsOf(desk).slice(earlier)).toEqual([expect.stringContaining("traffic cannot fetch its figures")]);
  const [{ id }] = await desk.list("approval_list", { kind: "escalation" });
  expect(JSON.stringify(await desk.call("approval_show", { id }))).toContain("plausible.io answered 500");
  desk.outside.watch.plausible.faults.clear();
  await desk.run("traffic");
  await desk.advance({ minutes: 5 });
  expect(await incidentsOf(desk)).toEqual([]);
});

test("the reaper settles stale reservations and prunes, but never the audit log, a source or an event's run", async () => {
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  const folders = async () =>
    new Set((await bucket.list({ prefix: "owners/main/" })).objects.map(({ key }) => key.split("/")[2]));
  const count = async (from: string) => (await desk.sql(`select count(*) as n from ${from}`))[0].n;
  await bucket.put("owners/main/uploads/up_0000000000000000", "left over");
  await bucket.put("owners/main/releases/r1_0/snapshot.ndjson", "built long ago");
  await desk.sql("update charges set settled = null where seq = 1");
  await desk.sql("update steps set at = at - 91 * 86400000");
  await desk.sql("update runs set at = at - 15 * 86400000 where ended_at is not null");
  await desk.sql("update releases set ended_at = ended_at - 8 * 86400000");
  await desk.sql(
    "insert or ignore into robots_files (owner_id, origin, body, fetched_at) values ('main', 'https://old.example', '', 0)",
  );
  const kept = () =>
    Promise.all(
      [
        "sources",
        "revisions",
        "runs where trigger = 'event' and (id not like '%:after-%' or state != 'idle' or task = 'matrix-listener')",
        "audit where action != 'run_end' and action != 'task_run'",
      ].map(count),
    );
  const before = await kept();
  await desk.sql(
    `insert into runs (owner_id, id, task, trigger, state, at, not_before)
      values ('main', 'matrix-listener:after-1', 'matrix-listener', 'event', 'idle', 0, 0)`,
  );
  expect([...(await folders())]).toEqual(
    expect.arrayContaining(["transcripts", "releases", "uploads", "sources", "images"]),
  );

  while ((await desk.run("session-reaper")).state === "done");
  const left = await folders();
  expect(["transcripts", "uploads", "sources", "images"].filter((name) => left.has(name))).toEqual([
    "sources",
    "images",
  ]);
  expect((await bucket.list({ prefix: "owners/main/releases/" })).objects.map(({ key }) => key)).toEqual([
    "owners/main/releases/addresses.json",
    "owners/main/releases/kept.json.zst",
  ]);
  const gone = [
    "steps",
    "robots_files",
    "charges where settled is null",
    "runs where owner_id = 'main' and trigger = 'schedule' and state in ('idle', 'missed')",
  ];
  expect(await Promise.all(gone.map(count))).toEqual([0, 0, 0, 0]);
  expect(await kept()).toEqual(before);
});
