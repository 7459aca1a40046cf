import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { takeResendEvent } from "../core/mail/provider-events.ts";
import type { WithPorts } from "./env.ts";
import { unsubscribeRoutes } from "./public/unsubscribe.tsx";
import { refusalResponse } from "./refusals.ts";

/** Public, and each route checks a signature of its own. */
export const mailRoutes = new Hono<WithPorts>()
  .route("/unsubscribe", unsubscribeRoutes)
  .post("/resend/:owner", bodyLimit({ maxSize: 2 ** 20 }), async (c) => {
    const no = await takeResendEvent(c.env, c.req.param("owner"), c.req.raw.headers, await c.req.text());
    return no ? refusalResponse(no) : c.json({ ok: true });
  });
