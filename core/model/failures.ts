import { APIError } from "@anthropic-ai/sdk";
import type { RefusalStopDetails } from "@anthropic-ai/sdk/resources/messages";
import type { ErrorResponse } from "@anthropic-ai/sdk/resources/shared";
import { and, eq } from "drizzle-orm";
import { switches } from "../../d1/schema/desk.ts";
import { actorName, SYSTEM } from "../base/actor.ts";
import type { Context, Write } from "../base/context.ts";
import { messageOf, type Refusal, refusal } from "../base/refusal.ts";
import { MODEL_SWITCH } from "../base/switches.ts";
import { after, DAY } from "../base/time.ts";
import { NO_MODEL } from "../base/waiting.ts";
import { endTrouble, reportTrouble, type TroubleKey } from "../governance/troubles/troubles.ts";
import { requestedWaitMs } from "./retry-after.ts";

/** A call that gave no message. */
export interface ModelFailure {
  /** Set when the provider has said what went wrong, before its stream or inside it. Otherwise the reply was lost. */
  status?: number;
  headers: Record<string, string>;
  /** In the provider's own shape. */
  body: unknown;
  message: string;
  /** Set when every call would fail like this one until a person acts. It says what to do. */
  cure?: string;
  /** The same for every call to this model, while other models answer. */
  modelCure?: string;
}

const RETRY_HEADERS = ["retry-after", "retry-after-ms", "x-should-retry"];

/** An error inside a stream has a type, and no status of its own. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  overloaded_error: 529,
};

export const STORE_A_KEY =
  "Store a valid key: nightdesk deploy --secret ANTHROPIC_API_KEY. Work goes on by itself within 5 minutes.";
const THEN = "Then turn the model switch on.";
const BILLING = `Check billing, spend limits and the key's permissions in the Anthropic Console. ${THEN}`;
const ENCRYPTION_KEY = `Check the workspace's encryption key in the Anthropic Console. ${THEN}`;

const CURE_OF_CODE: Record<string, string> = {
  enforced_spend_limit_reached: BILLING,
  contract_spend_limit_reached: BILLING,
  organization_on_hold: `Anthropic has disabled the organisation. Appeal to Anthropic. ${THEN}`,
  inference_geo_required: `Give the key's workspace a default inference geo in the Anthropic Console. ${THEN}`,
  claude_code_key_creator_not_member: `Store the key of a workspace of your own. ${THEN}`,
  cmek_key_disabled: ENCRYPTION_KEY,
  cmek_key_network_blocked: ENCRYPTION_KEY,
  cmek_not_approved: ENCRYPTION_KEY,
};

function cureFor(status: number, { errorCode, message }: APIError): string | undefined {
  if (status === 401) return STORE_A_KEY;
  if (status === 402 || status === 403) return BILLING;
  if (errorCode) return CURE_OF_CODE[errorCode];
  // These come without a code.
  if (status === 400 && /spend.limit|usage.limit|credit balance/i.test(message)) return BILLING;
}

function modelCureFor(status: number, { message }: APIError, model: string): string | undefined {
  if (status === 404) return `Your account has no model ${model}. Name another in the playbooks that use it.`;
  if (status === 400 && /data retention/i.test(message))
    return `Turn on data retention in the Anthropic Console, or replace ${model} in the playbooks that use it.`;
}

export function failureOf(error: unknown, model: string): ModelFailure {
  const message = messageOf(error);
  const body = { type: "error", error: { type: "api_error", message } };
  const said = error instanceof APIError ? (error as APIError) : undefined;
  const status = said?.status ?? (said?.type ? (STATUS_OF_TYPE[said.type] ?? 500) : undefined);
  if (!said || status === undefined) return { message, headers: {}, body };
  return {
    status,
    message,
    headers: Object.fromEntries([...(said.headers ?? [])].filter(([name]) => RETRY_HEADERS.includes(name))),
    body: said.error ?? body,
    cure: cureFor(status, said),
    modelCure: modelCureFor(status, said, model),
  };
}

/** An error among the results of a batch. */
export function failureIn(body: ErrorResponse, model: string): ModelFailure {
  return failureOf(APIError.generate(STATUS_OF_TYPE[body.error.type] ?? 500, body, undefined, new Headers()), model);
}

/**
 * A failed call as a refusal. `MODEL_UNAVAILABLE` is one that another attempt may get past, and its details
 * are `{ retryAfterMs }` if the provider has asked for a wait.
 */
export function failureRefusal({ status, headers, message }: ModelFailure): Refusal {
  const passing = status === undefined || status >= 500 || [408, 409, 429].includes(status);
  if (!passing) return refusal("MODEL_REJECTED", message);
  const retryAfterMs = requestedWaitMs(headers);
  return refusal("MODEL_UNAVAILABLE", message, retryAfterMs && { retryAfterMs });
}

/** How the note of a refusal by this model begins. */
export const declinedBy = (model: string): string => `${model} declined`;

/** The model's own refusal, with the provider's `stop_details` as its details. The same text would be refused again. */
export function modelRefusal(model: string, details: RefusalStopDetails | null): Refusal {
  const why = [details?.category && `category: ${details.category}`, details?.explanation].filter(Boolean).join("; ");
  return refusal("MODEL_REFUSED", `${declinedBy(model)} to answer${why && ` (${why})`}.`, details ?? undefined);
}

const PAUSED = { kind: "switch", subject: MODEL_SWITCH };
/** The pause is the key's doing, and so can be seen to be over. */
export const KEY_REFUSED = { ...PAUSED, cause: "KEY" };

/** Stops all use of the model and tells the operator, once. A switch that is off already keeps its author and reason. */
export function pauseModel(ctx: Context, cause: string, cure: string): Write {
  const { store } = ctx;
  const off = { enabled: false, reason: cause.slice(0, 500), changedBy: actorName(SYSTEM), changedAt: ctx.now() };
  return [
    store.insert(switches, { name: MODEL_SWITCH, ...off }),
    store.update(switches, off, and(eq(switches.name, MODEL_SWITCH), eq(switches.enabled, true))),
    cure !== STORE_A_KEY && endTrouble(ctx, KEY_REFUSED, "obsolete"),
    reportTrouble(ctx, {
      ...(cure === STORE_A_KEY ? KEY_REFUSED : PAUSED),
      lasting: true,
      title: "Anthropic refuses our calls, so the model is paused",
      detail: cause,
      quotable: true,
      cure,
      actions: [{ label: "Turn the model on", operation: "switch_on", input: { name: MODEL_SWITCH } }],
    }),
  ];
}

/** Anthropic refuses every call to this model, or to any one. Its items are the tasks that name it. */
export const modelRefused = (model?: string): TroubleKey => ({ kind: "model", subject: model });

/** A slot may be a week away. */
const KEPT_MS = 8 * DAY;

/** What the work is told that names a refused model. It waits, and all other work goes on. */
export const noModel = (cure: string): Refusal => refusal(NO_MODEL, cure);

export function reportRefusedModel(
  ctx: Context,
  { model, task, runId }: { model: string; task: string; runId: string },
  { message, modelCure }: ModelFailure,
): Write {
  if (!modelCure) return undefined;
  return reportTrouble(ctx, {
    ...modelRefused(model),
    items: [task],
    runId,
    lasting: true,
    expiresAt: after(ctx.now(), KEPT_MS),
    title: `Anthropic refuses ${model}, so work that names it waits`,
    detail: `${task} was refused: ${message}`,
    quotable: true,
    cure: `${modelCure} Work that waits is tried again each hour, and at once when its playbook is saved.`,
  });
}
