import { Hono, type Context as HonoContext } from "hono";
import { SYSTEM } from "../core/base/actor.ts";
import { Context } from "../core/base/context.ts";
import { settingsSchema } from "../core/base/settings/settings.ts";
import { publicImage, WEBP } from "../core/editorial/images/images.ts";
import { pageImage } from "../core/own-pages/images.ts";
import { postImage } from "../core/transfer/posts/images.ts";
import type { WithPorts } from "./env.ts";

/** Short, so that a takedown reaches the caches too. */
const CACHE_SECONDS = 3600;
/** The image of an own page can be replaced under the same name. */
const PAGE_IMAGE_SECONDS = 60;
/** Serving needs no setting, and a stranger's request should load none. */
const DEFAULTS = settingsSchema.parse({});

function serve(c: HonoContext, image: R2ObjectBody | null, seconds: number): Response | Promise<Response> {
  if (!image) return c.notFound();
  return c.body(image.body, 200, {
    "content-type": WEBP,
    "cache-control": `public, max-age=${seconds}`,
    "cross-origin-resource-policy": "cross-origin",
    "x-content-type-options": "nosniff",
  });
}

/** Serves to anybody the images that `find` hands out. */
export function imageRoutes(find: typeof publicImage): Hono<WithPorts> {
  return new Hono<WithPorts>().get("/:owner{[a-z0-9-]+}/:id/:file{[0-9]+\\.webp}", async (c) => {
    const { owner, id, file } = c.req.param();
    const ctx = new Context(c.env, owner, DEFAULTS, SYSTEM);
    return serve(c, await find(ctx, id, Number.parseInt(file, 10)), CACHE_SECONDS);
  });
}

/** The images of own pages and imported posts, and the hero images of cleared articles. */
export const images = new Hono<WithPorts>()
  .get("/:owner{[a-z0-9-]+}/pages/:name{.+}", async (c) => {
    const { owner, name } = c.req.param();
    return serve(c, await pageImage(new Context(c.env, owner, DEFAULTS, SYSTEM), `pages/${name}`), PAGE_IMAGE_SECONDS);
  })
  .get("/:owner{[a-z0-9-]+}/posts/:file{.+}", async (c) => {
    const { owner, file } = c.req.param();
    const [, path = "", name = ""] = /^(.*)\/([0-9a-f]{32})\.webp$/.exec(file) ?? [];
    return serve(c, await postImage(new Context(c.env, owner, DEFAULTS, SYSTEM), `/${path}/`, name), CACHE_SECONDS);
  })
  .route("/", imageRoutes(publicImage));
