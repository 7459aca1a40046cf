import { Hono } from "hono";
import { roleRefusal } from "../core/desk/actor.ts";
import { audited } from "../core/desk/audit.ts";
import type { Desk } from "../core/desk/desk.ts";
import { notFound } from "../core/desk/operation.ts";
import { refusal, refused } from "../core/desk/refusal.ts";
import { receivePiece, sealedFile } from "../core/transfer/backup/operations.ts";
import { deskOf, identify } from "./access.ts";
import type { WithPorts } from "./env.ts";
import { refusalResponse } from "./refusals.ts";

/** The streams of a backup, which do not fit an operation. All but the list of the caller's own sites need the admin role. */
export const transferRoutes = new Hono<WithPorts & { Variables: { desk: Desk } }>()
  .basePath("/api/backups")
  .post("/owners", async (c) => {
    const caller = await identify(c.req.raw, c.env, "api");
    return refused(caller) ? refusalResponse(caller) : c.json({ items: caller.memberships });
  })
  .use(async (c, next) => {
    const desk = await deskOf(c.env, await identify(c.req.raw, c.env, "api"), c.req.query("owner"));
    if (refused(desk)) return refusalResponse(desk);
    const forbidden = roleRefusal(desk.actor, "admin");
    if (forbidden) return refusalResponse(forbidden);
    c.set("desk", desk);
    await next();
  })
  .post("/download", async (c) => {
    const { desk } = c.var;
    const key = c.req.query("key") ?? "";
    const object = await desk.files.get(key);
    if (!object) return refusalResponse(notFound("file", key));
    const backup = /^backups\/(\w+)\/manifest\.json$/.exec(key)?.[1];
    if (backup) await desk.commit(audited(desk, "backup_download", backup));
    return c.body(object.body, 200, {
      "content-type": "application/octet-stream",
      "cache-control": "private, no-store",
    });
  })
  .post("/:id/upload", async (c) => {
    const piece = sealedFile.safeParse(c.req.query());
    const result = piece.success
      ? await receivePiece(c.var.desk, c.req.param("id"), piece.data, c.req.raw.body ?? new Blob([]).stream())
      : refusal("INVALID_INPUT", "Give key, bytes, md5 and type in the query.");
    return refused(result) ? refusalResponse(result) : c.json(result);
  });
