import { expect, test } from "vitest";
import { openContext } from "../../core/base/context.ts";
import type { Ports } from "../../core/base/ports.ts";
import { inboundRoutine } from "../../core/mail/inbound/handler.ts";
import type { ReplyListener } from "../../core/mail/inbound/listeners.ts";
import { mailOperator } from "../../core/mail/outbound/send.ts";
import { mailContact } from "../../core/mail/threads.ts";
import { openDatabase } from "../../d1/deployment.ts";
import { areas } from "../../workers/areas.ts";
import { mailConfig, OPERATOR, startMailDesk } from "../support/mail.ts";

test("another area writes to a contact in its window, and hears of proven replies alone, with their attachments", async () => {
  const config = { ...mailConfig(), SIGNING_KEY: "a key for this test" };
  const worker = await startMailDesk({ config, settings: { mail: { operator: OPERATOR, copies: false } } });
  const heard: string[] = [];
  const listener: ReplyListener = {
    origin: "interview",
    async heard(_desk, reply) {
      const [file] = await reply.attachments();
      heard.push(`${reply.thread.about} ${reply.class} ${new TextDecoder().decode(file?.bytes)}`);
      return { answered: true };
    },
  };
  const { db, miniflare } = worker.stack.runtime;
  const ports = {
    config,
    db: openDatabase(db),
    bucket: await miniflare.getR2Bucket("FILES"),
    areas: [...areas, { replyListeners: [listener] }],
    now: () => worker.stack.now(),
    wake: async () => {},
  };
  const desk = await openContext(ports as unknown as Ports, "main");
  const ada = { email: "ada@firm.example", language: "de" };
  await worker.addContact(ada.email);
  await worker.call("switch_off", { name: "inbound-handler" });
  const words = { subject: "Three questions", text: "Why?" };
  const questions = () => mailContact(desk, ada, { ...words, key: "questions", purpose: "interview", about: "iv_1" });
  await desk.commit(questions(), questions(), mailOperator(desk, { ...words, key: "report" }));
  await worker.advance({ minutes: 2 });
  expect(worker.mailbox.all.map(({ to }) => to)).toEqual([OPERATOR]);
  await worker.advance({ hours: 2 });
  expect(worker.mailbox.to(ada.email)).toHaveLength(1);

  await worker.answer(ada.email, "Because.", { attachments: [{ filename: "photo.txt", content: "a photo" }] });
  await worker.writeIn(ada.email, "Forged answers.");
  const ask = async () => ({ class: "answers", sure: true, language: "en", needsPerson: false, reply: "Thank you." });
  const mails = await worker.list("mail_inbox");
  for (const { id } of [...mails, ...mails]) await inboundRoutine.run(desk, { subject: id } as never, ask as never);
  expect(heard).toEqual(["iv_1 answers a photo"]);
  const replies = (await worker.list("mail_outbox")).filter(({ purpose }) => purpose === "reply");
  expect(replies).toMatchObject([{ threadId: mails[0].threadId }]);
});
