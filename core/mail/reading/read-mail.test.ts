import { expect, test } from "vitest";
import { abridge } from "./abridge.ts";
import { MAX_MAIL_BYTES, readMail } from "./read-mail.ts";

const OURS =
  "Message-ID:\n <first@example.org>\nX-Nightdesk-Mail: mail_1\nReply-To: Desk <reply+abc@example.org>\nTo: ada@example.com";
const ORIGINAL = { messageId: "<first@example.org>", mailId: "mail_1", replyTo: "reply+abc@example.org" };

const bytesOf = (text) => new TextEncoder().encode(text.replaceAll("\n", "\r\n"));
const read = (headers, body = "Yes, gladly.", context = {}) => readMail(bytesOf(`${headers}\n\n${body}\n`), context);

function report(type, fields, returned = `Content-Type: message/rfc822\n\n${OURS}\n\nHello`) {
  const parts = ["\nA report.", `Content-Type: message/${type}\n\n${fields}`, returned];
  return read(
    `From: robot@example.com\nContent-Type: multipart/report; report-type=${type}; boundary=b`,
    `${parts.map((part) => `--b\n${part}\n`).join("")}--b--`,
  );
}

const failure = (address, status, words, action = "failed") =>
  `Final-Recipient: rfc822; ${address}\nAction: ${action}\nStatus: ${status}\nDiagnostic-Code: smtp; ${words}\n`;

test("a reply gives its sender, thread and new words", async () => {
  const headers =
    "From: =?utf-8?q?Ad=C3=A4?= <Ada@Example.com>\nTo: desk@example.org\nReferences: <1@x> <2@x>\nIn-Reply-To: <1@x>";
  const mail = await readMail(bytesOf(`${headers}\n\nYes.\n\n> May we?`));

  expect(mail).toMatchObject({
    kind: "human",
    hard: null,
    from: "ada@example.com",
    fromName: "Adä",
    to: ["desk@example.org"],
  });
  expect(mail).toMatchObject({ text: "Yes.", fullText: "Yes.\n\n> May we?", references: ["<2@x>", "<1@x>"] });
});

test("an HTML mail keeps the answers between its quotes", async () => {
  const html = "<style>p{}</style><blockquote>Why?</blockquote><div>R&amp;D.</div><blockquote>When?</blockquote>Now.";
  expect(await read("From: ada@example.com\nContent-Type: text/html", html)).toMatchObject({ text: "R&D.\n\nNow." });
});

test.each([
  ["own", "X-Nightdesk-Mail: mail_1\nAuto-Submitted: auto-generated"],
  ["auto-reply", "Auto-Submitted: auto-replied\nReturn-Path: <>"],
  ["auto-reply", "Subject: Automatische Antwort: Interview"],
  ["list", "List-Id: <news.example.net>"],
  ["human", "Auto-Submitted: no\nSubject: Automatic response to stress"],
  ["human", "Subject: Re: Undeliverable: Interview"],
  ["human", "Subject: unsubscribe\nAuto-Submitted: auto-replied"],
  ["human", "Auto-Submitted: auto-generated\nResent-From: info@example.org"],
  ["human", "Precedence: list\nList-Id: <info.example.org>"],
])("it is %s with %j", async (kind, headers) => {
  const mail = await read(`From: ada@example.com\n${headers}`, "You will not be able to reach me.", {
    ownDomains: ["desk.example.org"],
  });
  expect(mail.kind).toBe(kind);
});

test("mail from an address of ours is our own", async () => {
  expect(await read("From: desk@example.org", "Hello", { ownAddresses: ["Desk@example.org"] })).toMatchObject({
    kind: "own",
  });
});

const GROUP = "From: info@example.org\nList-Id: <info.example.org>\nList-Post: <mailto:info@example.org>";

test.each([
  ["ada@example.com", "From: form@example.net\nReply-To: Ada <ada@example.com>"],
  ["ada@example.com", "From: desk@desk.example.org\nReply-To: ada@example.com"],
  ["ada@example.com", "From: no-reply@forms.example\nAuto-Submitted: auto-generated\nReply-To: ada@example.com"],
  ["ada@example.com", "From: form@example.org\nList-Unsubscribe: <https://x.example>\nReply-To: ada@example.com"],
  ["ada@example.com", `${GROUP}\nReply-To: ada@example.com`],
  ["ada@example.com", `${GROUP}\nReply-To: info@example.org\nX-Original-From: Ada <ada@example.com>`],
  ["ada@example.com", `${GROUP.replace("info@example.org", "ada@example.com")}\nReply-To: info@example.org`],
  ["ada@example.com", "From: ada@example.com\nReply-To: beat@example.com, ada@example.com"],
  [null, GROUP],
])("a person wrote it, and their address is %s: %j", async (writer, headers) => {
  const own = { ownDomains: ["desk.example.org"], ownAddresses: ["desk@desk.example.org"] };
  expect(await read(headers, "My copy was not delivered.", own)).toMatchObject({ kind: "human", writer });
});

test.each([
  [true, "5.0.0", "550 Postkassen finnes ikke"],
  [true, "5.7.1", "554 Blocked"],
  [false, "4.4.7", "451 Gave up after five days"],
])("permanent is %s for %s %s", async (permanent, status, words) => {
  const mail = await report("delivery-status", failure("ada@example.com", status, words));
  expect(mail).toMatchObject({ hard: false, permanent });
});

