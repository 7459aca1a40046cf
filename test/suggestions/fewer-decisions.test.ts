import { afterAll, expect, test } from "vitest";
import { DAY } from "../../core/base/time.ts";
import { release } from "../site/support.ts";
import { acceptOffer, allowanceFor, nearlyEarned } from "../support/autonomy.ts";
import { callAs } from "../support/callers.ts";
import { openTestDesk } from "../support/desk.ts";
import { playbook } from "../support/sessions.ts";
import { pageWith, waiting } from "./support.ts";

// These tests go on from each other.

const KEEPER = "playbooks/keeper.md";
const front = {
  schedule: "0 8 2 2 *",
  work: "each-profile",
  revisit: { perRun: 25 },
  tools: ["web_read", "profile_edit", "profile_unlist"],
  limits: { runsPerHour: 100, turns: 60, tokens: 32_000 },
};
const desk = await openTestDesk({
  publisher: false,
  documents: { [KEEPER]: playbook(front), "playbooks/content-engine.md": null },
  settings: { directory: { draftsPerDay: 0 } },
});
afterAll(() => desk.close());

const firms = Array.from({ length: 21 }, (_, n) => {
  const name = `Sample ${["Mill", "Forge", "Dairy"][n % 3]} ${["Ash", "Birch", "Cedar", "Elm", "Fir", "Larch", "Oak"][n % 7]}`;
  return { name, website: `https://firm${n}.example/` };
});
const say = (count: number, city: string) => {
  for (const [n, { name, website }] of firms.entries())
    desk.outside.web.set(website, pageWith(n < count ? `${name} is based in ${city}.` : "Welcome to our workshop."));
};
const basedIn = async (city: string) => (await desk.list("profile_list")).filter((one) => one.city === city).length;
const approveAll = async () => {
  for (const { id } of await waiting(desk, "profile")) await desk.decide(id, "approve");
};

/** So many firms move, and the keeper suggests that. */
async function move(count: number, city: string) {
  say(count, city);
  const moved = firms.slice(0, count).map(({ name }) => name);
  await desk.sql(
    "delete from visits where subject in (select id from organisations where name in (select value from json_each(?)))",
    JSON.stringify(moved),
  );
  await desk.run("keeper");
  await desk.advance();
}

async function pressBatch(untick: number, more: Record<string, string>) {
  const url = `${desk.stack.url}/cockpit/main/approvals/kind/profile`;
  const html = await (await fetch(url)).text();
  const ticked = [...html.matchAll(/name="ticked" value="(\w+)" checked/g)].map(([, id]) => ["ticked", id]);
  const shown = /name="shown" value="(.*?)"/.exec(html)?.[1].replaceAll("&quot;", '"');
  const body = new URLSearchParams([...Object.entries({ shown, ...more }), ...ticked.slice(untick)]);
  return {
    count: ticked.length,
    send: () => fetch(url, { method: "POST", headers: { origin: desk.stack.url }, body, redirect: "manual" }),
  };
}

test("a full batch is asked about at once and decided in one press, each item by its own hash", async () => {
  for (const firm of firms) await desk.person("profile_add", { ...firm, city: "Bern" });
  say(21, "Thun");
  await desk.advance({ minutes: 11 });
  await desk.advance({ minutes: 61 });
  expect((await desk.list("inbox_list")).map(({ title }) => title)).toEqual([
    "Profiles: a batch of 20",
    "Profile of Sample Mill Ash",
  ]);
  expect(await desk.call("status_show")).toMatchObject({ waitingForPerson: 2 });
  expect(desk.outside.ntfy.messages.at(-1)).toMatchObject({
    title: "Nightdesk: 2 waiting for you",
    message: expect.stringContaining("• Profiles: a batch of 20"),
  });
  for (const page of ["approvals", "today"])
    expect(await (await fetch(`${desk.stack.url}/cockpit/main/${page}`)).text()).toContain("Profiles: a batch of 20");
  await expect(desk.call("inbox_decide", { kind: "profile" })).rejects.toMatchObject({ code: "NEEDS_PERSON" });

  const { count, send } = await pressBatch(2, { unticked: "reject", note: "They have not moved." });
  const changed = (await waiting(desk, "profile"))[5];
  await desk.sql("update approvals set hash = 'other' where id = ?", changed.id);
  await send();
  expect([count, await basedIn("Thun")]).toEqual([20, 17]);
  expect(await desk.sql("select note from approvals where state = 'rejected'")).toEqual(
    Array(2).fill({ note: "They have not moved." }),
  );
  expect(await allowanceFor(desk, "profile")).toMatchObject({ state: "earning", approvals: 17, days: 1 });

  await (await pressBatch(1, { unticked: "leave" })).send();
  expect([await basedIn("Thun"), (await waiting(desk, "profile")).length]).toEqual([18, 1]);
});

