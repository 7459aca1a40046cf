import { APIError } from "@anthropic-ai/sdk";
import { and, eq } from "drizzle-orm";
import { switches } from "../../d1/schema/desk.ts";
import { faults } from "../../d1/schema/watch.ts";
import { actorName, SYSTEM } from "../base/actor.ts";
import type { Context, Write } from "../base/context.ts";
import { messageOf, type Refusal, refusal } from "../base/refusal.ts";
import { MODEL_SWITCH } from "../base/switches.ts";
import { escalate } from "../governance/approvals/escalations.ts";

/** A call that gave no message. */
export interface ModelFailure {
  /** Set when the provider refused the request, which then cost nothing. Otherwise the reply was lost. */
  status?: number;
  headers: Record<string, string>;
  /** In the provider's own shape. */
  body: unknown;
  message: string;
  /** No retry can help until a person acts. */
  permanent: boolean;
}

const RETRY_HEADERS = ["retry-after", "retry-after-ms", "x-should-retry"];

function isPermanent(status: number | undefined, body: string): boolean {
  if (status === 429) return body.includes("enforced_spend_limit_reached");
  if (status === 400) return /spend.limit|usage.limit|credit balance/i.test(body);
  return status === 401 || status === 402 || status === 403;
}

export function failureOf(error: unknown): ModelFailure {
  const { status, headers, error: body } = error instanceof APIError ? (error as APIError) : ({} as Partial<APIError>);
  const message = messageOf(error);
  return {
    status,
    message,
    headers: Object.fromEntries([...(headers ?? [])].filter(([name]) => RETRY_HEADERS.includes(name))),
    body: body ?? { type: "error", error: { type: "api_error", message } },
    permanent: isPermanent(status, JSON.stringify(body ?? "")),
  };
}

/** A failed call as a refusal. `MODEL_UNAVAILABLE` is one that another attempt may get past. */
export function failureRefusal({ status, permanent, message }: ModelFailure): Refusal {
  const passing = !permanent && (status === undefined || status >= 500 || [408, 409, 429].includes(status));
  return refusal(passing ? "MODEL_UNAVAILABLE" : "MODEL_REJECTED", message);
}

/** The subject of the pause's incident. */
export const MODEL_PAUSED = `switch:${MODEL_SWITCH}`;
/** The fault that is on record while the pause is the key's doing, and so can be seen to be over. */
export const KEY_REFUSED = "model-key";

/** Stops all use of the model and tells the operator, once. A switch that is off already keeps its author and reason. */
export function pauseModel(ctx: Context, cause: string, byKey: boolean): Write {
  const { store } = ctx;
  const off = { enabled: false, reason: cause.slice(0, 500), changedBy: actorName(SYSTEM), changedAt: ctx.now() };
  return [
    store.insert(switches, { name: MODEL_SWITCH, ...off }),
    store.update(switches, off, and(eq(switches.name, MODEL_SWITCH), eq(switches.enabled, true))),
    byKey
      ? store.insert(faults, { subject: KEY_REFUSED, since: ctx.now() })
      : store.delete(faults, eq(faults.subject, KEY_REFUSED)),
    escalate(ctx, {
      subject: MODEL_PAUSED,
      title: "Anthropic refuses our calls, so the model is paused",
      cause,
      quotable: true,
      cure: byKey
        ? "Store a valid key: nightdesk deploy --secret ANTHROPIC_API_KEY. Work goes on by itself within 5 minutes."
        : "Check billing, spend limits and the key's permissions in the Anthropic Console. Then turn the model switch on.",
      actions: [{ label: "Turn the model on", operation: "switch_on", input: { name: MODEL_SWITCH } }],
    }),
  ];
}
