import type { Ports } from "../../core/base/ports.ts";
import { encryptedRoute } from "../../core/mail/transports/smtp.ts";
import { handOver } from "../../core/mail/transports/transports.ts";

// In workerd, `node:dns` asks a public resolver through `fetch`.
globalThis.fetch = () => Promise.reject(new Error("This Worker may reach only the test's SMTP server."));

/** Sends one mail as a deployment would, but to the port on which the test's server listens. */
export default {
  async fetch(request: Request) {
    const { account, message, listening } = await request.json<any>();
    const ports: Partial<Ports> = {
      now: () => new Date(),
      smtpRoute: (server) => ({ ...encryptedRoute(server), port: listening }),
    };
    return Response.json(await handOver(ports as Ports, account, "smtp", message));
  },
};