test("an edit makes the count begin again", async () => {
  await desk.decide((await waiting(desk, "profile"))[0].id, "approve", { edit: "city: Spiez" });
  expect(await allowanceFor(desk, "profile")).toMatchObject({ approvals: 0 });
});

test("a smaller batch gathers for a day before anybody is asked", async () => {
  say(2, "Chur");
  await desk.sql("delete from visits");
  await desk.edit(KEEPER, (body) => body.replace("0 8 2 2 *", "0 10 2 2 *"));
  const told = desk.outside.ntfy.messages.length;
  await desk.advance({ hours: 1 });
  await desk.advance({ hours: 22 });
  expect(await desk.list("inbox_list")).toMatchObject([
    { title: "Profiles: a batch of 2", gathersUntil: expect.any(String) },
  ]);
  expect(await desk.call("status_show")).toMatchObject({ waitingForPerson: 0 });
  expect(desk.outside.ntfy.messages).toHaveLength(told);
  await desk.advance({ hours: 3 });
  await desk.advance({ minutes: 61 });
  expect(desk.outside.ntfy.messages.slice(told)).toMatchObject([{ message: "• Profiles: a batch of 2" }]);
  const overdue = async () =>
    (await desk.list("worklist_list", { limit: 200 })).filter(({ kind }) => kind === "old-approval");
  expect(await overdue()).toEqual([]);
  await desk.advance({ hours: 24 });
  expect(await overdue()).toMatchObject([{ title: "Profiles: a batch of 2" }]);
});

async function earn(city?: string) {
  if (city) await move(2, city);
  await desk.decide((await waiting(desk, "profile"))[0].id, "approve");
  await nearlyEarned(desk);
  expect(await waiting(desk, "autonomy")).toEqual([]);
  await approveAll();
}

test("autonomy is offered once it is earned, and only an admin in person can accept", async () => {
  await earn();
  const { id, hash } = await desk.call("approval_show", { id: (await waiting(desk, "autonomy"))[0].id });
  const input = { id, hash, decision: "approve" };
  await desk.person("person_set", { identity: "editor@main.example", role: "editor" });
  expect((await callAs(desk, "editor@main.example", "person", "approval_decide", input)).code).toBe("FORBIDDEN");
  await expect(desk.call("approval_decide", input)).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  await move(2, "Sion");
  expect(await basedIn("Sion")).toBe(0);
  await approveAll();
  await acceptOffer(desk);
  expect(await allowanceFor(desk, "profile")).toMatchObject({
    state: "granted",
    playbooks: ["fact-checker", "keeper"],
  });
});

test("under it one in five is checked, the record names the allowance, and the site says so", async () => {
  await move(6, "Basel");
  expect([await basedIn("Basel"), (await waiting(desk, "profile")).length]).toEqual([4, 2]);
  expect(await desk.sql("select kind from approvals where decided_by = 'allowance:profile'")).toHaveLength(4);
  expect(await desk.sql("select 1 from audit where actor = 'allowance:profile'")).toHaveLength(4);
  const { view } = await desk.call("approval_show", { id: (await waiting(desk, "profile"))[0].id });
  expect(view.summary).toContain("Rejecting it ends the allowance");
  await release(desk);
  expect(await (await desk.visit("/system/")).text()).toContain("Changes to profiles that have passed the fact check");
});

test("it rests while a sample lies for days, and a rejection ends it", async () => {
  const [old, other] = await waiting(desk, "profile");
  await desk.decide(other.id, "approve");
  await desk.sql("update allowances set granted_at = 1");
  await desk.sql("update approvals set created_at = created_at - ? where id = ?", 5 * DAY, old.id);
  await move(3, "Olten");
  expect([await basedIn("Olten"), (await allowanceFor(desk, "profile")).state]).toEqual([0, "resting"]);
  await approveAll();

  await move(5, "Aarau");
  await desk.decide((await waiting(desk, "profile"))[0].id, "reject");
  expect(await allowanceFor(desk, "profile")).toMatchObject({ state: "earning", approvals: 0 });
  await release(desk);
  expect(await (await desk.visit("/system/")).text()).not.toContain("Checked by sample");
});

test("a change of the checker's model ends it, also one that a restore brings, and so does a token", async () => {
  await earn("Biel");
  await acceptOffer(desk);
  const [granted] = await desk.sql("select * from allowances");
  const grantAgain = () =>
    desk.sql(`insert into allowances values (${Object.keys(granted).fill("?").join()})`, ...Object.values(granted));
  await desk.call("allowance_end", { kind: "profile" });
  expect(await desk.sql("select 1 from allowances")).toEqual([]);

  await grantAgain();
  await desk.edit("playbooks/fact-checker.md", (body) => body.replace(/^model: .*/m, "model: claude-haiku-5-5"));
  expect(await desk.sql("select 1 from allowances")).toEqual([]);

  await grantAgain();
  await move(2, "Zug");
  expect([await basedIn("Zug"), (await allowanceFor(desk, "profile")).state]).toEqual([0, "earning"]);
  expect(desk.logged).toEqual([]);
});
