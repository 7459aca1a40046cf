import { afterAll, expect, test } from "vitest";
import { PROPOSAL_FORM } from "../../core/proposals/form.ts";
import { openTestDesk } from "../support/desk.ts";
import { changeSettings, SITE } from "./support.ts";

const desk = await openTestDesk({ publisher: false, settings: { proposals: { perSender: 2, perDay: 8 } } });
afterAll(() => desk.close());

let senders = 0;

async function send(fields: Record<string, string>, from = `192.0.2.${++senders}`, owner = "main") {
  const init = { method: "POST", headers: { "cf-connecting-ip": from }, body: new URLSearchParams(fields).toString() };
  const response = await desk.stack.runtime.fetch(new Request(`${desk.stack.url}/proposals/${owner}`, init));
  const page = await response.text();
  await desk.drain();
  return { status: response.status, page };
}

const waiting = async () => (await desk.list("approval_list")).filter(({ kind }) => kind === "proposal");
const newest = async () => (await desk.list("proposal_list"))[0];

test("a trap, a bad size and an unknown site store nothing, and a refused text comes back as text", async () => {
  expect((await send({ text: "Cheap watches for all", [PROPOSAL_FORM.trap]: "x" })).status).toBe(200);
  expect(await send({ text: "<b>Hi" })).toMatchObject({ status: 400, page: expect.stringContaining("&lt;b&gt;Hi") });
  expect((await send({ text: "x".repeat(4001) })).status).toBe(400);
  expect((await send({ text: "x".repeat(60_000) })).status).toBe(413);
  expect((await send({ text: "A fine proposal." }, undefined, "nobody")).status).toBe(404);
  expect(await desk.list("proposal_list")).toEqual([]);
});

test("a topic and a profile come about only when a person approves, as edited; advertising is refused with a reason", async () => {
  await send({ text: "How do night buses change a town?" });
  await send({ text: "Please list us.\r\nname: Sample Forge\r\ncity: Thun", url: "https://forge.example/" });
  await send({ text: "Visit our casino tonight" });
  expect(await newest()).toMatchObject({ state: "refused", reason: expect.stringContaining("advertising") });
  expect(
    await desk.sql("select 1 from pages union all select 1 from assignments union all select 1 from organisations"),
  ).toEqual([]);

  const asked = await waiting();
  const [profile, topic] = ["profile", "topic"].map((kind) => asked.find(({ title }) => title.includes(kind)));
  await expect(
    desk.decide(profile.id, "approve", { edit: "name: Forge\ndescription: Write to a@forge.example" }),
  ).rejects.toMatchObject({
    code: "PRIVATE_DETAIL",
  });
  await desk.decide(profile.id, "approve", { edit: "name: The Sample Forge\ncity: Thun" });
  await desk.call("switch_off", { name: "researcher" });
  await desk.decide(topic.id, "approve");
  expect(await desk.list("profile_list")).toMatchObject([{ name: "The Sample Forge", city: "Thun", state: "listed" }]);
  expect(await desk.list("assignment_list")).toMatchObject([{ title: "How do night buses change a town?" }]);
});

test("a correction that code cannot apply stays accepted, and after an hour on the worklist, until a person closes it", async () => {
  await send({ text: "The date in your last article is wrong." });
  await desk.decide((await waiting())[0].id, "approve");
  const { id, state } = await newest();
  expect(state).toBe("accepted");
  const overdue = async () => JSON.stringify(await desk.call("worklist_list")).includes(id);
  expect(await overdue()).toBe(false);
  await desk.sql("update proposals set moved_at = moved_at - 3600 * 1000 where id = ?", id);
  expect(await overdue()).toBe(true);
  await desk.person("proposal_close", { id, outcome: "done" });
  expect(await overdue()).toBe(false);
  expect(await newest()).toMatchObject({ state: "done" });
});

test("a repeat counts once, one network has its limit, and the status is counts that stand for a minute", async () => {
  const status = () => fetch(`${desk.stack.url}/api/agent-status`);
  const first = await status();
  expect([first.headers.get("access-control-allow-origin"), first.headers.get("cache-control")]).toEqual([
    "*",
    "public, max-age=60",
  ]);
  const counts = { organisations: 1, outreach: 0, inbound: 0, proposalsReceived: 4, proposalsCarriedOut: 3 };
  expect(await first.json()).toEqual({
    generatedAt: expect.any(String),
    last24Hours: expect.objectContaining(counts),
    total: expect.objectContaining(counts),
  });

  const statuses = [];
  for (const [n, text] of ["casino one", "casino one", "casino two", "casino three"].entries())
    statuses.push((await send({ text }, `2001:db8::${n + 1}`)).status);
  expect(statuses).toEqual([200, 200, 200, 429]);
  expect(JSON.stringify(await desk.sql("select * from tallies"))).not.toContain("2001");
  expect(await (await status()).json()).toMatchObject({ total: { proposalsReceived: 4 } });
  await desk.sql("update proposals set received_at = received_at - 25 * 3600 * 1000");
  await desk.moveClock({ minutes: 1 });
  expect(await (await status()).json()).toMatchObject({
    total: { proposalsReceived: 6 },
    last24Hours: { proposalsReceived: 0 },
  });
});

test("with Turnstile, only a fresh token from this site's form passes, and an outage passes nothing", async () => {
  await changeSettings(desk, () => ({ proposals: { turnstileSiteKey: "sample-site-key" } }));
  const { turnstile } = desk.outside.site;
  const solved = (host = new URL(SITE).host, action = PROPOSAL_FORM.action) => turnstile.solve(host, action);
  const sent = async (token: string) =>
    (await send({ text: `The casino ${senders} ${token}`, "cf-turnstile-response": token })).status;
  const token = solved();
  expect([await sent(token), await sent(token), await sent("")]).toEqual([200, 403, 403]);
  expect([await sent(solved("other.example")), await sent(solved(undefined, "login"))]).toEqual([403, 403]);
  turnstile.faults.add({ fault: "internal-error" });
  expect(await sent(solved())).toBe(503);
});

test("the note of a rejection reaches the reading of the next proposal", async () => {
  await changeSettings(desk, () => ({ proposals: {} }));
  await send({ text: "How do lotteries change a town?" });
  await desk.decide((await waiting())[0].id, "reject", { note: "We do not cover gambling." });
  await send({ text: "Visit our new casino" });
  expect(JSON.stringify(desk.outside.model.calls.at(-1).request.messages)).toContain("We do not cover gambling.");
});

test("when its retention ends, a proposal's words are gone from every table", async () => {
  await desk.call("switch_off");
  await desk.sql("update proposals set purge_at = 0 where purge_at is not null");
  await desk.stack.tick();
  const left = await desk.sql(
    "select text from proposals union all select payload from approvals where kind = 'proposal'",
  );
  expect(new Set(left.map(({ text }) => text))).toEqual(new Set([""]));
  expect(await desk.sql("select 1 from steps where run_id like 'proposals-processor:%'")).toEqual([]);
});