test.each([
  [true, "5.1.1", "550 5.1.1 Nobody here by that name"],
  [true, "5.4.4", "Host not found"],
  [true, "5.1.10", "556 Null MX"],
  [true, "5.0.0", "550 No such user (in reply to RCPT TO command)"],
  [false, "4.1.1", "450 User unknown (in reply to RCPT TO command)"],
  [false, "5.2.1", "550 User unknown"],
  [false, "5.7.1", "550 User unknown (in reply to RCPT TO command)"],
  [false, "5.2.2", "552 Mailbox full"],
  [false, "5.7.1", "550 Blocked"],
  [false, "5.1.8", "553 Domain of sender address does not exist"],
  [false, "5.0.0", "550 User unknown (in reply to end of DATA command)"],
])("hard is %s for %s %s", async (hard, status, words) => {
  const mail = await report("delivery-status", failure("Ada@example.com", status, words));
  expect(mail).toMatchObject({ kind: "bounce", hard, recipients: ["ada@example.com"], original: ORIGINAL });
});

test("each recipient of a report has a fate of their own", async () => {
  const fields = [
    failure("gone@example.com", "5.1.1", "550 User unknown"),
    failure("full@example.com", "5.2.2", "552 Mailbox full"),
    failure("fine@example.com", "2.0.0", "250 OK", "delivered"),
  ];
  expect(await report("delivery-status", fields.join("\n"))).toMatchObject({
    recipients: ["gone@example.com", "full@example.com"],
    hard: true,
  });
  expect(await report("delivery-status", fields[2])).toMatchObject({ kind: "delivered", recipients: [] });
});

test("a delay is not hard", async () => {
  const mail = await report("delivery-status", failure("ada@example.com", "4.1.1", "450 User unknown", "delayed"));
  expect(mail).toMatchObject({ kind: "bounce", hard: false, delayed: true });
});

test("the returned mail is found however it is embedded, and its words decide nothing", async () => {
  const encoded = `Content-Type: text/rfc822-headers\nContent-Transfer-Encoding: base64\n\n${btoa(OURS)}`;
  const complaint = await report("feedback-report", "Feedback-Type: abuse", encoded);
  const notice = "ada@example.com was not delivered.\n\n--- Below this line is a copy of the message.";
  const plain = await read("From: MAILER-DAEMON@example.com", `${notice}\n\n${OURS}\n\n550 5.1.1 User unknown`);

  expect(complaint).toMatchObject({ kind: "complaint", recipients: ["ada@example.com"], original: ORIGINAL });
  expect(plain).toMatchObject({ kind: "bounce", hard: false, recipients: ["ada@example.com"], original: ORIGINAL });
});

test("what is too large, too deep or no mail is refused", async () => {
  expect(await readMail(new Uint8Array(MAX_MAIL_BYTES + 1))).toMatchObject({ code: "MAIL_TOO_LARGE" });
  expect(await read("Content-Type: text/html", "<div>".repeat(5000))).toMatchObject({ code: "MAIL_UNREADABLE" });
  expect(await readMail(bytesOf("name,email"))).toMatchObject({ code: "NOT_A_MAIL" });
});

const multipart = (boundary, ...parts) =>
  `Content-Type: multipart/mixed;\n boundary="${boundary}"\n\n${parts.map((part) => `--${boundary}\n${part}\n`).join("")}--${boundary}--`;

test("a large mail is parsed without its bulk, and keeps its words and every byte of its files", async () => {
  const files = [1_200_000, 10, 3000, 50_000].map((size) => Buffer.alloc(size, `file of ${size}`));
  const headers = "Content-Type: application/pdf\nContent-Description: A file\nContent-Transfer-Encoding: base64";
  const parts = files.map((file) => `${headers}\n\n${file.toString("base64").replace(/.{76}/g, "$&\n")}`);
  const raw = bytesOf(
    `From: ada@example.com\n${multipart("a", "\nBefore.\n--\nAda", multipart("b", ...parts), "\nAfter.")}`,
  );
  const mail = await readMail(raw);
  expect(abridge(raw).source.length).toBeLessThan(20_000);
  expect(mail.text).toBe("Before.\n--\nAda\nAfter.");
  expect(mail.attachments.map(({ bytes }, n) => files[n].equals(bytes))).toEqual([true, true, true, true]);
});

test("a text that is cut says so, and a large mail of too many parts is refused", async () => {
  const long = `${"x".repeat(999)}\n`.repeat(1100);
  expect((await read("From: ada@example.com", long)).text.slice(-30)).toContain("in the raw mail");
  expect(abridge(bytesOf(multipart("a", ...Array(5).fill(`\n${long}`)))).source.length).toBeLessThan(2.1 * 2 ** 20);
  expect(await readMail(bytesOf(multipart("a", long, ...Array(500).fill("\nA"))))).toMatchObject({
    code: "MAIL_UNREADABLE",
  });
});

test.each(["\n", "\r", "\r\n"])("lines may end in %j", async (end) => {
  const raw = new TextEncoder().encode(["From: ada@example.com", "", "Yes.", "> May we?"].join(end));
  expect(await readMail(raw)).toMatchObject({ from: "ada@example.com", text: "Yes." });
});
