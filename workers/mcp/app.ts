import { createMcpHandler } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { refused } from "../../core/base/refusal.ts";
import { deskOf, identify } from "../access.ts";
import type { WithPorts } from "../env.ts";
import { refusalResponse } from "../refusals.ts";
import { serverFor } from "./server.ts";

/** `/mcp?owner=…`, in both protocol revisions. It keeps no session, so there is none for a deploy to lose. */
export const mcp = new Hono<WithPorts>().all("/", async (c) => {
  const ctx = await deskOf(c.env, await identify(c.req.raw, c.env, "api"), c.req.query("owner"));
  return refused(ctx) ? refusalResponse(ctx) : createMcpHandler(() => serverFor(ctx)).fetch(c.req.raw);
});
