import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { openContext } from "../../core/base/context.ts";
import { refused } from "../../core/base/refusal.ts";
import { findOrganisation } from "../../core/directory/organisations/record.ts";
import { openLink } from "../../core/interviews/links.ts";
import { MAX_PICTURE_MEGABYTES } from "../../core/interviews/pictures.ts";
import { decide } from "../../core/interviews/review.ts";
import { mailOfPersonalToken } from "../../core/mail/signing.ts";
import type { WithPorts } from "../env.ts";
import { InterviewPage, type Shown } from "./interview-page.tsx";
import { DEAD_LINK, TOO_LARGE } from "./interview-words.ts";

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
  "x-robots-tag": "noindex",
};

/** A file field that was left alone arrives empty. */
const picture = z
  .unknown()
  .optional()
  .transform((file) => (file instanceof File && file.size > 0 ? file.bytes() : undefined));

const decision = z.object({
  choice: z.enum(["confirm", "correct", "withdraw"]),
  hash: z.string().default(""),
  corrections: z.string().trim().default(""),
  portrait: picture,
  logo: picture,
});

/** The page of the person who is interviewed. Mail scanners follow links, so a GET changes nothing. */
export const interviewRoutes = new Hono<WithPorts>().on(
  ["GET", "POST"],
  "/interview/:owner/:token",
  bodyLimit({ maxSize: (2 * MAX_PICTURE_MEGABYTES + 1) * 1e6, onError: (c) => c.text(TOO_LARGE, 413) }),
  async (c) => {
    const { owner, token } = c.req.param();
    const mailId = mailOfPersonalToken({ ports: c.env, owner }, token);
    if (!mailId) return c.text(DEAD_LINK, 404);
    const ctx = await openContext(c.env, owner);
    const opened = await openLink(ctx, mailId);
    if (!opened) return c.text(DEAD_LINK, 404);
    const { row } = opened;

    const organisation = await findOrganisation(ctx, row.organisationId);
    const shown = { site: ctx.settings.site.name, organisation: refused(organisation) ? "" : organisation.name, row };
    const show = (status: ContentfulStatusCode, more?: Partial<Shown>) =>
      c.html(html`<!doctype html>${<InterviewPage {...shown} {...more} />}`, status, HEADERS);
    if (c.req.method !== "POST") return show(200);

    const { data } = await decision.safeParseAsync(await c.req.parseBody().catch(() => ({})));
    if (!data) return c.text("This is not the page's form.", 400);
    const deed = await decide(ctx, opened, data);
    if (refused(deed))
      return show(deed.code === "CHANGED" ? 409 : 422, { fault: deed.code, corrections: data.corrections });
    return deed === "ask_link" ? show(202, { linkSent: true }) : c.redirect(c.req.path, 303);
  },
);
