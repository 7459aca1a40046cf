import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Handler } from "../../runtime.ts";
import { connectionLost, Faults } from "../faults.ts";
import type { Mailbox } from "./mailbox.ts";

type Fault = "lost-reply" | "E_RATE_LIMIT_EXCEEDED" | "E_SENDER_NOT_VERIFIED";

export interface CloudflareMailStandIn {
  faults: Faults<Fault>;
  fetch: Handler;
}

const ALLOWED_HEADER =
  /^(in-reply-to|references|list-(unsubscribe(-post)?|id)|auto-submitted|precedence|content-language|x-[\w-]+)$/i;
/** The service takes https and mailto. A local stack has no certificate. */
const UNSUBSCRIBE = /^<(https:\/\/|mailto:|http:\/\/127\.0\.0\.1:)[^\s<>]+>$/;
const line = (max: number) =>
  z
    .string()
    .min(1)
    .max(max)
    .regex(/^[^\r\n]*$/);

const builder = z.strictObject({
  from: z.strictObject({ name: line(200), email: z.email() }),
  to: z.email(),
  replyTo: z.email().optional(),
  subject: line(998),
  text: z
    .string()
    .min(1)
    .max(5 * 2 ** 20),
  headers: z.record(z.string(), line(2048)).default({}),
});

const failure = (code: string, message: string) => Response.json({ code, message }, { status: 400 });

/** The `send_email` binding in production, which is stricter than Miniflare's. */
export function cloudflareMailStandIn(mailbox: Mailbox, sendingDomain: RegExp): CloudflareMailStandIn {
  const faults = new Faults<Fault>();
  async function fetch(request: Request): Promise<Response> {
    const { data: mail, error } = builder.safeParse(await request.json());
    if (error) return failure("E_VALIDATION_ERROR", z.prettifyError(error));
    if (!sendingDomain.test(mail.from.email))
      return failure("E_SENDER_NOT_VERIFIED", "The sender's domain is not verified.");
    const forbidden = Object.keys(mail.headers).find((name) => !ALLOWED_HEADER.test(name));
    if (forbidden) return failure("E_HEADER_NOT_ALLOWED", `${forbidden} is not allowed.`);
    const unsubscribe = mail.headers["List-Unsubscribe"];
    if (unsubscribe && !UNSUBSCRIBE.test(unsubscribe))
      return failure("E_HEADER_VALUE_INVALID", "List-Unsubscribe is malformed.");
    const fault = faults.take(mail.to);
    if (fault && fault !== "lost-reply") return failure(fault, `The mail to ${mail.to} was not taken.`);

    const id = randomUUID();
    await mailbox.accept({
      ...mail,
      transport: "cloudflare",
      id,
      messageId: `<${randomUUID()}@cloudflare.example>`,
      from: mail.from.email,
    });
    if (fault) throw connectionLost();
    return Response.json({ messageId: id });
  }
  return { faults, fetch };
}
