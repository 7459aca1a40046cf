import { expect, test } from "vitest";
import { until } from "../support/desk.ts";
import { type MailDesk, mailConfig, plantMails, startMailDesk } from "../support/mail.ts";

async function endings(desk: MailDesk, names: string[]) {
  const incidents = JSON.stringify(await desk.open("escalation"));
  const states = new Map((await desk.sql("select id, state from outbox")).map(({ id, state }) => [id, state]));
  const told = (name: string) => (incidents.includes(`mail:${name}:`) ? ", told" : "");
  const ending = (name: string) =>
    `${desk.mailbox.to(`${name}@reader.example`).length} ${states.get(`mail:${name}`)}${told(name)}`;
  return Object.fromEntries(names.map((name) => [name, ending(name)]));
}

const WITHOUT_KEYS = { before: "1 done", during: "0 unknown, told", after: "1 unknown, told", lost: "1 unknown, told" };
const CASES = [
  { transport: "cloudflare", ...WITHOUT_KEYS },
  { transport: "smtp", ...WITHOUT_KEYS },
  { transport: "resend", before: "1 done", during: "1 done", after: "1 done", lost: "1 done" },
] as const;

test.for(CASES)(
  "$transport: no crash, lost reply or doubled wake gives a second copy or a silent loss",
  async ({ transport, ...expected }) => {
    const desk = await startMailDesk({ account: { transport } });
    const hanging = new Set<string>();
    desk.mailbox.onCall = (moment, { to }) => {
      if (to !== (moment === "before" ? "during@reader.example" : "after@reader.example")) return;
      hanging.add(to);
      return new Promise(() => {});
    };
    const ids = await plantMails(desk, ["before", "during", "after"]);
    await desk.wake(ids.slice(1));
    await until(() => hanging.size === 2);
    const delivered = desk.mailbox.all;
    await desk.restart({ config: { ...mailConfig({ transport }), PUBLIC_URL: desk.stack.url } });
    desk.mailbox.all.push(...delivered);

    const service = desk.outside.mail[transport];
    service.faults.add({ fault: "lost-reply", on: "lost@" });
    service.faults.add({
      fault: { cloudflare: "E_RATE_LIMIT_EXCEEDED", smtp: "greylist", resend: "rate-limit" }[transport] as never,
      on: "busy@",
    });
    const [doubled, ...others] = await plantMails(desk, ["doubled", "lost", "busy"]);
    await desk.wake([...Array(100).fill(doubled), ...others, ...others, ...ids, ...ids]);
    await until(
      async () => (await desk.sql("select 1 from outbox where state != 'attempting' and attempts > 0")).length === 4,
    );
    await desk.advance({ minutes: 6 });
    await desk.advance({ minutes: 6 });

    const all = { ...expected, doubled: "1 done", busy: "1 done" };
    expect(await endings(desk, Object.keys(all))).toEqual(all);
    expect((await desk.call("mail_status")).sentToday).toBe(6);
  },
);

test("of 200 mails racing for the last place one is sent, and the next day replies come first", async () => {
  const desk = await startMailDesk({ settings: { mail: { perDay: 2 } }, at: new Date("2027-02-02T12:00:00Z") });
  await desk.wake(await plantMails(desk, ["early"]));
  await desk.drain();
  await desk.wake(
    await plantMails(
      desk,
      Array.from({ length: 200 }, (_, n) => `racer${n}`),
      "interview",
    ),
  );
  await desk.drain();
  expect(desk.mailbox.all).toHaveLength(2);
  expect(await desk.sql("select reason, count(*) as mails from outbox where state = 'pending' group by 1")).toEqual([
    { reason: "Today's 2 mails are used up.", mails: 199 },
  ]);

  const replies = await plantMails(desk, ["reply1", "reply2"], "reply");
  await desk.moveClock({ days: 1 });
  const [{ id }] = await desk.sql("select id from outbox where state = 'pending' and id like 'mail:racer%' limit 1");
  await desk.wake([id]);
  await until(async () => (await desk.sql("select 1 from outbox where reason like '%replies leave room%'")).length);
  await desk.wake(replies);
  await desk.drain();
  expect(
    desk.mailbox.all
      .slice(2)
      .map(({ to }) => to)
      .sort(),
  ).toEqual(["reply1@reader.example", "reply2@reader.example"]);
});
