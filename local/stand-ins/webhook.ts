import { connectionLost, Faults } from "./faults.ts";

export interface WebhookStandIn {
  fetch(request: Request): Promise<Response>;
  /** The requests that it acted on. */
  received: { headers: Record<string, string>; body: string }[];
  faults: Faults<"rate-limit" | "gone" | "lost-reply">;
}

/** A social tool's catch hook. Like the real ones, it takes a repeated request as a new one. */
export function webhookStandIn(): WebhookStandIn {
  const received: WebhookStandIn["received"] = [];
  const faults: WebhookStandIn["faults"] = new Faults();

  async function fetch(request: Request): Promise<Response> {
    if (request.method !== "POST") return new Response("Method Not Allowed", { status: 405 });
    const fault = faults.take(request);
    if (fault === "rate-limit" || fault === "gone")
      return new Response(fault, { status: fault === "gone" ? 410 : 429 });
    received.push({ headers: Object.fromEntries(request.headers), body: await request.text() });
    if (fault) throw connectionLost();
    return new Response(null, { status: 204 });
  }

  return { fetch, received, faults };
}
