import { afterAll, beforeAll, expect, test } from "vitest";
import { pdfText, samplePdf } from "../../core/corpus/readers/testing/sample-pdf.ts";
import { LOCAL_ADDRESS } from "../../local/services/mail.ts";
import { answerTo } from "../../local/stand-ins/mail/post.ts";
import { type MailDesk, openMailDesk } from "../support/mail.ts";
import {
  confirm,
  HOME,
  INTERVIEW_PLAYBOOKS,
  lastMail,
  linkOf,
  OPEN_WINDOWS,
  openPage,
  SITE,
  startInterview,
} from "./support.ts";
import { allRows, linksInReach } from "./token-reach.ts";

let desk: MailDesk;
beforeAll(async () => {
  desk = await openMailDesk({
    settings: { ...OPEN_WINDOWS, articles: { perDay: 20 } },
    documents: INTERVIEW_PLAYBOOKS,
  });
  desk.outside.web.set(SITE, HOME);
});
afterAll(() => desk.close());

const shown = (id: string) => desk.call("interview_show", { id });

const asked = (email: string, more = {}) => startInterview(desk, email, more);

/** The tables that hold this text. */
async function tablesWith(text: string) {
  return Object.entries(await allRows(desk)).flatMap(([name, rows]) =>
    JSON.stringify(rows).includes(text) ? [name] : [],
  );
}

test("no token can find the link, however it comes back, and no such mail keeps the person from confirming", async () => {
  const ida = "ida@bakery.example";
  await asked(ida);
  await desk.answer(ida, "1. We rise before the sun.");
  const { post } = desk.outside.mail;
  const offer = lastMail(desk, ida);
  const quoting = answerTo(offer, "Is this safe to open?");
  await post.send({ ...quoting, headers: { "Auto-Submitted": "auto-replied" } });
  await post.send(quoting);
  const attachments = [{ filename: "mail.txt", content: offer.text }];
  await post.send({
    ...quoting,
    from: "colleague@bakery.example",
    to: LOCAL_ADDRESS,
    subject: "Fwd: Look",
    attachments,
  });
  await desk.writeIn("reader@example.org", "What does an interview cost?");

  const { links, operations } = await linksInReach(desk, ida);
  expect(operations).toEqual(
    expect.arrayContaining(["mail_show", "thread_show", "run_show", "interview_show", "contact_export"]),
  );
  expect(links).toEqual([]);
  await (await confirm(desk, ida)).send({ choice: "withdraw" });
});

test.each([
  ["signed", async (id: string) => fetch((await desk.call("mail_show", { id })).raw)],
  ["backup", (id: string) => desk.client(false).send(`/api/backups/download?key=mail/${id}.eml`)],
])("a link that a raw mail may show stops confirming once that is fetched as a %s file", async (name, fetchRaw) => {
  const [early, late] = [`early-${name}@bakery.example`, `late-${name}@bakery.example`];
  await asked(early);
  await desk.answer(early, "1. We rise before the sun.");
  await asked(late);
  const attachments = [{ filename: "screenshot.png", content: "Any picture may show it" }];
  await desk.outside.mail.post.send({ from: "reader@example.org", to: LOCAL_ADDRESS, subject: name, attachments });
  const [picture] = await desk.list("mail_inbox");
  await desk.advance({ minutes: 1 });
  await desk.answer(late, "1. We rise before the sun.");

  expect(await (await fetchRaw(picture.id)).text()).toContain("screenshot.png");
  expect((await (await openPage(desk, linkOf(desk, early))).send({ choice: "confirm" })).status).toBe(202);
  for (const address of [early, late]) await (await confirm(desk, address)).send({ choice: "withdraw" });
});

test("the link to an earlier text brings a fresh one as a reply, even in a thread that was taken over", async () => {
  const ivo = "ivo@bakery.example";
  await asked(ivo);
  await desk.answer(ivo, "1. We rise before the sun.");
  const outdated = linkOf(desk, ivo);
  await (await openPage(desk, outdated)).send({ choice: "correct", corrections: "1. We rise with the sun." });
  await desk.call("thread_take", { id: (await desk.list("thread_list", { address: ivo }))[0].id });
  const sent = desk.mailbox.to(ivo).length;
  for (let n = 0; n < 2; n++)
    expect(await (await openPage(desk, outdated)).send({ choice: "confirm" })).toMatchObject({
      status: 202,
      html: expect.stringContaining("fresh link"),
    });
  expect(desk.mailbox.to(ivo)).toHaveLength(sent + 1);
  await (await confirm(desk, ivo)).send({ choice: "withdraw" });
});

