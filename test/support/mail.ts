import { onTestFinished } from "vitest";
import { LOCAL_ACCOUNT, LOCAL_ADDRESS } from "../../local/services/mail.ts";
import { answerTo, type Letter } from "../../local/stand-ins/mail/post.ts";
import { type DeskOptions, openTestDesk, type TestDesk, until } from "./desk.ts";

/** A Tuesday, 09:40 in Zurich: the windows for replies and outreach are open, and that day's outreach slot is past. */
export const MID_MORNING = new Date("2027-02-02T08:40:00Z");
export const OPERATOR = "boss@publisher.example";

interface MailOptions extends DeskOptions {
  /** Replaces fields of the first owner's mail account. */
  account?: object;
}

export function withMail(desk: TestDesk) {
  const mail = {
    get mailbox() {
      return desk.outside.mail.mailbox;
    },
    /** A mail to the desk's plain address. Drains. */
    async writeIn(from: string, text: string, more: Partial<Letter> = {}) {
      await desk.outside.mail.post.send({ from, to: LOCAL_ADDRESS, subject: "Hello", text, ...more });
      await desk.drain();
    },
    /** Replies to the last mail that this address got. Drains. */
    async answer(address: string, text: string, more: Partial<Letter> = {}) {
      await desk.outside.mail.post.send({ ...answerTo(mail.mailbox.to(address).at(-1)!, text), ...more });
      await desk.drain();
    },
    addContact: (email: string, more = {}) =>
      desk.call("contact_add", {
        name: `Firm of ${email.split("@")[0]}`,
        email,
        basis: "consent",
        obtainedFrom: "a form",
        ...more,
      }),
    /** What waits in the inbox. */
    open: async (kind: string) =>
      (
        await desk.sql(
          `select a.id, a.title, a.payload, t.detail as cause from approvals a left join troubles t using (owner_id, id)
           where a.state = 'open' and a.kind = ? order by a.seq`,
          kind,
        )
      ).map((row) => ({
        ...row,
        ...(kind !== "escalation" && JSON.parse(row.payload)),
        id: row.id,
      })),
    /** Runs outreach and approves what it drafts. */
    async reachOut() {
      await desk.run("outreach-sender");
      for (const { id } of await mail.open("mail-draft")) await desk.decide(id, "approve");
    },
    async passSmtpTest() {
      await desk.call("mail_test");
      await desk.drain();
      await mail.answer(mail.mailbox.all.find(({ subject }) => subject === "Test: please reply")!.to, "Here it is.");
      await until(async () => (await desk.call("mail_status")).smtpTest.bounce);
    },
    /** Sends outbox wakes as the tick or a redelivery would. */
    async wake(ids: string[]) {
      const queue = await desk.stack.runtime.miniflare.getQueueProducer("OUTBOX");
      for (let n = 0; n < ids.length; n += 100)
        await queue.sendBatch(ids.slice(n, n + 100).map((id) => ({ body: { to: "outbox", id, owner: "main" } })));
    },
  };
  return Object.defineProperties(desk, Object.getOwnPropertyDescriptors(mail)) as TestDesk & typeof mail;
}

export const mailConfig = (account = {}) => ({
  MAIL_ACCOUNTS: JSON.stringify({ main: { ...LOCAL_ACCOUNT, ...account } }),
});

export async function openMailDesk({ account, ...options }: MailOptions = {}) {
  const config = { ...mailConfig(account), ...options.config };
  return withMail(await openTestDesk({ at: MID_MORNING, publisher: false, ...options, config }));
}

export type MailDesk = Awaited<ReturnType<typeof openMailDesk>>;

export async function startMailDesk(options?: MailOptions) {
  const desk = await openMailDesk(options);
  onTestFinished(() => desk.close());
  return desk;
}

/** Queues a mail to each name in a thread where they have written, and sends no wake. Gives the outbox ids. */
export async function plantMails(desk: MailDesk, names: string[], purpose = "manual") {
  const values = [JSON.stringify(names), desk.stack.now().getTime()];
  const address = "value || '@reader.example'";
  await desk.sql(
    `insert into threads (owner_id, id, address, origin, subject, heard_at, created_at)
     select 'main', 'th_' || value, ${address}, 'interview', 'Hello', ?2, ?2 from json_each(?1)`,
    ...values,
  );
  await desk.sql(
    `insert into outbound_mails (owner_id, id, state, purpose, thread_id, recipient, subject, text, language, created_at)
     select 'main', value, 'queued', '${purpose}', 'th_' || value, ${address}, 'Hello', 'Hello.', 'en', ?2 from json_each(?1)`,
    ...values,
  );
  await desk.sql(
    `insert into outbox (owner_id, id, kind, payload, state, created_at, expires_at, due_at)
     select 'main', 'mail:' || value, 'mail', json_object('id', value, 'purpose', '${purpose}'), 'pending', ?2, ?2 + 6e8, ?2 + 6e4
     from json_each(?1)`,
    ...values,
  );
  return names.map((name) => `mail:${name}`);
}
