import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Refusal } from "../core/base/refusal.ts";

const STATUS: Record<string, ContentfulStatusCode> = {
  INVALID_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NEEDS_PERSON: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  GUARD: 422,
  INVALID_DOCUMENT: 422,
  INTERNAL: 500,
  EXTENSION_FAILED: 500,
  ACCESS_NOT_CONFIGURED: 503,
};

/** Any other refusal is a conflict with the state of things. */
export function statusOf({ code }: Refusal): ContentfulStatusCode {
  return STATUS[code] ?? 409;
}

export function refusalResponse(refusal: Refusal): Response {
  return Response.json({ error: refusal }, { status: statusOf(refusal) });
}