test("the person corrects and confirms by their link alone, once, and an edit after that is caught", async () => {
  const ada = "ada@bakery.example";
  const id = await asked(ada);
  const content = Buffer.from(samplePdf([pdfText("1. We feed the marmalade starter twice a day.", 700)]));
  await desk.answer(ada, "Yes, see the file.", { attachments: [{ filename: "answers.pdf", content }] });
  expect(await tablesWith("marmalade")).toEqual(["interviews"]);
  const link = linkOf(desk, ada);
  await desk.answer(ada, `Is ${link} safe to open?`);
  expect(await tablesWith(link.split(".")[1]!)).toEqual([]);
  expect((await openPage(desk, `${link.slice(0, -1)}x`)).status).toBe(404);

  const first = await openPage(desk, link);
  expect(await first.send({ choice: "confirm", corrections: "Not <b>twice" })).toMatchObject({
    status: 422,
    html: expect.stringContaining("Not &lt;b&gt;twice"),
  });
  expect((await first.send({ choice: "confirm", logo: new Blob(["no picture"]) })).status).toBe(422);
  await first.send({ choice: "correct", corrections: "1. We feed the marmalade starter <once> a day." });
  expect((await first.send({ choice: "confirm" })).status).toBe(409);

  const second = await openPage(desk, linkOf(desk, ada));
  expect(second.html).toContain("starter &lt;once&gt; a day");
  const clicks = await Promise.all([second.send({ choice: "confirm" }), second.send({ choice: "confirm" })]);
  expect(clicks.map(({ status }) => status).sort((a, b) => a - b)).toEqual([303, 409]);
  expect(await desk.open("article")).toHaveLength(1);

  const { articleId } = await shown(id);
  const { view, revision } = await desk.call("article_show", { id: articleId });
  await desk.call("article_edit", { id: articleId, revision, text: view.editable.replace("We feed", "We never feed") });
  await desk.drain();
  expect(await desk.open("failed-claims")).toHaveLength(1);

  await second.send({ choice: "withdraw" });
  await desk.advance();
  expect(await desk.open("failed-claims")).toEqual([]);
  expect(await tablesWith("marmalade")).toEqual([]);
});

test("pasted answers are written up, and export and erasure cover them", async () => {
  const email = "ben@bakery.example";
  const id = await asked(email, { language: "de" });
  await desk.call("interview_answer", { id, text: "\uFEFF1. Wir backen mit Quitten.\r\n" });
  await desk.drain();
  const link = linkOf(desk, email);
  expect((await openPage(desk, link)).html).toMatch(/lang="de"[\s\S]*Ihr Interview[\s\S]*Quitten/);
  expect((await desk.call("contact_export", { email })).interviews[0].writings).toEqual([
    { kind: "answers", text: "1. Wir backen mit Quitten." },
  ]);
  await desk.call("contact_erase", { email });
  expect(await tablesWith("Quitten")).toEqual([]);
  expect((await openPage(desk, link)).status).toBe(404);
});

test("a token cannot start one without consent, and a missing website reaches a person", async () => {
  const email = "cleo@nowhere.example";
  await desk.addContact(email, { basis: "none" });
  await expect(desk.call("interview_start", { email })).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  const { id } = await desk.person("interview_start", { email });
  await desk.drain();
  expect(await desk.open("escalation")).toMatchObject([{ cause: expect.stringContaining("no website") }]);
  const stuck = (await desk.list("worklist_list")).filter(({ kind }) => kind === "stuck-interview");
  expect(stuck).toMatchObject([{ action: { input: { id } } }]);
  await desk.run("feature-pipeline");
  expect(await desk.sql("select retries from interviews where id = ?", id)).toEqual([{ retries: 1 }]);
  await desk.call("interview_withdraw", { id });
  expect(await desk.open("escalation")).toEqual([]);
});

test("an organisation that has only an address for a name is not researched until it has a name", async () => {
  const email = "uma@home.example";
  await desk.addContact(email, { name: email, website: SITE });
  const { id } = await desk.call("interview_start", { email, questions: 1 });
  await desk.drain();
  expect(await shown(id)).toMatchObject({ stage: "research", stuck: expect.stringContaining("name") });
  await desk.addContact(email, { name: "Sample Oven", website: SITE });
  await desk.call("interview_resume", { id });
  await desk.drain();
  expect(await shown(id)).toMatchObject({ stage: "asked", organisation: "Sample Oven" });
  await desk.call("interview_withdraw", { id });
});

test("one who wants to hear more goes to a person, and the wished days are kept", async () => {
  const hal = "hal@bakery.example";
  await desk.addContact(hal, { website: SITE });
  await desk.reachOut();
  await desk.answer(hal, "Yes, but I would like to hear more. 1 question, and not before 2027-02-10 please.");
  const [{ id }] = await desk.list("interview_list");
  expect(await shown(id)).toMatchObject({ stage: "accepted", silence: "resting", wishes: { publishOn: "2027-02-10" } });
  expect(await desk.open("escalation")).toMatchObject([{ title: expect.stringContaining("has not agreed yet") }]);
  expect(desk.mailbox.to(hal)).toHaveLength(1);

  await expect(desk.call("interview_resume", { id })).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  await desk.person("interview_resume", { id });
  await desk.drain();
  expect(await desk.open("escalation")).toEqual([]);
  await desk.answer(hal, "1. The oven never cools.");
  await confirm(desk, hal);
  await desk.decide((await desk.open("article"))[0].id, "approve");
  const { articleId } = await shown(id);
  expect(await desk.sql("select stage, due_at from assignments where article_id = ?", articleId)).toEqual([
    { stage: "scheduled", due_at: Date.parse("2027-02-10T06:00+01:00") },
  ]);
  await desk.call("interview_withdraw", { id });
});

