import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { MAX_PART_MB } from "../../core/corpus/import/parts.ts";
import { receivePart } from "../../core/corpus/import/sandboxed.ts";
import type { Desk } from "../../core/desk/desk.ts";
import { logError } from "../../core/desk/log.ts";
import { refusal, refused } from "../../core/desk/refusal.ts";
import { runTokenIn } from "../../core/publish/pages-api/proxy.ts";
import { callTool } from "../../core/runs/gateway/tool-call.ts";
import { deskForToken } from "../../core/runs/lease.ts";
import type { WithPorts } from "../env.ts";
import { refuse, streamTurn } from "./model.ts";
import { pages } from "./pages.ts";

type InRun = WithPorts & { Variables: { desk: Desk } };

const upTo = (megabytes: number) =>
  bodyLimit({
    maxSize: megabytes * 2 ** 20,
    onError: () => refuse(refusal("TOO_LARGE", `The request is over ${megabytes} MB.`)),
  });

/** All that a sandbox can reach. Every call is checked against its run's lease, deadline and switches. */
export const gateway = new Hono<InRun>()
  .use(async (c, next) => {
    const desk = await deskForToken(c.env, runTokenIn(c.req.header("authorization")?.replace(/^Bearer /, "") ?? ""));
    if (refused(desk)) return refuse(desk);
    c.set("desk", desk);
    await next();
  })
  .post("/model/v1/messages", upTo(6), async (c) =>
    streamTurn(c.var.desk, await c.req.json().catch(() => null), c.executionCtx),
  )
  .post("/tools/:name", upTo(1), async (c) => {
    const call = await c.req.json<{ input?: unknown } | null>().catch(() => null);
    const answer = await callTool(c.var.desk, c.req.param("name"), call?.input);
    return refused(answer) ? refuse(answer) : c.json(answer);
  })
  .put("/import/parts/:part{[0-9]+}", upTo(MAX_PART_MB), async (c) => {
    const no = await receivePart(c.var.desk, Number(c.req.param("part")), await c.req.json().catch(() => null));
    return no ? refuse(no) : c.json({});
  })
  .route("/pages/client/v4", pages)
  .notFound(() => refuse(refusal("FORBIDDEN", "The gateway has no such route.")))
  .onError((error, c) => {
    logError("gateway", error, { owner: c.var.desk?.owner });
    return c.json({ type: "error", error: { type: "api_error", message: "The gateway failed." } }, 500);
  });
