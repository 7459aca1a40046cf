import { randomBytes } from "node:crypto";

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
} as const;

export type ApiError = {
  status: keyof typeof ERROR_TYPES;
  message: string;
  code?: string;
  headers?: Record<string, string>;
};

/** The faults that end a call before the model has run, so that nothing is billed. */
export const ERROR_FAULTS = {
  unauthorized: { status: 401, message: "invalid x-api-key" },
  billing: { status: 402, message: "There is a problem with your billing details." },
  "rate-limit": { status: 429, message: "This request would exceed your rate limit.", headers: { "retry-after": "1" } },
  "spend-cap": {
    status: 429,
    message: "You have reached your monthly spend cap.",
    code: "enforced_spend_limit_reached",
  },
  "own-limit": { status: 400, message: "You have reached your specified API usage limits." },
  "contract-cap": {
    status: 429,
    message: "Your organization has reached the spend limit of its contract.",
    code: "contract_spend_limit_reached",
  },
  "on-hold": { status: 400, message: "This organization has been disabled.", code: "organization_on_hold" },
  "geo-required": { status: 400, message: "inference_geo is required.", code: "inference_geo_required" },
  "no-retention": { status: 400, message: "This model needs your organization to have data retention enabled." },
  "no-such-model": { status: 404, message: "model: not found" },
  "server-error": { status: 500, message: "Internal server error" },
  overloaded: { status: 529, message: "Overloaded" },
} as const satisfies Record<string, ApiError>;

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(12).toString("hex")}`;
}

/** An error as it appears in a response's body and in a stream. */
export function errorBody({ status, message, code }: ApiError): { type: "error"; error: object; request_id: string } {
  const details = code ? { error_code: code } : undefined;
  return { type: "error", error: { type: ERROR_TYPES[status], message, details }, request_id: newId("req") };
}

export function errorResponse(error: ApiError): Response {
  const body = errorBody(error);
  return Response.json(body, { status: error.status, headers: { "request-id": body.request_id, ...error.headers } });
}