test("a no stops it, and a mail that has not left yet is called back", async () => {
  const [dora, emil] = ["dora@bakery.example", "emil@bakery.example"];
  const declined = await asked(dora);
  await desk.answer(dora, "No, thank you, I have changed my mind.");
  expect((await shown(declined)).stage).toBe("withdrawn");

  await desk.edit("settings.yaml", (body) => body.replace("mail:\n", "mail:\n  perDay: 1\n"));
  const id = await asked(emil);
  expect(await desk.sql("select 1 from outbox where kind = 'mail' and state = 'pending'")).toHaveLength(1);
  await desk.call("interview_withdraw", { id });
  expect(await desk.sql("select 1 from outbox where kind = 'mail' and state = 'pending'")).toEqual([]);
  await desk.edit("settings.yaml", (body) => body.replace("  perDay: 1\n", ""));
});

test("silence gets one reminder and then rests, a late answer wakes it, a wished day is kept and a link expires", async () => {
  await desk.call("switch_off", { name: "outreach" });
  const [finn, gia] = ["finn@bakery.example", "gia@bakery.example"];
  const id = await asked(finn);
  const later = await asked(gia, { questionsOn: "2027-02-15" });
  await desk.advance({ days: 7, minutes: 1 });
  expect(lastMail(desk, finn).text).toContain("we will not remind you again");
  expect(desk.mailbox.to(gia)).toEqual([]);
  await desk.advance({ days: 7, minutes: 1 });
  expect(await shown(id)).toMatchObject({ stage: "asked", silence: "resting" });
  expect([finn, gia].map((address) => desk.mailbox.to(address).length)).toEqual([2, 1]);

  await desk.answer(finn, "1. The bicycle is faster than a van.");
  await desk.call("interview_withdraw", { id: later });
  await desk.advance({ days: 7, minutes: 1 });
  expect(lastMail(desk, finn).text).toMatch(/ready for you to read:\s+http\S+\/interview\//);
  expect((await openPage(desk, linkOf(desk, finn))).status).toBe(200);
  await desk.advance({ days: 31 });
  expect(await shown(id)).toMatchObject({ stage: "review", silence: "resting" });
  expect(desk.mailbox.to(finn)).toHaveLength(4);
  expect((await openPage(desk, linkOf(desk, finn))).status).toBe(404);
  await desk.person("interview_resume", { id });
  await desk.drain();
  expect((await openPage(desk, linkOf(desk, finn))).status).toBe(200);
});

test("a restore revives neither a withdrawal, nor an erasure, nor a link's power to confirm", async () => {
  const [finn, jo, kim] = ["finn@bakery.example", "jo@bakery.example", "kim@bakery.example"];
  const [withdrawn] = [await asked(jo), await asked(kim)];
  await desk.call("interview_answer", { id: withdrawn, text: "1. We bake with juniper." });
  await desk.call("interview_answer", {
    id: (await desk.list("interview_list"))[0].id,
    text: "1. We bake with kumquats.",
  });
  await desk.drain();
  const page = await confirm(desk, jo);
  // Like a live one, it has no deadline that would bring it up again.
  await desk.sql("update interviews set due_at = null where id = ?", withdrawn);
  const { id } = await desk.call("backup_create");
  await desk.drain();

  await page.send({ choice: "withdraw" });
  await desk.call("contact_erase", { email: kim });
  await desk.call("backup_restore", { id });
  await desk.drain();
  await desk.decide((await desk.open("restore"))[0].id, "approve");
  await desk.advance();
  expect(await desk.sql("select state from restores")).toEqual([{ state: "done" }]);
  expect((await shown(withdrawn)).stage).toBe("withdrawn");
  expect(JSON.stringify(await allRows(desk)).match(/juniper|kumquats/)?.[0]).toBeUndefined();
  expect((await (await openPage(desk, linkOf(desk, finn))).send({ choice: "confirm" })).status).toBe(202);
  const { total } = await (await fetch(`${desk.stack.url}/api/agent-status`)).json();
  expect([total]).toMatchObject(
    await desk.sql(`select (select count(*) from organisations) as organisations,
      (select count(*) from inbound_mails where kind = 'human' and state != 'duplicate') as inbound`),
  );
  expect(desk.logged).toEqual([]);
});
