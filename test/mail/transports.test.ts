import { afterAll, beforeAll, expect, test } from "vitest";
import type { Ports } from "../../core/base/ports.ts";
import type { MailAccount } from "../../core/mail/account.ts";
import { handOver } from "../../core/mail/transports/transports.ts";
import type { TransportName } from "../../d1/schema/mail.ts";
import { LOCAL_ACCOUNT, type MailServices, startMailServices } from "../../local/services/mail.ts";

const message = {
  id: "out_1",
  fromName: 'The "Zürich" Post',
  to: "ada@firm.example",
  subject: "Grüezi",
  text: "Hello\n.\nQUIT\n",
  headers: {},
};
let services: MailServices;
beforeAll(async () => {
  services = await startMailServices({ now: () => new Date(), rehearsal: true });
});
afterAll(() => services.close?.());

function send(by: TransportName, { requireTLS = false, account = {}, code = "" } = {}) {
  const ports: Partial<Ports> = {
    now: () => new Date(),
    fetch: (url, init) => services.resend.fetch(new Request(url, init)),
    smtpRoute: () => ({ host: "127.0.0.1", port: services.smtp.port, secure: false, requireTLS }),
    email: { send: () => Promise.reject(Object.assign(new Error("Not taken."), { code })) },
  };
  return handOver(ports as Ports, { ...LOCAL_ACCOUNT, ...account } as MailAccount, by, message);
}

test("SMTP sends nothing without TLS or a login, names a dead address, and a line with a dot stays text", async () => {
  expect(await send("smtp", { requireTLS: true })).toMatchObject({
    state: "failed",
    reason: expect.stringContaining("STARTTLS"),
  });
  expect(await send("smtp", { account: { smtp: { ...LOCAL_ACCOUNT.smtp, pass: "wrong" } } })).toMatchObject({
    state: "failed",
    dead: false,
  });
  services.smtp.faults.add({ fault: "unknown-user" });
  expect(await send("smtp")).toMatchObject({
    state: "failed",
    dead: true,
    reason: expect.not.stringContaining("ada@"),
  });
  expect(services.mailbox.all).toEqual([]);
  expect(await send("smtp")).toMatchObject({ state: "done" });
  expect(services.mailbox.all).toMatchObject([{ subject: message.subject, text: message.text }]);
});

test("Resend is repeated only where that cannot send twice", async () => {
  services.resend.faults.add({ fault: "invalid-key" });
  expect(await send("resend")).toMatchObject({ state: "failed" });
  services.resend.faults.add({ fault: "lost-request" });
  expect(await send("resend")).toMatchObject({ state: "unknown", repeatable: true });
  expect(await send("resend")).toEqual(await send("resend"));
  expect(await send("resend", { account: { address: "new@mail.nightdesk.example" } })).toMatchObject({
    state: "unknown",
    repeatable: false,
  });
});

test.for([
  ["E_DAILY_LIMIT_EXCEEDED", "later"],
  ["E_RECIPIENT_SUPPRESSED", "failed"],
  ["E_INTERNAL_SERVER_ERROR", "unknown"],
  ["E_NEW_CODE", "unknown"],
])("Cloudflare's %s is %s", async ([code, state]) =>
  expect(await send("cloudflare", { code })).toMatchObject({ state }),
);
