import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { Faults } from "../faults.ts";
import type { Delivered, Mailbox } from "./mailbox.ts";

type Fault = "greylist" | "unknown-user" | "lost-reply";

export const SMTP_ACCOUNT = {
  host: "smtp.mailbox.example",
  port: 587,
  user: "editor",
  pass: "local",
  from: "editor@mailbox.example",
};

export interface SmtpStandIn {
  port: number;
  faults: Faults<Fault>;
  close(): Promise<void>;
}

const reply = (responseCode: number, message: string) => Object.assign(new Error(message), { responseCode });

async function read(raw: Buffer, from: string, to: string): Promise<Delivered> {
  const { messageId = "", replyTo, subject = "", text = "", headers } = await PostalMime.parse(raw);
  const named = Object.fromEntries(headers.map(({ key, value }) => [key, value]));
  return {
    transport: "smtp",
    id: messageId,
    messageId,
    from,
    to,
    replyTo: replyTo?.[0]?.address,
    subject,
    text,
    headers: named,
  };
}

/** A real SMTP server on loopback, for one mailbox. `accepted` hears of each mail after the server has said yes. */
export async function smtpStandIn(mailbox: Mailbox, accepted: (mail: Delivered) => void): Promise<SmtpStandIn> {
  const faults = new Faults<Fault>();
  const server = new SMTPServer({
    // The Workers runtime trusts no certificate that a local stack could make.
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 50,
    onAuth: ({ username, password }, _session, done) =>
      username === SMTP_ACCOUNT.user && password === SMTP_ACCOUNT.pass
        ? done(null, { user: username })
        : done(reply(535, "5.7.8 Bad login")),
    onMailFrom: ({ address }, _session, done) =>
      done(address === SMTP_ACCOUNT.from ? null : reply(553, "5.7.1 Not your address")),
    onRcptTo({ address }, _session, done) {
      const fault = faults.take(address, ["greylist", "unknown-user"]);
      if (fault === "greylist") return done(reply(451, "4.7.1 Try again later"));
      done(fault ? reply(550, `5.1.1 <${address}> is unknown`) : null);
    },
    onData(stream, session, done) {
      const take = async () => {
        const raw = await buffer(stream);
        const mails = await Promise.all(
          session.envelope.rcptTo.map(({ address }) => read(raw, SMTP_ACCOUNT.from, address)),
        );
        for (const mail of mails) await mailbox.accept(mail);
        if (faults.take(mails[0]?.to ?? "", ["lost-reply"]))
          return [...server.connections].find(({ id }) => id === session.id)?.close();
        done();
        mails.forEach(accepted);
      };
      take().catch(done);
    },
  });
  // A Worker that is stopped resets its connections.
  server.on("error", () => {});
  const listening = server.listen(0, "127.0.0.1");
  await once(listening, "listening");
  return {
    port: (listening.address() as AddressInfo).port,
    faults,
    close: () => new Promise((closed) => server.close(() => closed())),
  };
}
