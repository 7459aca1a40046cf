import { expect, test } from "vitest";
import { acceptOffer, allowanceFor, nearlyEarned } from "../support/autonomy.ts";
import { startMailDesk } from "../support/mail.ts";

test("an allowance sends four in five mails with a legal basis, and what it has not sent when it ends stays back", async () => {
  const documents = { "playbooks/content-engine.md": null, "playbooks/inbound-handler.md": null };
  const desk = await startMailDesk({ documents, settings: { outreach: { warmUpStep: 20 } } });
  await desk.passSmtpTest();
  const reached = (group: string) => desk.mailbox.all.filter(({ to }) => to.startsWith(group)).length;
  async function add(group: string, count: number, basis = "consent") {
    for (let n = 0; n < count; n++) await desk.addContact(`${group}${n}@${group}${n}.example`, { basis });
  }
  async function draft() {
    await desk.run("outreach-sender");
    await desk.advance();
    return desk.open("mail-draft");
  }

  await add("stranger", 1, "none");
  await desk.reachOut();
  expect(await allowanceFor(desk, "mail-draft")).toMatchObject({ approvals: 0 });
  await add("first", 1);
  await desk.reachOut();
  await nearlyEarned(desk);
  await add("second", 1);
  await desk.reachOut();
  await acceptOffer(desk);

  await add("willing", 5);
  await add("unasked", 1, "none");
  const drafts = await draft();
  expect([reached("willing"), reached("unasked")]).toEqual([4, 0]);
  expect(drafts.filter(({ lawful }) => lawful)).toHaveLength(1);
  expect(drafts).toHaveLength(2);
  expect(await desk.sql("select distinct approved from outbound_mails where recipient like 'willing%'")).toEqual([
    { approved: 0 },
  ]);

  // The window has closed, so these wait for the next day's.
  await desk.moveClock({ hours: 3 });
  await add("late", 3);
  await draft();
  expect(await desk.sql("select 1 from approvals where decided_by = 'allowance:mail-draft'")).toHaveLength(6);
  await desk.decide(drafts.find(({ lawful }) => !lawful).id, "reject");
  await desk.advance({ hours: 21 });
  expect(reached("late")).toBe(0);
  expect(await desk.sql("select 1 from outbox where reason like 'By now it would need approval%'")).toHaveLength(2);
});

test("a reply that an opt-out overtakes asks for no decision", async () => {
  const desk = await startMailDesk({
    at: new Date("2027-02-02T02:00Z"),
    documents: { "playbooks/content-engine.md": null },
  });
  await desk.writeIn("owl@reader.example", "Is an interview free of cost?");
  await desk.writeIn("owl@reader.example", "Please unsubscribe me.");
  await desk.advance({ hours: 6 });
  expect(await desk.list("mail_outbox")).toMatchObject([
    { state: "failed", reason: expect.stringContaining("opt-out") },
  ]);
  expect(await desk.list("inbox_list")).toEqual([]);
});
