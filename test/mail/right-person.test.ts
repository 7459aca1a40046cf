import { expect, test } from "vitest";
import { LOCAL_ADDRESS } from "../../local/services/mail.ts";
import { bounceOf } from "../../local/stand-ins/mail/post.ts";
import { type MailDesk, OPERATOR, startMailDesk } from "../support/mail.ts";

const [ADA, FORM, GROUP] = ["ada@bakery.example", "form@publisher.example", "info@nightdesk.example"];
const QUESTION = "Does it name sources?";
const replyTo = (address: string) => ({ headers: { "Reply-To": address } });
const reasons = async (desk: MailDesk) => (await desk.list("suppression_list")).map(({ reason }) => reason);
const viewOf = async (desk: MailDesk, kind: string) =>
  (await desk.call("approval_show", { id: (await desk.open(kind)).at(-1).id })).view;

test("a form's writer is answered once a person agrees, and learns nothing that is on file", async () => {
  const desk = await startMailDesk();
  await desk.addContact(ADA, { name: "Secret Bakery" });
  await desk.writeIn(FORM, QUESTION, replyTo(ADA));
  expect(desk.mailbox.all).toEqual([]);
  expect(await desk.list("mail_inbox")).toMatchObject([{ sender: FORM, writer: ADA }]);
  const [draft] = await desk.open("mail-draft");
  expect(draft.why).toContain("through a form");
  await desk.decide(draft.id, "approve");
  expect(desk.mailbox.all.map(({ to }) => to)).toEqual([ADA]);

  const { transcripts } = await desk.call("contact_export", { email: ADA });
  expect(JSON.stringify(transcripts)).toContain(QUESTION);
  expect(JSON.stringify(transcripts)).not.toContain("Secret Bakery");
});

test("a stored contact is answered at their own address, whatever Reply-To says", async () => {
  const desk = await startMailDesk();
  await desk.addContact(ADA);
  await desk.writeIn(ADA, QUESTION, replyTo("other@elsewhere.example"));
  expect(desk.mailbox.all.map(({ to }) => to)).toEqual([ADA]);
});

test("a form that sends from our own address keeps a privacy request's deadline, with or without a writer", async () => {
  const desk = await startMailDesk();
  await desk.writeIn(LOCAL_ADDRESS, "Under the GDPR, send me my data.", replyTo("beat@dairy.example"));
  expect(JSON.stringify(await viewOf(desk, "mail"))).toContain("in the name of beat@dairy.example");
  await desk.writeIn(LOCAL_ADDRESS, "Name: Cleo. Please erase my data.");
  expect((await desk.open("mail")).map(({ title }) => title)).toEqual(
    Array(2).fill("A privacy mail needs you by 2027-03-02"),
  );
});

test("an opt-out through a group holds the writer's mail until a person lifts that, and spares the group", async () => {
  const desk = await startMailDesk();
  await desk.addContact(ADA);
  await desk.run("outreach-sender");
  const headers = { "Reply-To": ADA, Precedence: "list", "List-ID": "<info.nightdesk.example>" };
  await desk.writeIn(GROUP, "Please unsubscribe me.", { headers });
  expect([await reasons(desk), await desk.open("mail-draft")]).toEqual([["held"], []]);
  expect(await desk.list("contact_list")).toMatchObject([{ email: ADA, suppressed: true }]);

  const [lift] = (await viewOf(desk, "mail")).actions;
  await desk.person(lift.operation, lift.input);
  expect(await reasons(desk)).toEqual([]);
  await desk.writeIn(GROUP, "Please unsubscribe me!", { headers });
  await desk.writeIn(ADA, "Please unsubscribe me.");
  await expect(desk.person(lift.operation, lift.input)).rejects.toMatchObject({ code: "FINAL" });
});

test("no opt-out is applied to an address of the owner's, and a person is told", async () => {
  const desk = await startMailDesk({ settings: { mail: { operator: OPERATOR } } });
  await desk.writeIn(OPERATOR, "Please unsubscribe me.", { subject: "Fwd: Your mails" });
  await desk.writeIn(GROUP, "Please unsubscribe me.");
  await desk.writeIn(FORM, "Please unsubscribe me.", replyTo(OPERATOR));
  await desk.writeIn(OPERATOR, QUESTION);
  const link = desk.mailbox.to(OPERATOR).find(({ subject }) => subject === "Re: Hello")!.headers["list-unsubscribe"]!;
  expect(await (await fetch(link.slice(1, -1), { method: "POST" })).text()).toContain("is not unsubscribed");
  expect(await reasons(desk)).toEqual([]);
  expect(await desk.open("mail")).toMatchObject(Array(3).fill({ why: expect.stringContaining("Find out who") }));
});

test("a no that asks us to come back reaches a person, and a plain no does not", async () => {
  const desk = await startMailDesk();
  await desk.writeIn(ADA, "No, thank you.");
  expect(await desk.open("mail")).toEqual([]);
  await desk.writeIn(ADA, "No, thank you. Please ask again in May.");
  expect([(await desk.open("mail")).length, desk.mailbox.all]).toEqual([1, []]);
});

test("an answer by hand says that it takes over, and settles all but a privacy request", async () => {
  const desk = await startMailDesk();
  await desk.writeIn(ADA, "I am a journalist.", { messageId: "<1@bakery.example>" });
  await desk.writeIn(ADA, "Send me my data.", { inReplyTo: "<1@bakery.example>" });
  const [action] = (await viewOf(desk, "mail")).actions;
  expect(action.label).toContain("Take over");
  const { message } = await desk.person(action.operation, { ...action.input, text: "Who is asking?" });
  expect(message).toMatch(/The thread is yours.*privacy request keeps its deadline/);
  expect(await desk.list("mail_inbox", { state: "person" })).toMatchObject([{ class: "privacy" }]);
  expect(await desk.open("mail")).toMatchObject([{ title: expect.stringContaining("privacy") }]);

  await desk.writeIn(ADA, QUESTION);
  expect((await desk.list("thread_list")).map(({ takenOver }) => takenOver)).toEqual([false, true]);
  expect(desk.mailbox.to(ADA)).toHaveLength(2);
});

