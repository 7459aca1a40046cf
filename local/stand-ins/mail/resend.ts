import { createHmac, randomUUID } from "node:crypto";
import { z } from "zod";
import { DAY } from "../../../core/base/time.ts";
import type { Handler } from "../../runtime.ts";
import { connectionLost, Faults } from "../faults.ts";
import type { Mailbox } from "./mailbox.ts";

type Fault = "lost-reply" | "lost-request" | "rate-limit" | "invalid-key";

export const RESEND_HOSTS = ["api.resend.com", "files.resend.example"];
export const RESEND_ACCOUNT = { apiKey: "re_local", webhookSecret: `whsec_${btoa("local webhook secret")}` };

export interface ResendStandIn {
  faults: Faults<Fault>;
  fetch: Handler;
  /** Keeps a mail that has arrived at Resend, and gives its id. */
  hold(raw: string): string;
  /** A signed webhook call. */
  webhook(url: string, event: object, at?: Date): Request;
}

const line = z
  .string()
  .min(1)
  .regex(/^[^\r\n]*$/);
const tagText = z.string().regex(/^[\w-]{1,256}$/);
const email = z.strictObject({
  from: line.regex(/<[^<>\s]+@[^<>\s]+>$/),
  to: z.array(z.email()).min(1).max(50),
  reply_to: z.email().optional(),
  subject: line,
  text: z.string().min(1),
  headers: z.record(z.string(), line).default({}),
  tags: z.array(z.strictObject({ name: tagText, value: tagText })).optional(),
});

const failure = (statusCode: number, name: string, message = name) =>
  Response.json({ statusCode, name, message }, { status: statusCode });

export function resendStandIn(mailbox: Mailbox, now: () => Date): ResendStandIn {
  const faults = new Faults<Fault>();
  const held = new Map<string, string>();

  async function send(request: Request): Promise<Response> {
    const body = await request.text();
    const { data: mail, error } = email.safeParse(JSON.parse(body));
    if (error) return failure(422, "validation_error", z.prettifyError(error));
    const fault = faults.take(mail.to.join());
    if (fault === "rate-limit") return failure(429, "rate_limit_exceeded");
    if (fault === "invalid-key") return failure(403, "invalid_api_key");
    if (fault === "lost-request") throw connectionLost();

    const key = request.headers.get("idempotency-key") ?? randomUUID();
    const at = now().getTime();
    const earlier = mailbox.all.find((one) => one.request?.key === key && at - one.request.at < DAY);
    if (earlier)
      return earlier.request?.body === body
        ? Response.json({ id: earlier.id })
        : failure(409, "invalid_idempotent_request");
    const id = randomUUID();
    const from = mail.from.slice(mail.from.lastIndexOf("<") + 1, -1);
    for (const to of mail.to)
      await mailbox.accept({
        ...mail,
        transport: "resend",
        id,
        messageId: `<${id}@resend.example>`,
        from,
        to,
        replyTo: mail.reply_to,
        request: { key, body, at },
      });
    if (fault) throw connectionLost();
    return Response.json({ id });
  }

  return {
    faults,
    async fetch(request) {
      const { hostname, pathname } = new URL(request.url);
      const id = pathname.split("/").at(-1) ?? "";
      if (hostname === RESEND_HOSTS[1]) return held.has(id) ? new Response(held.get(id)) : failure(404, "not_found");
      if (!request.headers.get("user-agent")) return failure(403, "forbidden");
      if (request.headers.get("authorization") !== `Bearer ${RESEND_ACCOUNT.apiKey}`)
        return failure(403, "invalid_api_key");
      if (request.method === "POST" && pathname === "/emails") return send(request);
      if (pathname !== `/emails/receiving/${id}` || !held.has(id)) return failure(404, "not_found");
      return Response.json({ id, raw: { download_url: `https://${RESEND_HOSTS[1]}/${id}` } });
    },
    hold(raw) {
      const id = randomUUID();
      held.set(id, raw);
      return id;
    },
    webhook(url, event, at = now()) {
      const [id, timestamp, body] = [
        `msg_${randomUUID()}`,
        `${Math.floor(at.getTime() / 1000)}`,
        JSON.stringify(event),
      ];
      const key = atob(RESEND_ACCOUNT.webhookSecret.replace("whsec_", ""));
      const signature = createHmac("sha256", key).update([id, timestamp, body].join(".")).digest("base64");
      const headers = { "svix-id": id, "svix-timestamp": timestamp, "svix-signature": `v1,b2xk v1,${signature}` };
      return new Request(url, { method: "POST", headers, body });
    },
  };
}
