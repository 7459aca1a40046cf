import { Hono } from "hono";
import { roleRefusal } from "../core/base/actor.ts";
import { audited } from "../core/base/audit.ts";
import type { Context } from "../core/base/context.ts";
import { notFound } from "../core/base/operation.ts";
import { refusal, refused } from "../core/base/refusal.ts";
import { receivePiece, sealedFile } from "../core/transfer/backup/operations.ts";
import { deskOf, identify } from "./access.ts";
import { download } from "./downloads.ts";
import type { WithPorts } from "./env.ts";
import { refusalResponse } from "./refusals.ts";

/** The streams of a backup, which do not fit an operation. All but the list of the caller's own sites need the admin role. */
export const transferRoutes = new Hono<WithPorts & { Variables: { ctx: Context } }>()
  .basePath("/api/backups")
  .post("/owners", async (c) => {
    const caller = await identify(c.req.raw, c.env, "api");
    return refused(caller) ? refusalResponse(caller) : c.json({ items: caller.memberships });
  })
  .use(async (c, next) => {
    const ctx = await deskOf(c.env, await identify(c.req.raw, c.env, "api"), c.req.query("owner"));
    if (refused(ctx)) return refusalResponse(ctx);
    const forbidden = roleRefusal(ctx.actor, "admin");
    if (forbidden) return refusalResponse(forbidden);
    c.set("ctx", ctx);
    await next();
  })
  .post("/download", async (c) => {
    const { ctx } = c.var;
    const key = c.req.query("key") ?? "";
    const object = await download(ctx.ports, ctx.owner, key);
    if (!object) return refusalResponse(notFound("file", key));
    const backup = /^backups\/(\w+)\/manifest\.json$/.exec(key)?.[1];
    if (backup) await ctx.commit(audited(ctx, "backup_download", backup));
    return c.body(object.body, 200, {
      "content-type": "application/octet-stream",
      "cache-control": "private, no-store",
    });
  })
  .post("/:id/upload", async (c) => {
    const piece = sealedFile.safeParse(c.req.query());
    const result = piece.success
      ? await receivePiece(c.var.ctx, c.req.param("id"), piece.data, c.req.raw.body ?? new Blob([]).stream())
      : refusal("INVALID_INPUT", "Give key, bytes, md5 and type in the query.");
    return refused(result) ? refusalResponse(result) : c.json(result);
  });
