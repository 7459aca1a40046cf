import { Hono } from "hono";
import { logError } from "../core/base/log.ts";
import { refusal } from "../core/base/refusal.ts";
import { healthOf } from "../core/watch/monitor/health.ts";
import { serveSignedFile } from "../r2-assets/signed-urls.ts";
import { api } from "./api/app.ts";
import { cockpit } from "./cockpit/app.tsx";
import { download } from "./downloads.ts";
import type { WithPorts } from "./env.ts";
import { images } from "./images.ts";
import { mailRoutes } from "./mail-routes.ts";
import { mcp } from "./mcp/app.ts";
import { publicRoutes } from "./public/app.ts";
import { refusalResponse } from "./refusals.ts";
import { transferRoutes } from "./transfer.ts";

/** Everything on the Worker's own host name. `/api`, `/mcp` and `/cockpit` check Access themselves; the rest is public. */
export const app = new Hono<WithPorts>()
  .get("/", (c) => c.redirect("/cockpit"))
  .get("/health", async (c) => {
    const health = await healthOf(c.env);
    return c.json(health, health.ok ? 200 : 503, { "cache-control": "no-store" });
  })
  .get("/files/:token", (c) => {
    const read = (owner: string, key: string) => download(c.env, owner, key);
    return serveSignedFile(read, c.env.config.SIGNING_KEY, c.req.param("token"), c.env.now());
  })
  .route("/images", images)
  .route("/", publicRoutes)
  .route("/", transferRoutes)
  .route("/mcp", mcp)
  .route("/mail", mailRoutes)
  .route("/api", api)
  .route("/cockpit", cockpit)
  .notFound(() => refusalResponse(refusal("NOT_FOUND", "There is nothing at this address.")))
  .onError((error) => {
    logError("request", error);
    return refusalResponse(refusal("INTERNAL", "Something went wrong on our side. The Worker's log has the cause."));
  });
