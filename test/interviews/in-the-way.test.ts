import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { answerTo } from "../../local/stand-ins/mail/post.ts";
import { type MailDesk, startMailDesk } from "../support/mail.ts";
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

const ADA = "ada@bakery.example";

async function startInterviewDesk() {
  const desk = await startMailDesk({ settings: OPEN_WINDOWS, documents: INTERVIEW_PLAYBOOKS });
  desk.outside.web.set(SITE, HOME);
  return desk;
}

async function asked() {
  const desk = await startInterviewDesk();
  const id = await startInterview(desk, ADA);
  return { desk, id, shown: () => desk.call("interview_show", { id }) };
}

const theContact = async (desk: MailDesk) => ({ kind: "contact", id: (await desk.list("contact_list"))[0].id });

test("an answer by hand settles the mail and lets the interview go on, and a take-over holds its mails", async () => {
  const { desk, id, shown } = await asked();
  await desk.answer(ADA, "Who reads this?");
  const { threadId } = await shown();
  expect(await desk.open("mail")).toHaveLength(1);
  expect((await desk.person("thread_write", { id: threadId, text: "Bakers do." })).message).toContain("goes on");
  expect([await desk.open("mail"), await desk.list("mail_inbox", { state: "person" })]).toEqual([[], []]);
  await desk.answer(ADA, "1. We rise before the sun.");
  const first = linkOf(desk, ADA);
  expect(first).toContain("/interview/");

  await desk.call("thread_take", { id: threadId });
  await desk.call("interview_answer", { id, text: "1. We rise with the sun." });
  await desk.drain();
  expect([linkOf(desk, ADA), (await shown()).waits]).toEqual([first, expect.stringContaining("taken its thread over")]);
  await desk.person("thread_release", { id: threadId });
  await desk.advance();
  expect((await openPage(desk, linkOf(desk, ADA))).html).toContain("with the sun");
  expect([linkOf(desk, ADA) === first, await desk.open("escalation")]).toEqual([false, []]);
});

test("answers typed into the quoted questions become the text", async () => {
  const { desk, shown } = await asked();
  const reply = answerTo(lastMail(desk, ADA), "Thanks, all done.");
  await desk.outside.mail.post.send({
    ...reply,
    text: reply.text.replace(/^> 1\. .*$/m, "$&\n> We rise before the sun."),
  });
  await desk.drain();
  expect((await shown()).text.exchanges).toMatchObject([{ passages: ["We rise before the sun."] }]);
});

test("a contact in the trash keeps their interview whole at each stage, and a withdrawn one's inbox entry opens", async () => {
  const { desk, id, shown } = await asked();
  const contact = await theContact(desk);
  await desk.call("trash_put", contact);
  await desk.answer(ADA, "1. We rise before the sun.");
  await desk.advance({ days: 2 });
  expect(await shown()).toMatchObject({
    stage: "writing",
    stuck: null,
    waits: expect.stringContaining("in the trash"),
  });
  await desk.call("trash_restore", contact);
  await desk.advance();
  await confirm(desk, ADA);

  await desk.call("trash_put", contact);
  await desk.advance({ minutes: 10 });
  await desk.call("trash_restore", contact);
  expect(await shown()).toMatchObject({ stage: "publishing", waits: null, writings: [expect.anything()] });

  const [entry] = await desk.open("article");
  await desk.call("interview_withdraw", { id });
  expect(await desk.call("approval_show", { id: entry.id })).toMatchObject({
    title: "An interview that was withdrawn",
    view: { blocks: [{ label: "Deleted" }] },
  });
});

test("a stranger's opt-out in their name only holds an interview, and their own ends it even while it rests", async () => {
  const { desk, id, shown } = await asked();
  await desk.writeIn("form@publisher.example", "Please unsubscribe me.", { headers: { "Reply-To": ADA } });
  await desk.advance({ days: 8 });
  expect(await shown()).toMatchObject({ stage: "asked", silence: "none", waits: expect.stringContaining("lifted") });
  expect(JSON.stringify(await desk.call("worklist_list"))).toContain(`interviews/${id}`);
  await desk.person("suppression_lift", { target: ADA });
  await desk.advance();
  expect(lastMail(desk, ADA).text).toContain("In case it got lost");

  await desk.advance({ days: 8 });
  for (let n = 0; n < 2; n++) await desk.person("interview_resume", { id });
  await desk.drain();
  expect(desk.mailbox.to(ADA)).toHaveLength(3);
  await desk.advance({ days: 8 });
  expect((await shown()).silence).toBe("resting");
  await fetch(lastMail(desk, ADA).headers["list-unsubscribe"]!.slice(1, -1), { method: "POST" });
  await desk.advance();
  expect((await shown()).stage).toBe("withdrawn");
});

test("once an interview has begun, no mail asks for one", async () => {
  const desk = await startInterviewDesk();
  await desk.addContact(ADA);
  await desk.run("outreach-sender");
  expect(await desk.open("mail-draft")).toHaveLength(1);
  await startInterview(desk, ADA, { questionsOn: "2027-06-01" });
  await startInterview(desk, "beat@bakery.example", { questionsOn: "2027-06-01" });
  await desk.run("outreach-sender");
  expect(await desk.open("mail-draft")).toEqual([]);
});

test("a confirmed interview says that the daily limit holds it, and goes on when that is raised", async () => {
  const { desk, shown } = await asked();
  await desk.answer(ADA, "1. We rise before the sun.");
  await desk.edit("settings.yaml", (body) => stringify({ ...parse(body), articles: { perDay: 0 } }));
  await confirm(desk, ADA);
  expect(await shown()).toMatchObject({ stage: "confirmed", waits: expect.stringContaining("articles.perDay") });

  await desk.edit("settings.yaml", (body) => body.replace("perDay: 0", "perDay: 1"));
  await desk.drain();
  expect(await shown()).toMatchObject({ stage: "publishing", waits: null });

  await desk.run("search-index");
  expect(await desk.list("source_search", { query: "rise" })).toEqual([]);
});
