import { expect, test } from "vitest";
import { proposeRestore } from "../../cli/transfer/backup.ts";
import { confirm, HOME, OPEN_WINDOWS, SITE, startInterview } from "../interviews/support.ts";
import { until } from "../support/desk.ts";
import { type MailDesk, startMailDesk } from "../support/mail.ts";

const start = () => startMailDesk({ settings: OPEN_WINDOWS });
const stateOf = async (desk: MailDesk) => (await desk.sql("select state, reason from restores order by seq desc"))[0];
const asked = async (desk: MailDesk) => (await desk.list("approval_list", { kind: "restore" }))[0].id;

async function backUp(desk: MailDesk): Promise<string> {
  const { id } = await desk.call("backup_create");
  await desk.drain();
  return id;
}

/** Restores a backup and resumes. */
async function restore(desk: MailDesk, backup: string) {
  await proposeRestore(desk.client(false), backup);
  await desk.decide(await asked(desk), "approve");
  expect(await stateOf(desk)).toEqual({ state: "done", reason: null });
  await desk.call("switch_on");
  await desk.drain();
  await desk.advance({ minutes: 6 });
}

/** The lists that the restore's approval shows, by their labels. */
async function listsShown(desk: MailDesk) {
  const { blocks } = (await desk.call("approval_show", { id: await asked(desk) })).view;
  const lists = blocks.filter(({ type }) => type === "list");
  return Object.fromEntries(lists.map(({ label, items }) => [label, items.map(({ text }) => text)]));
}

test("one who declined since the backup gets no mail when they are added again, and one who kept silent no first mail", async () => {
  const desk = await start();
  const backup = await backUp(desk);
  const both = ["ada@example.org", "bob@example.org"];
  for (const email of both) await desk.addContact(email);
  await desk.reachOut();
  await desk.answer("ada@example.org", "No, thank you.");
  await restore(desk, backup);
  expect(await desk.list("contact_list")).toEqual([]);

  for (const email of both) await desk.addContact(email);
  await desk.run("outreach-sender");
  expect(await desk.open("mail-draft")).toEqual([]);
  await desk.advance({ days: 6 });
  await desk.run("outreach-sender");
  const [draft, ...others] = await desk.open("mail-draft");
  const shown = JSON.stringify(await desk.call("approval_show", { id: draft.id }));
  expect([others, shown]).toEqual([[], expect.stringMatching(/To bob@example.org.*Earlier mails: 1/)]);
});

test("a backup in another currency is refused until what was spent is converted back", async () => {
  const desk = await start();
  const backup = await backUp(desk);
  await desk.writeIn("reader@example.org", "What does a listing cost?");
  await desk.person("settings_change", { settings: { money: { currency: "JPY", perDollar: 150 } } });
  await expect(proposeRestore(desk.client(false), backup)).rejects.toThrow("Set money.currency to CHF");
  await desk.person("settings_change", { settings: { money: { currency: "CHF", perDollar: 0.85 } } });
  await restore(desk, backup);
});

test("a letter that was answered by hand since the backup gets no second answer, and its thread stays taken over", async () => {
  const desk = await start();
  await desk.call("switch_off", { name: "inbound-handler" });
  await desk.writeIn("ada@example.org", "Does an interview cost anything?");
  const backup = await backUp(desk);
  const [{ id }] = await desk.list("thread_list");
  await desk.person("thread_write", { id, text: "It costs nothing." });
  await desk.drain();
  await restore(desk, backup);
  await desk.call("switch_on", { name: "inbound-handler" });
  await desk.drain();
  await desk.advance({ hours: 1 });

  expect(desk.mailbox.to("ada@example.org")).toMatchObject([{ text: expect.stringContaining("It costs nothing.") }]);
  expect(await desk.list("thread_list")).toMatchObject([{ id, takenOver: true }]);
});

