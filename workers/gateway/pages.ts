import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { runOf } from "../../core/base/actor.ts";
import type { Context } from "../../core/base/context.ts";
import type { Reply } from "../../core/publish/pages-api/client.ts";
import {
  acceptedDeployment,
  describeProject,
  forwardAssets,
  lendUploadToken,
  no,
  requestDeployment,
} from "../../core/publish/pages-api/proxy.ts";
import { PUBLISHER } from "../../core/publish/queue.ts";

const PROJECT = "/accounts/:account/pages/projects/:project";
const MAX_MANIFEST_BYTES = 16 * 2 ** 20;

const reply = ({ status, ...envelope }: Reply<unknown>) => Response.json(envelope, { status });

/** The Pages API for a build's Wrangler. Whichever account and project it names, it gets the owner's. */
export const pages = new Hono<{ Variables: { ctx: Context } }>()
  .use(async (c, next) =>
    runOf(c.var.ctx.actor).task === PUBLISHER ? next() : reply(no("Only the publisher can deploy.")),
  )
  .get(PROJECT, () => reply(describeProject()))
  .get(`${PROJECT}/upload-token`, async (c) => reply(await lendUploadToken(c.var.ctx)))
  .post("/pages/assets/:step{check-missing|upload|upsert-hashes}", async (c) =>
    reply(await forwardAssets(c.var.ctx, c.req.param("step"), c.req.raw.body ?? "")),
  )
  .post(`${PROJECT}/deployments`, bodyLimit({ maxSize: MAX_MANIFEST_BYTES }), async (c) =>
    reply(await requestDeployment(c.var.ctx, await c.req.formData())),
  )
  .get(`${PROJECT}/deployments/:id`, () => reply(acceptedDeployment()));
