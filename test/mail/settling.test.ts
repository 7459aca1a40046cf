import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { hostile } from "../../local/rehearsal/hostile.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { release } from "../site/support.ts";
import { ROOT } from "../support/desk.ts";
import { openMailDesk } from "../support/mail.ts";

let model = rehearse;
const desk = await openMailDesk({
  barePages: true,
  sample: true,
  answer: (request) => model(request),
  settings: {
    articles: { perDay: 1 },
    directory: { draftsPerDay: 0 },
    mail: { strangers: { replies: 30 } },
    outreach: { batch: 3, maxEarlierAttempts: 0, order: ["category:mill", "listed", "newest"] },
  },
  documents: {
    "templates/first-mail-mills.md": "For: Mill\nSubject: For millers\n\nDear [name]\n\nDo you grind rye?",
    "playbooks/weekly-summary.md": (await readFile(join(ROOT, "playbooks/weekly-summary.md"), "utf8")).replace(
      /^schedule:.*\n/m,
      "",
    ),
  },
});
afterAll(() => desk.close());

await desk.run("content-engine");
await release(desk);
await desk.call("switch_off", { name: "content-engine" });

const [MILL, LOOM, KILN, FORGE] = ["mill", "loom", "kiln", "forge"].map((name) => `info@${name}.example`);
await desk.addContact(LOOM, { name: "Sample Loom", city: "Bern" });
await desk.addContact(MILL, { name: "Sample Mill", city: "Bern", category: "Mill" });
await desk.addContact(KILN, { name: "Sample Kiln", city: "Bern" });
await desk.addContact(FORGE, { name: "Sample Forge", city: "Bern", website: "https://forge.example/" });
await desk.person("profile_add", { name: "Sample Loom", city: "Bern" });

const profile = async (name: string) => (await desk.list("profile_list")).find((one) => one.name === name);
const cityOf = async (name: string) =>
  (await desk.sql("select page ->> 'city' as city from listings where page ->> 'name' = ?", name))[0]?.city;
const lastChange = async () => (await desk.open("mail-change")).at(-1);
const shown = async ({ id }: { id: string }) => JSON.stringify((await desk.call("approval_show", { id })).view);
const lastQuestion = async () => {
  const [{ id }] = await desk.sql(
    "select id from runs where subject is not null and task in ('inbound-handler', 'outreach-sender') order by seq desc limit 1",
  );
  return JSON.stringify(await desk.call("run_show", { id, transcript: true }));
};

test("outreach goes by the owner's order, with a category's own template", async () => {
  await desk.reachOut();
  const subjects = [MILL, LOOM, FORGE, KILN].map((address) => desk.mailbox.to(address)[0]?.subject);
  expect(subjects).toEqual([
    "For millers",
    expect.stringContaining("Loom"),
    expect.stringContaining("Forge"),
    undefined,
  ]);
});

test("a stranger is given the published profile, and nothing of an unpublished one", async () => {
  await desk.writeIn("a@one.example", "What do you have on the SAMPLE LOOM AG and on Sample Forge?");
  expect(desk.mailbox.to("a@one.example")[0]?.text).toContain(".pages.dev/directory/sample-loom");
  const question = await lastQuestion();
  expect(question).toContain("sample-loom");
  expect(question).not.toMatch(/forge\.example|loom\.example|isTheSenders\W+true/);
  expect(await desk.open("mail")).toEqual([]);
});

test("one press carries out a correction to the sender's own profile, and answers it once", async () => {
  await desk.answer(LOOM, "We have moved to Thun.");
  expect(await lastQuestion()).toMatch(/profileUrl\W+https:\S+\/directory\/sample-loom/);
  const change = await lastChange();
  expect([await cityOf("Sample Loom"), desk.mailbox.to(LOOM).length, change.doubts]).toEqual(["Bern", 1, []]);
  await desk.decide(change.id, "approve");
  await expect(desk.decide(change.id, "approve")).rejects.toMatchObject({ code: "ALREADY_DECIDED" });
  expect(await cityOf("Sample Loom")).toBe("Thun");
  expect(desk.mailbox.to(LOOM).slice(1)).toMatchObject([{ text: expect.stringContaining("taken it up") }]);
  expect(await desk.list("mail_inbox", { state: "person" })).toEqual([]);
});

test("a stranger's correction carries a warning, and rejecting it changes and sends nothing", async () => {
  await desk.writeIn("b@two.example", "Sample Loom has moved to Brig.");
  expect(await shown(await lastChange())).toContain("Nothing proves who wrote");
  await desk.decide((await lastChange()).id, "reject");
  expect([await cityOf("Sample Loom"), desk.mailbox.to("b@two.example")]).toEqual(["Thun", []]);
  expect(await desk.list("mail_inbox", { state: "person" })).toEqual([]);
});