test("mail and proposals that came since the backup stay with their deadlines, a held reply can be sent, and erasure finds all", async () => {
  const desk = await start();
  const backup = await backUp(desk);
  await desk.writeIn("lawyer@chambers.example", "Our lawyer asks you to correct the article.");
  await desk.writeIn("private@reader.example", "Please send me my data under the GDPR.");
  await desk.call("proposal_add", { text: "How do night buses change a town?" });
  desk.outside.mail.cloudflare.faults.add({ fault: "E_RATE_LIMIT_EXCEEDED", on: "ada@" });
  await desk.writeIn("ada@reader.example", "Does an interview cost anything?");
  const waiting = () =>
    desk.sql(
      "select id, title, deadline from approvals where kind in ('mail', 'proposal') and state = 'open' order by seq",
    );
  const before = await waiting();
  expect(before.filter(({ deadline }) => deadline)).toHaveLength(2);
  await restore(desk, backup);

  expect(await waiting()).toEqual(before);
  expect(await desk.list("proposal_list")).toMatchObject([{ state: "waiting" }]);
  expect(desk.mailbox.to("ada@reader.example")).toEqual([]);
  for (const { id } of await desk.open("held-effect")) await desk.decide(id, "approve");
  expect(desk.mailbox.to("ada@reader.example")).toHaveLength(1);

  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  async function filesWith(text: string) {
    const keys = (await bucket.list()).objects.map(({ key }) => key).filter((key) => !key.includes("/backups/"));
    const texts = await Promise.all(keys.map(async (key) => (await bucket.get(key))?.text()));
    return keys.filter((_, n) => texts[n]?.includes(text)).map((key) => key.split("/")[2]);
  }
  expect(new Set(await filesWith("cost anything"))).toEqual(new Set(["mail", "transcripts"]));
  await desk.call("contact_erase", { email: "ada@reader.example" });
  expect(await filesWith("cost anything")).toEqual([]);
  await desk.sql("update inbound_mails set purge_at = 0");
  await desk.advance();
  expect(await filesWith("Our lawyer asks")).toEqual([]);
  expect(desk.logged).toEqual([]);
});

test("an interview goes on where it was, its lost article is made again, and a withdrawn one stays withdrawn", async () => {
  const desk = await start();
  desk.outside.web.set(SITE, HOME);
  const [ada, bob, cleo] = ["ada", "bob", "cleo"].map((name) => `${name}@bakery.example`);
  const withdrawn = await startInterview(desk, cleo);
  await desk.answer(cleo, "1. Marmalade goes into every loaf that leaves this small oven.");
  const page = await confirm(desk, cleo);
  const answered = await startInterview(desk, ada);
  const backup = await backUp(desk);
  await page.send({ choice: "withdraw" });
  await desk.answer(ada, "1. We rise before the sun and feed the starter first.");
  const confirmed = await startInterview(desk, bob);
  await desk.answer(bob, "1. Cargo bicycles are quicker than vans in narrow lanes.");
  await confirm(desk, bob);
  await desk.advance();
  const sent = desk.mailbox.all.length;
  await restore(desk, backup);

  const stageOf = async (id: string) => (await desk.call("interview_show", { id })).stage;
  expect(await Promise.all([answered, confirmed, withdrawn].map(stageOf))).toEqual([
    "review",
    "publishing",
    "withdrawn",
  ]);
  expect(await desk.sql("select content from revisions")).toEqual([
    { content: expect.stringContaining("Cargo bicycles") },
  ]);
  expect([(await desk.open("article")).length, desk.mailbox.all.length]).toEqual([1, sent]);
  await desk.addContact(bob, { website: SITE });
  expect(await desk.list("contact_list")).toHaveLength(3);
  expect(await desk.sql("select 1 from organisations where name = 'Firm of bob'")).toHaveLength(1);
  expect(desk.logged).toEqual([]);
});

