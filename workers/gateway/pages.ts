import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { runOf } from "../../core/base/actor.ts";
import type { Context } from "../../core/base/context.ts";
import type { Reply } from "../../core/publish/pages-api/client.ts";
import { forwardAssets, no, requestDeployment } from "../../core/publish/pages-api/proxy.ts";
import { PUBLISHER } from "../../core/publish/queue.ts";

const MAX_MANIFEST_BYTES = 16 * 2 ** 20;

const reply = ({ status, ...envelope }: Reply<unknown>) => Response.json(envelope, { status });

/** How a build uploads its site, which always goes to the owner's own Pages project. */
export const pages = new Hono<{ Variables: { ctx: Context } }>()
  .use(async (c, next) =>
    runOf(c.var.ctx.actor).task === PUBLISHER ? next() : reply(no("Only the publisher can deploy.")),
  )
  .post("/assets/:step{check-missing|upload|upsert-hashes}", async (c) =>
    reply(await forwardAssets(c.var.ctx, c.req.param("step"), c.req.raw.body ?? "")),
  )
  .post("/deployments", bodyLimit({ maxSize: MAX_MANIFEST_BYTES }), async (c) =>
    reply(await requestDeployment(c.var.ctx, await c.req.json().catch(() => null))),
  );
