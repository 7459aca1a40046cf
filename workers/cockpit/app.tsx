import { Hono, type MiddlewareHandler } from "hono";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import { hashOf } from "../../core/base/ids.ts";
import { logError } from "../../core/base/log.ts";
import { type Refusal, refusal, refused } from "../../core/base/refusal.ts";
import { viewUrlOf } from "../../core/publish/inventory.ts";
import { deskOf, identify } from "../access.ts";
import { refusalResponse, statusOf } from "../refusals.ts";
import forms from "./forms/forms.css";
import { boundedBody, submit } from "./forms/submit.ts";
import { menu } from "./menu.ts";
import { page } from "./page.tsx";
import type { InCockpit, Visit } from "./section.ts";
import { search } from "./sections/search.tsx";
import base from "./styles/base.css";
import content from "./styles/content.css";
import controls from "./styles/controls.css";
import figures from "./styles/figures.css";
import layout from "./styles/layout.css";
import lines from "./styles/lines.css";
import navigation from "./styles/navigation.css";
import review from "./styles/review.css";
import { here, PageRefused, pathTo } from "./visit.ts";

const STYLE_SHEET = "/cockpit/style.css";

const sections = [search, ...[...menu.places, ...menu.behind].flatMap((place) => place.sections)];
const css = [
  base,
  layout,
  controls,
  navigation,
  forms,
  content,
  lines,
  figures,
  review,
  ...sections.flatMap((section) => section.css ?? []),
].join("\n");
const frame = { menu, styleSheet: `${STYLE_SHEET}?v=${hashOf(css).slice(0, 12)}` };

const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'", "data:"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // With no-referrer, a browser would name the origin of our own forms as "null".
  referrerPolicy: "same-origin",
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

const ownPolicy: MiddlewareHandler<InCockpit> = async (c, next) => {
  await next();
  const name = "content-security-policy";
  if (c.var.policy) c.header(name, `${c.res.headers.get(name)}; ${c.var.policy}`);
};

const notStored: MiddlewareHandler = async (c, next) => {
  await next();
  if (!c.res.headers.has("cache-control")) c.header("cache-control", "no-store");
};

const signedIn: MiddlewareHandler<InCockpit> = async (c, next) => {
  const caller = await identify(c.req.raw, c.env, "cockpit");
  if (refused(caller)) throw new PageRefused(caller);
  const owner = c.req.path === STYLE_SHEET ? undefined : c.req.path.split("/")[2] || undefined;
  const ctx = await deskOf(c.env, caller, owner);
  if (refused(ctx)) throw new PageRefused(ctx);
  c.set("caller", caller);
  c.set("ctx", ctx);
  c.set("frame", frame);
  await next();
};

/** A page for a browser, and JSON for a program. */
async function showRefusal(c: Visit, no: Refusal): Promise<Response> {
  if (!c.req.header("accept")?.includes("text/html")) return refusalResponse(no);
  c.status(statusOf(no));
  const title = no.code === "NOT_FOUND" ? "Not found" : "That did not work";
  if (c.get("ctx") && no.code !== "INTERNAL")
    return page(c, { title, up: { to: "today", label: "Today" } }, <p class="notice bad written">{no.message}</p>);
  const bare = (
    <html lang="en">
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{title}</title>
      <main>
        <h1>{title}</h1>
        <p>{no.message}</p>
        <a href="/cockpit">Open the cockpit</a>
      </main>
    </html>
  );
  return c.html(html`<!doctype html>${bare}`);
}

const toToday = (c: Visit) => c.redirect(pathTo(c, "today"));

/** The operator's pages, under `/cockpit/{owner}/`. Only a conversation runs script. */
export const cockpit = new Hono<InCockpit>()
  .onError((error, c) => {
    if (error instanceof PageRefused) return showRefusal(c, error.refusal);
    logError("cockpit", error);
    return showRefusal(c, refusal("INTERNAL", "Something went wrong on our side. The Worker's log has the cause."));
  })
  .use(ownPolicy, strictHeaders, notStored, signedIn, boundedBody)
  .get("/style.css", (c) =>
    c.body(css, 200, {
      "content-type": "text/css; charset=utf-8",
      "cache-control": "private, max-age=31536000, immutable",
    }),
  )
  .get("/", toToday)
  .get("/:owner", toToday)
  .get("/:owner/", toToday)
  .get("/:owner/site/*", async (c) => c.redirect(await viewUrlOf(c.var.ctx, here(c).replace(/^[^/?]*/, ""))))
  .route("/:owner/do", submit);

for (const { path, routes } of sections) cockpit.route(`/:owner/${path}`, routes);
cockpit.all("*", (c) => showRefusal(c, refusal("NOT_FOUND", "There is nothing at this address.")));