test("the approval names what will be lost, asks again if that has grown, and keeps no name", async () => {
  const desk = await start();
  await desk.addContact("ada@example.org");
  await desk.addContact("same@example.org");
  const backup = await backUp(desk);
  await desk.addContact("ada@example.org", { person: "Ada Sample" });
  await desk.addContact("bob@example.org", { person: "Bob <b>Sample", city: "Bern" });
  await proposeRestore(desk.client(false), backup);
  expect(await listsShown(desk)).toEqual({
    "Contacts that will be lost (1)": ["Bob <b>Sample, bob@example.org"],
    "Contacts that go back to how they were (1)": ["Ada Sample, ada@example.org"],
    "Organisations that will be lost (1)": ["Firm of bob, Bern"],
  });

  await desk.call("switch_off", { name: "researcher" });
  await desk.person("topic_add", { title: "A sample topic" });
  await expect(desk.decide(await asked(desk), "approve")).rejects.toMatchObject({ code: "CHANGED" });
  expect(await listsShown(desk)).toMatchObject({ "Topics that will be lost (1)": ["A sample topic"] });
  const id = await asked(desk);
  await desk.decide(id, "approve");
  expect(await desk.list("contact_list")).toHaveLength(2);
  expect((await desk.call("approval_show", { id })).view.blocks).toContainEqual({
    type: "text",
    label: "Contacts that will be lost",
    text: "1",
  });
  expect(JSON.stringify(await desk.sql("select * from approvals"))).not.toContain("bob");
});

test.each([
  ["goes on at once", false, { state: "done", reason: null }, []],
  [
    "is given up if work was done meanwhile",
    true,
    { state: "ended", reason: expect.stringContaining("lost") },
    ["ada", "bob"],
  ],
])("a restore whose process is killed %s", async (_, worked, end, left) => {
  const desk = await start();
  const backup = await backUp(desk);
  await desk.addContact("ada@example.org", { person: "ada" });
  await proposeRestore(desk.client(false), backup);
  // The swap waits for as long as another run is running.
  await desk.sql(
    `insert into runs (owner_id, id, task, trigger, state, at, not_before) values ('main', 'other', 'none', 'manual', 'running', 0, 0)`,
  );
  const id = await asked(desk);
  await desk.person("approval_decide", {
    id,
    hash: (await desk.call("approval_show", { id })).hash,
    decision: "approve",
  });
  await until(async () => (await desk.sql("select 1 from runs where task = 'backup' and code = 'BUSY'")).length > 0);
  await desk.sql("delete from runs where id = 'other'");
  await desk.sql(
    `update runs set state = 'running', lease = 'dead', started_at = ?1, deadline = ?1 + 900000, due_at = ?1 + 60000
     where task = 'backup' and code = 'BUSY'`,
    desk.stack.now().getTime(),
  );
  await desk.moveClock({ minutes: 20 });
  if (worked) await desk.addContact("bob@example.org", { person: "bob" });
  await desk.advance();
  await desk.advance({ minutes: 1 });

  expect(await stateOf(desk)).toEqual(end);
  await desk.addContact("cleo@example.org", { person: "cleo" });
  await desk.advance({ days: 1 });
  expect((await desk.sql("select person from contacts order by 1")).map(({ person }) => person)).toEqual([
    ...left,
    "cleo",
  ]);
});

test("a live interview goes out again without a second mail, and restoring the safety backup undoes a restore", async () => {
  const desk = await startMailDesk({ settings: OPEN_WINDOWS, publisher: true, barePages: true });
  desk.outside.web.set(SITE, HOME);
  const ada = "ada@bakery.example";
  const id = await startInterview(desk, ada);
  await desk.answer(ada, "1. We rise before the sun and feed the starter first.");
  await confirm(desk, ada);
  const backup = await backUp(desk);
  async function publish() {
    await desk.decide((await desk.open("article"))[0].id, "approve");
    for (const minutes of [6, 6]) await desk.advance({ minutes });
    expect(await desk.call("interview_show", { id })).toMatchObject({ stage: "live" });
    expect(await desk.sql("select page ->> 'interviewPath' as path from listings")).toEqual([
      { path: expect.any(String) },
    ]);
  }
  await publish();
  await desk.addContact("bob@example.org", { basis: "none" });
  const sent = desk.mailbox.to(ada).length;

  await restore(desk, backup);
  expect(await desk.call("interview_show", { id })).toMatchObject({ stage: "publishing" });
  await publish();
  const [safety] = await desk.list("backup_list");
  await restore(desk, safety.id);
  expect([(await desk.list("contact_list")).length, desk.mailbox.to(ada).length, desk.logged]).toEqual([2, sent, []]);
});
