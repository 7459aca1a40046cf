import { APIError } from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import { failureOf, failureRefusal } from "./failures.ts";

test.for([
  [{ "retry-after": "7" }, { retryAfterMs: 7000 }],
  [{ "retry-after": "7", "retry-after-ms": "50" }, { retryAfterMs: 50 }],
  [{ "retry-after": "1e9" }, { retryAfterMs: 86_400_000 }],
  [{ "retry-after": "soon" }, undefined],
  [{}, undefined],
] as const)("a rate limit with the headers %j passes on %j", ([headers, details]) => {
  const body = { type: "error", error: { type: "rate_limit_error", message: "Slow down." } };
  const failure = failureOf(APIError.generate(429, body, undefined, new Headers(headers)), "a-model");
  expect(failureRefusal(failure)).toMatchObject({ code: "MODEL_UNAVAILABLE", details });
});
