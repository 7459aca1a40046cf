import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { invoke } from "../../core/base/operation.ts";
import { partsOf } from "../../core/base/parts.ts";
import { refusal, refused } from "../../core/base/refusal.ts";
import { aName } from "../../core/base/shapes.ts";
import { storeUpload } from "../../core/base/uploads.ts";
import { addOwner } from "../../core/governance/owners.ts";
import { type Caller, deskOf, foundingDesk, identify } from "../access.ts";
import type { WithPorts } from "../env.ts";
import { refusalResponse } from "../refusals.ts";
import { openApi } from "./openapi.ts";

const MAX_BODY_BYTES = 8 * 2 ** 20;

const answer = (result: unknown) => (refused(result) ? refusalResponse(result) : Response.json(result));

/** Each operation is `POST /api/{name}?owner=…` with its input as JSON. */
export const api = new Hono<WithPorts & { Variables: { caller: Caller } }>()
  .use(async (c, next) => {
    const caller = await identify(c.req.raw, c.env, "api");
    if (refused(caller)) return refusalResponse(caller);
    c.set("caller", caller);
    await next();
  })
  .get("/openapi.json", (c) => c.json(openApi(c.env.areas)))
  .post("/uploads", async (c) => {
    const ctx = await deskOf(c.env, c.var.caller, c.req.query("owner"));
    const bytes = Number(c.req.header("content-length"));
    return answer(
      refused(ctx)
        ? ctx
        : await storeUpload(ctx, c.req.query("name") ?? "upload", bytes, c.req.raw.body ?? new ReadableStream()),
    );
  })
  .post(
    "/:name",
    bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => answer(refusal("TOO_LARGE", "The request is over 8 MB.")) }),
    async (c) => {
      const operation = partsOf(c.env.areas, "operations").find(({ name }) => name === c.req.param("name"));
      if (!operation) return answer(refusal("NOT_FOUND", "There is no such operation. See /api/openapi.json."));
      const input = await c.req.json<{ id?: unknown } | null>().catch(() => undefined);
      if (input === undefined)
        return answer(refusal("INVALID_INPUT", "The body must be a JSON object; send {} for no input."));
      const ctx =
        operation === addOwner
          ? await foundingDesk(c.env, c.var.caller, aName.safeParse(input?.id).data ?? "")
          : await deskOf(c.env, c.var.caller, c.req.query("owner"));
      return answer(refused(ctx) ? ctx : await invoke(ctx, operation, input));
    },
  );