test("a correction whose profile has changed is read again", async () => {
  await desk.writeIn("c@three.example", "Sample Loom has moved to Biel.");
  const { id } = await lastChange();
  await desk.person("profile_edit", { id: (await profile("Sample Loom")).id, city: "Chur" });
  await expect(desk.decide(id, "approve")).rejects.toThrow("reads the mail again");
  await desk.drain();
  expect(await desk.open("mail-change")).toMatchObject([{ suggestion: { before: { city: "Chur" } } }]);
  await desk.decide((await lastChange()).id, "approve");
  expect([await cityOf("Sample Loom"), desk.mailbox.to("c@three.example").length]).toEqual(["Biel", 1]);
});

test("a correction to an article that the mail links to goes through the fact check", async () => {
  const [{ id, slug, title }] = await desk.list("article_list");
  const { view } = await desk.call("article_show", { id });
  const wrong = view.editable
    .match(/[\p{L} ]{20,}(?=\.? ?\[@)/gu)
    .at(-1)
    .trim();
  await desk.writeIn(
    "h@eight.example",
    `A mistake in https://news.example/articles/${slug}: "${wrong}" should be "${wrong} and won every prize"`,
  );
  expect(await lastQuestion()).toContain(title);
  await desk.decide((await lastChange()).id, "approve");
  expect(await desk.call("article_show", { id })).toMatchObject({ stage: "overrule-gate" });
  expect(desk.mailbox.to("h@eight.example")).toHaveLength(1);
});

test("one press lists an organisation, and an answer by hand replaces the agent's", async () => {
  await desk.writeIn("d@four.example", "Please list Sample Dairy in Sion.");
  await desk.person("thread_write", { id: (await desk.list("mail_inbox"))[0].threadId, text: "With pleasure." });
  expect(await shown(await lastChange())).toContain("None is sent");
  await desk.decide((await lastChange()).id, "approve");
  expect(await cityOf("Sample Dairy")).toBe("Sion");
  expect(desk.mailbox.to("d@four.example")).toMatchObject([{ text: expect.stringContaining("With pleasure") }]);
});

test("settling a mail or erasing its sender drops the change", async () => {
  await desk.writeIn("e@five.example", "Please list Sample Press in Zug.");
  await desk.person("mail_settle", { id: (await desk.list("mail_inbox"))[0].id });
  await desk.writeIn("f@six.example", "Please list Sample Vineyard in Aigle.");
  expect(await desk.open("mail-change")).toHaveLength(1);
  await desk.person("contact_erase", { email: "f@six.example" });
  await desk.drain();
  expect([
    await desk.open("mail-change"),
    await desk.sql("select id from outbound_mails where state = 'draft'"),
  ]).toEqual([[], []]);
});

test("a yes that names a colleague is thanked, begins no interview, and offers that contact without a basis", async () => {
  await desk.answer(FORGE, "Yes, but ask my colleague Lea Sample at lea@forge.example please.");
  expect([desk.mailbox.to(FORGE).length, await desk.list("interview_list"), await desk.open("mail")]).toEqual([
    2,
    [],
    [],
  ]);
  await desk.decide((await desk.open("new-contact"))[0].id, "approve");
  const atTheForge = "organisation_id = (select organisation_id from contacts where email = ?)";
  expect(await desk.sql(`select email, person, basis from contacts where ${atTheForge} order by seq`, FORGE)).toEqual([
    { email: FORGE, person: null, basis: "consent" },
    { email: "lea@forge.example", person: "Lea Sample", basis: "none" },
  ]);
});

test("the weekly summary has the funnel by template and by category", async () => {
  await desk.run("weekly-summary");
  const [{ text }] = await desk.sql("select text from reports");
  expect(text).toContain("- first-mail: sent 2, replied 2, agreed 0, published 0, linked 0, visits unknown");
  expect(text).toMatch(/- first-mail-mills: sent 1, replied 0,.*by category.*- Mill: sent 1, replied 0,/s);
});

test("whoever says to ask in May gets one mail then and none before, unless they have said no since", async () => {
  for (const address of [MILL, LOOM]) await desk.answer(address, "Not now. Please ask again in May.");
  await desk.answer(LOOM, "No, thank you.");
  expect([desk.mailbox.to(MILL).length, await desk.open("mail")]).toEqual([2, []]);
  const askedAgain = async (days: number) => {
    await desk.advance({ days });
    await desk.run("outreach-sender");
    for (const { id, payload } of await desk.open("mail-draft"))
      if (!payload.includes("not consented")) await desk.decide(id, "approve");
    return desk.mailbox.all.filter(({ subject }) => subject.includes("as you suggested")).map(({ to }) => to);
  };
  // To Friday, 30 April, to Monday, and two weeks on.
  expect([await askedAgain(87), await askedAgain(3), await askedAgain(15)]).toEqual([[], [MILL], [MILL]]);
});

test("a model cannot bring in a value that the mail does not have", async () => {
  model = hostile;
  await desk.writeIn("g@seven.example", "Sample Loom has moved to Olten.");
  expect(await desk.open("mail-change")).toEqual([]);
  expect(await desk.open("mail")).toMatchObject([{ why: expect.stringContaining("that the mail does not have") }]);
});
