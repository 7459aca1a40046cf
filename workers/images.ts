import { Hono } from "hono";
import { SYSTEM } from "../core/base/actor.ts";
import { Context } from "../core/base/context.ts";
import { settingsSchema } from "../core/base/settings/settings.ts";
import { publicImage, WEBP } from "../core/editorial/images/images.ts";
import type { WithPorts } from "./env.ts";

/** Short, so that a takedown reaches the caches too. */
const CACHE_SECONDS = 3600;
/** Serving needs no setting, and a stranger's request should load none. */
const DEFAULTS = settingsSchema.parse({});

/** Serves to anybody the images that `find` hands out. */
export function imageRoutes(find: typeof publicImage): Hono<WithPorts> {
  return new Hono<WithPorts>().get("/:owner{[a-z0-9-]+}/:id/:file{[0-9]+\\.webp}", async (c) => {
    const { owner, id, file } = c.req.param();
    const image = await find(new Context(c.env, owner, DEFAULTS, SYSTEM), id, Number.parseInt(file, 10));
    if (!image) return c.notFound();
    return c.body(image.body, 200, {
      "content-type": WEBP,
      "cache-control": `public, max-age=${CACHE_SECONDS}`,
      "cross-origin-resource-policy": "cross-origin",
      "x-content-type-options": "nosniff",
    });
  });
}

/** The hero images of cleared articles. */
export const images = imageRoutes(publicImage);