test("never to write to an address or its domain closes their drafts", async () => {
  const desk = await startMailDesk({ settings: { outreach: { batch: 3 } } });
  for (const email of [ADA, "beat@shop.dairy.example", "cleo@mill.example"]) await desk.addContact(email);
  await desk.run("outreach-sender");
  for (const target of [ADA, "dairy.example"]) await desk.call("suppression_add", { target });
  const [left, ...more] = await desk.open("mail-draft");
  await desk.decide(left.id, "approve");
  expect([more, desk.mailbox.all.map(({ to }) => to)]).toEqual([[], ["cleo@mill.example"]]);
});

test.each([
  [3, "its conversation", (n: number) => `bot@help${n}.example`, true],
  [5, "its domain", (n: number) => `ticket-${n}@help.example`, false],
  [3, "its address", () => "bot@help.example", false],
])("a responder gets %i replies if it keeps %s, and others are still answered", async (replies, _, from, refers) => {
  const desk = await startMailDesk();
  for (let n = 0; n <= replies; n++) {
    const ours = refers && desk.mailbox.all.at(-1);
    await desk.writeIn(
      from(n),
      QUESTION,
      ours ? { headers: { References: `${ours.headers.references} ${ours.messageId}` } } : {},
    );
  }
  expect(desk.mailbox.all).toHaveLength(replies);
  await desk.writeIn(ADA, QUESTION);
  expect(desk.mailbox.to(ADA)).toHaveLength(1);
});

test("a permanent bounce in any wording ends follow-ups, and one on another day suppresses", async () => {
  const desk = await startMailDesk({ settings: { outreach: { restDays: 1 } } });
  const [gone, busy] = [ADA, "beat@dairy.example"];
  const bounce = async (address: string, status: string) => {
    const mail = desk.mailbox.to(address).at(-1)!;
    const raw = bounceOf(mail)
      .replaceAll("5.1.1", status)
      .replace(/550 .*/, "Postkassen svarer ikke");
    await desk.outside.mail.post.deliver(raw, { from: "mailer-daemon@mailbox.example", to: mail.replyTo! });
  };
  for (const email of [gone, busy]) await desk.addContact(email);
  await desk.reachOut();
  const [{ id }] = await desk.list("thread_list", { address: gone });
  await bounce(gone, "5.0.0");
  await bounce(gone, "5.0.0");
  await bounce(busy, "4.4.7");
  expect(await reasons(desk)).toEqual([]);

  await desk.sql("update contacts set last_mail_at = last_mail_at - 2 * 864e5");
  await desk.sql("update outbound_mails set claimed_at = claimed_at - 2 * 864e5");
  await desk.reachOut();
  expect([gone, busy].map((address) => desk.mailbox.to(address).length)).toEqual([1, 2]);

  await desk.person("thread_write", { id, text: "Are you there?" });
  await desk.drain();
  await bounce(gone, "5.0.0");
  expect(await reasons(desk)).toEqual(["bounce"]);
});

test("the unsubscribe page speaks the mail's language, and knows who has left", async () => {
  const desk = await startMailDesk();
  await desk.addContact(ADA, { language: "fr" });
  await desk.reachOut();
  const url = desk.mailbox.to(ADA)[0]!.headers["list-unsubscribe"]!.slice(1, -1);
  const opened = async (link: string) => (await fetch(link)).text();
  expect(await opened(url)).toMatch(/lang="fr".*<form/);
  await desk.answer(ADA, "stop");
  expect(await opened(url)).toMatch(/lang="fr"(?!.*<form).*désinscription est enregistrée/);
  expect(await opened(url.replace("/fr/", "/"))).toContain("You are unsubscribed");
});

test("an erasure while a mail is on its way leaves no copy of it", async () => {
  const desk = await startMailDesk({ settings: { mail: { operator: OPERATOR } } });
  await desk.addContact(ADA);
  desk.mailbox.onCall = async (moment, { to }) => {
    if (moment === "after" && to === ADA) await desk.call("contact_erase", { email: ADA });
  };
  await desk.reachOut();
  expect(desk.mailbox.all.map(({ to }) => to)).toEqual([ADA]);
  expect(await desk.sql("select recipient from outbound_mails")).toEqual([]);
  expect(await desk.sql("select state from outbox where kind = 'mail'")).toEqual([{ state: "done" }]);
});

test("a contact who asks what is on file is told what the site shows", async () => {
  const desk = await startMailDesk({ settings: { directory: { enabled: true } } });
  await desk.addContact(ADA, { city: "St. Gallen" });
  const [{ id }] = await desk.sql("select id from organisations");
  await desk.person("profile_publish", { id });
  await desk.person("profile_edit", { id, city: "Winterthur" });
  await desk.sql("update organisations set description = 'From an import that nobody has published.'");
  await desk.writeIn(ADA, QUESTION);
  await desk.answer(ADA, "Which city do you have on file?");
  const told = JSON.stringify((await desk.call("contact_export", { email: ADA })).transcripts);
  expect(new Set(told.match(/Winterthur|St\. Gallen|From an import/g))).toEqual(new Set(["Winterthur"]));
});
