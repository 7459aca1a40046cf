import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Context } from "../../core/base/context.ts";
import { logError } from "../../core/base/log.ts";
import { refusal, refused } from "../../core/base/refusal.ts";
import { MAX_PART_MB } from "../../core/corpus/import/parts.ts";
import { receivePart } from "../../core/corpus/import/sandboxed.ts";
import { callTool } from "../../core/runs/gateway/tool-call.ts";
import { contextForToken } from "../../core/runs/lease.ts";
import type { WithPorts } from "../env.ts";
import { refuse, streamTurn } from "./model.ts";
import { pages } from "./pages.ts";

type InRun = WithPorts & { Variables: { ctx: Context } };

const upTo = (megabytes: number) =>
  bodyLimit({
    maxSize: megabytes * 2 ** 20,
    onError: () => refuse(refusal("TOO_LARGE", `The request is over ${megabytes} MB.`)),
  });

/** All that a sandbox can reach. Every call is checked against its run's lease, deadline and switches. */
export const gateway = new Hono<InRun>()
  .use(async (c, next) => {
    const ctx = await contextForToken(c.env, c.req.header("authorization")?.replace(/^Bearer /, "") ?? "");
    if (refused(ctx)) return refuse(ctx);
    c.set("ctx", ctx);
    await next();
  })
  .post("/model/v1/messages", upTo(6), async (c) =>
    streamTurn(c.var.ctx, await c.req.json().catch(() => null), c.executionCtx),
  )
  .post("/tools/:name", upTo(1), async (c) => {
    const call = await c.req.json<{ input?: unknown } | null>().catch(() => null);
    const answer = await callTool(c.var.ctx, c.req.param("name"), call?.input);
    return refused(answer) ? refuse(answer) : c.json(answer);
  })
  .put("/import/parts/:part{[0-9]+}", upTo(MAX_PART_MB), async (c) => {
    const no = await receivePart(c.var.ctx, Number(c.req.param("part")), await c.req.json().catch(() => null));
    return no ? refuse(no) : c.json({});
  })
  .route("/pages", pages)
  .notFound(() => refuse(refusal("FORBIDDEN", "The gateway has no such route.")))
  .onError((error, c) => {
    logError("gateway", error, { owner: c.var.ctx?.owner });
    return c.json({ type: "error", error: { type: "api_error", message: "The gateway failed." } }, 500);
  });
