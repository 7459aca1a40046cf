import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DAY } from "../../core/base/time.ts";
import { LOCAL_ADDRESS } from "../../local/services/mail.ts";
import { bounceOf } from "../../local/stand-ins/mail/post.ts";
import { until } from "../support/desk.ts";
import { type MailDesk, openMailDesk, startMailDesk } from "../support/mail.ts";

const NO_SCHEDULES = { "playbooks/content-engine.md": null, "playbooks/inbound-handler.md": null };
const outreachIsOn = async (desk: MailDesk) =>
  (await desk.list("switch_list")).find(({ name }) => name === "outreach").enabled;

test("mail without consent goes by SMTP, after its test and with approval, and follow-ups end with a reply", async () => {
  const desk = await startMailDesk({ documents: { "playbooks/content-engine.md": null } });
  for (const name of ["ada", "bob", "cy"])
    await desk.addContact(`${name}@firm.example`, { basis: "editorial", country: "CH" });
  expect(await desk.run("outreach-sender")).toMatchObject({ state: "queued", code: "SMTP_UNTESTED", cost: 0 });
  await desk.passSmtpTest();

  await desk.run("outreach-sender");
  const drafts = await desk.open("mail-draft");
  expect(drafts).toHaveLength(2);
  expect(desk.mailbox.all).toHaveLength(2);
  await desk.decide(drafts[0].id, "approve", { edit: "Dear Ada, may we ask you something?" });
  await desk.decide(drafts[1].id, "reject", { note: "Too stiff." });
  const first = desk.mailbox.all[2]!;
  expect(desk.mailbox.all).toHaveLength(3);
  expect(first).toMatchObject({ transport: "smtp", headers: { "auto-submitted": "auto-generated" } });
  expect(first.text).toMatch(/^Dear Ada[\s\S]*written by an AI[\s\S]*1 Sample Street[\s\S]*\/mail\/unsubscribe\//);

  await desk.run("outreach-sender");
  expect(await desk.open("mail-draft")).toHaveLength(1);
  const [run] = await desk.list("run_list", { task: "outreach-sender" });
  expect(JSON.stringify(await desk.call("run_show", { id: run.id, transcript: true }))).toContain("Too stiff.");

  await desk.moveClock({ days: 3 });
  await desk.reachOut();
  expect(desk.mailbox.to(first.to)).toHaveLength(1);
  await desk.moveClock({ days: 3 });
  await desk.reachOut();
  expect(desk.mailbox.to(first.to)[1]?.headers["in-reply-to"]).toBe(first.messageId);

  await desk.answer(first.to, "No thank you, not this year.");
  await desk.moveClock({ days: 7 });
  await desk.reachOut();
  expect(desk.mailbox.to(first.to)).toHaveLength(2);
  expect(desk.logged).toEqual([]);
});

test("unsupervised, the first mail and a doubtful basis still wait, the cap is 5, and three dead addresses pause it", async () => {
  const settings = { outreach: { approval: false, batch: 1, allowed: ["CH:editorial"] } };
  const desk = await startMailDesk({ settings, documents: NO_SCHEDULES });
  await desk.passSmtpTest();
  for (let n = 0; n < 8; n++) await desk.addContact(`swiss${n}@firm.example`, { basis: "editorial", country: "CH" });
  const reached = () => desk.mailbox.all.filter(({ to }) => to.endsWith("@firm.example"));
  await desk.run("outreach-sender");
  expect(reached()).toEqual([]);
  await desk.decide((await desk.open("mail-draft"))[0].id, "approve");
  await desk.addContact("german@firm.example", { basis: "editorial", country: "DE" });
  await desk.run("outreach-sender");
  expect(reached()).toHaveLength(5);

  await desk.moveClock({ days: 1 });
  await desk.run("outreach-sender");
  expect(reached()).toHaveLength(8);
  expect(await desk.open("mail-draft")).toMatchObject([{ why: expect.stringContaining("not consented") }]);

  const bounce = (raw: string) =>
    desk.outside.mail.post.deliver(raw, { from: "editor@mailbox.example", to: LOCAL_ADDRESS });
  for (const mail of reached()) await bounce(bounceOf({ ...mail, messageId: "<forged@hostile.example>", headers: {} }));
  expect(await desk.list("suppression_list")).toEqual([]);
  for (const mail of [reached()[0]!, reached()[0]!, reached()[1]!]) await bounce(bounceOf(mail));
  expect(await outreachIsOn(desk)).toBe(true);
  await bounce(bounceOf(reached()[2]!));
  expect(await outreachIsOn(desk)).toBe(false);
  expect(await desk.list("suppression_list")).toHaveLength(3);
  expect(await desk.open("escalation")).toContainEqual(
    expect.objectContaining({ title: "Outreach has paused itself" }),
  );
});

test.for(["cloudflare", "resend"])(
  "mail with consent goes by %s, whose bounces suppress and whose complaint pauses",
  async (transport) => {
    const desk = await startMailDesk({ account: { transport } });
    for (const name of ["ada", "bob"]) await desk.addContact(`${name}@firm.example`);
    await desk.reachOut();
    expect(desk.mailbox.all).toMatchObject([{ transport }, { transport }]);

    async function report(type: string, id: string, suppressed: number) {
      const event = { type: `email.${type}`, data: { email_id: id, bounce: { type: "Permanent" } } };
      if (transport === "resend")
        await fetch(desk.outside.mail.resend.webhook(`${desk.stack.url}/mail/resend/main`, event));
      else {
        const queue = await desk.stack.runtime.miniflare.getQueueProducer("MAIL_EVENTS");
        await queue.send({
          type: `cf.email.sending.message.${type}`,
          payload: { messageId: id, bounce: { type: "hard" } },
        });
      }
      await until(async () => (await desk.list("suppression_list")).length === suppressed);
    }
    await report("bounced", desk.mailbox.all[0]!.id, 1);
    expect(await outreachIsOn(desk)).toBe(true);
    await report("complained", desk.mailbox.all[1]!.id, 2);
    await until(async () => !(await outreachIsOn(desk)));
    await expect(desk.person("suppression_lift", { target: desk.mailbox.all[1]!.to })).rejects.toMatchObject({
      code: "FINAL",
    });
    await desk.person("suppression_lift", { target: desk.mailbox.all[0]!.to });
  },
);

test("a schedule that misses its window warns, and the gate decides at the moment of sending", async () => {
  // Maundy Thursday at noon. Good Friday and Easter Monday are holidays in Zurich.
  const desk = await startMailDesk({ at: new Date("2027-03-25T11:00:00Z"), documents: NO_SCHEDULES });
  const saved = await desk.edit("playbooks/outreach-sender.md", (body) => body.replace("30 9 * * 1-5", "0 14 1 1 *"));
  expect(saved.message).toContain("never runs between 09:30 and 11:30");
  await expect(desk.edit("settings.yaml", (body) => `${body}\nmail: { region: Atlantis }`)).rejects.toThrow(/CH-ZH/);

  await desk.addContact("ada@firm.example");
  await desk.addContact("bob@sales.other.example");
  await desk.reachOut();
  expect((await desk.list("mail_outbox"))[0].reason).toContain("opens on 2027-03-30 at 09:30");
  await desk.call("suppression_add", { target: "other.example" });
  await desk.advance({ days: 4, hours: 21 });
  expect(desk.mailbox.all.map(({ to }) => to)).toEqual(["ada@firm.example"]);
  expect(await desk.list("mail_outbox")).toContainEqual(
    expect.objectContaining({ state: "failed", reason: expect.stringContaining("suppressed") }),
  );
});

describe("the record of what was sent", () => {
  let desk: MailDesk;
  beforeAll(async () => {
    desk = await openMailDesk({ documents: NO_SCHEDULES });
  });
  afterAll(() => desk.close());

  let planted = 0;
  /** Mails to `n@planted.example` under the id `n`, counting up. Gives the last id. */
  async function plant(
    count: number,
    { daysAgo = 0, purpose = "reply", trouble = null, sent = true, owner = "main" } = {},
  ) {
    const ids = Array.from({ length: count }, () => ++planted);
    const at = desk.stack.now().getTime() - daysAgo * DAY - 60_000;
    await desk.sql(
      `insert into outbound_mails
         (owner_id, id, state, purpose, recipient, subject, text, language, created_at, claimed_at, sent_at, trouble)
       select ?, 'm' || value, 'queued', ?, value || '@planted.example', '', '', 'en', 0, ? + value, ?, ? from json_each(?)`,
      owner,
      purpose,
      at,
      sent ? at : null,
      trouble,
      JSON.stringify(ids),
    );
    return `m${planted}`;
  }
  function bounce(id: string) {
    const mail = {
      to: "x@planted.example",
      from: LOCAL_ADDRESS,
      messageId: "<x@x>",
      headers: { "x-nightdesk-mail": id },
    };
    return desk.outside.mail.post.deliver(bounceOf(mail as never), {
      from: "editor@mailbox.example",
      to: LOCAL_ADDRESS,
    });
  }
  async function startAfresh() {
    await desk.sql("delete from outbound_mails");
    await desk.sql("delete from switches where name = 'outreach'");
    await desk.sql("delete from approvals");
  }

  test("the rest before a follow-up counts from the try at which the first mail went", async () => {
    await desk.addContact("ada@firm.example");
    desk.outside.mail.cloudflare.faults.add({ fault: "E_RATE_LIMIT_EXCEEDED" });
    await desk.reachOut();
    expect(desk.mailbox.all).toEqual([]);
    await desk.advance({ days: 3 });
    expect(desk.mailbox.all).toHaveLength(1);

    await desk.moveClock({ days: 3 });
    await desk.reachOut();
    expect(desk.mailbox.all).toHaveLength(1);
  });

  test("a first mail that was refused is written again, and not followed up", async () => {
    const address = "refused@firm.example";
    await desk.call("suppression_add", { target: "ada@firm.example" });
    await desk.addContact(address);
    desk.outside.mail.cloudflare.faults.add({ fault: "E_SENDER_NOT_VERIFIED" });
    await desk.reachOut();
    expect(desk.mailbox.to(address)).toEqual([]);
    await desk.moveClock({ days: 7 });
    await desk.reachOut();
    expect(desk.mailbox.to(address)).toMatchObject([{ subject: expect.stringMatching(/^A question from/) }]);
  });

  test("outreach keeps out of a thread that was taken over, and rests after a mail of any kind", async () => {
    const [{ id }] = await desk.list("thread_list", { address: "refused@firm.example" });
    await desk.call("thread_take", { id });
    await desk.moveClock({ days: 7 });
    expect(await desk.run("outreach-sender")).toMatchObject({ state: "idle" });

    await desk.person("thread_write", { id, text: "A word from me." });
    await desk.drain();
    await desk.person("thread_release", { id });
    expect(await desk.run("outreach-sender")).toMatchObject({ state: "idle" });
    await desk.moveClock({ days: 7 });
    await desk.reachOut();
    expect(desk.mailbox.all.at(-1)?.subject).toMatch(/^Our question/);
    await desk.call("suppression_add", { target: "firm.example" });
  });

  test("the warm-up counts weeks from this owner's first outreach mail that went out", async () => {
    await startAfresh();
    await plant(1, { daysAgo: 40 });
    await plant(1, { daysAgo: 40, purpose: "outreach", sent: false });
    await plant(1, { daysAgo: 40, purpose: "outreach", owner: "other" });
    const caps = [];
    for (const daysAgo of [0, 6, 7, 13, 14, 21, 99]) {
      await plant(1, { daysAgo, purpose: "outreach" });
      caps.push((await desk.call("mail_status")).outreachPerDay);
    }
    expect(caps).toEqual([5, 5, 10, 10, 15, 20, 20]);
  });

  test("the bounce rate is of this owner's public mail that went out in 7 days, and one report pauses once", async () => {
    await startAfresh();
    for (const uncounted of [{ daysAgo: 7.1 }, { purpose: "operator" }, { purpose: "test" }, { owner: "other" }])
      await plant(5, { ...uncounted, trouble: "hard-bounce" });
    await plant(100, { sent: false });
    await plant(289, { daysAgo: 6.9, purpose: "interview" });
    await plant(1, { trouble: "complaint" });
    await plant(8, { trouble: "soft-bounce" });
    const [ninth, tenth] = [await plant(1), await plant(1)];
    await bounce(ninth);
    expect(await outreachIsOn(desk)).toBe(true);
    await bounce(tenth);
    expect(await outreachIsOn(desk)).toBe(false);
    expect(await desk.open("escalation")).toMatchObject([{ cause: "10 of 300 mails in 7 days bounced." }]);

    await desk.person("switch_on", { name: "outreach" });
    await bounce(tenth);
    await desk.run("outreach-sender");
    expect(await outreachIsOn(desk)).toBe(true);
  });

  test("the 300th mail need not bounce for the rate to count", async () => {
    await startAfresh();
    await plant(288);
    await plant(10, { trouble: "soft-bounce" });
    await bounce(await plant(1));
    expect(await outreachIsOn(desk)).toBe(true);
    await plant(1);
    expect(await desk.run("outreach-sender")).toMatchObject({ code: "PAUSED", cost: 0 });
    expect(await outreachIsOn(desk)).toBe(false);
  });

  test("a dead address counts for 50 outreach mails", async () => {
    await startAfresh();
    await plant(2, { purpose: "outreach", trouble: "hard-bounce" });
    const earlier = await plant(48, { purpose: "outreach" });
    await bounce(await plant(1, { purpose: "outreach" }));
    expect(await outreachIsOn(desk)).toBe(true);
    await bounce(earlier);
    expect(await outreachIsOn(desk)).toBe(false);
  });
});
