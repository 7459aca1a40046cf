import { Hono, type Context as HonoContext } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import type { Context } from "../../core/base/context.ts";
import { ANSWERS, answerWords, type Ending } from "../../core/proposals/answers.ts";
import { PROPOSAL_FORM } from "../../core/proposals/form.ts";
import { takeProposal } from "../../core/proposals/intake.ts";
import { viewUrlOf } from "../../core/publish/inventory.ts";
import { destinationOf } from "../../core/publish/targets/destination.ts";
import type { WithPorts } from "../env.ts";
import { publicDesk } from "./owner.ts";

/** A character takes up to 9 bytes in a form's encoding. */
const MAX_BYTES = 48 * 1024;

const STYLE =
  ":root{color-scheme:light dark}body{font:1.1rem/1.5 system-ui;max-width:36rem;margin:10vh auto;padding:1rem}" +
  "textarea{display:block;box-sizing:border-box;width:100%;font:inherit}";

/** For a form on a site that Nightdesk does not build. */
async function plainAnswer(c: HonoContext, ctx: Context, ending: Ending, text: string | null): Promise<Response> {
  const { language, site } = ctx.settings;
  const words = answerWords(language);
  const page = (
    <html lang={words.language}>
      <head>
        <meta name="viewport" content="width=device-width" />
        <title>{site.name}</title>
        <style>{STYLE}</style>
      </head>
      <body>
        <main>
          <h1>{site.name}</h1>
          <p>{words[ending]}</p>
          {text && (
            <label>
              {words.yours}
              <textarea readonly rows={8}>
                {text}
              </textarea>
            </label>
          )}
          <p>
            <a href={await viewUrlOf(ctx, "/")}>{words.back}</a>
          </p>
        </main>
      </body>
    </html>
  );
  return c.html(html`<!doctype html>${page}`, ANSWERS[ending].status);
}

async function endingOf(ctx: Context, form: URLSearchParams, address: string | undefined): Promise<Ending> {
  if (!ctx.settings.proposals.enabled) return "CLOSED";
  const no = await takeProposal(ctx, form, address);
  if (!no) return "TAKEN";
  return no.code in ANSWERS ? (no.code as Ending) : "UNAVAILABLE";
}

/** Takes the site's form, or one with the same fields on the owner's own site. */
export const proposalRoutes = new Hono<WithPorts>().post(
  "/:owner",
  secureHeaders({
    contentSecurityPolicy: { defaultSrc: ["'none'"], styleSrc: ["'unsafe-inline'"] },
    strictTransportSecurity: false,
  }),
  bodyLimit({
    maxSize: MAX_BYTES,
    onError: (c) => c.text(["en", "de"].map((one) => answerWords(one).INVALID_INPUT).join("\n"), 413),
  }),
  async (c) => {
    const form = new URLSearchParams(await c.req.text());
    const ctx = await publicDesk(c.env, c.req.param("owner"));
    if (!ctx) return c.notFound();
    const ending = await endingOf(ctx, form, c.req.header("cf-connecting-ip"));
    if (form.has(PROPOSAL_FORM.onSite) && (await destinationOf(ctx)).kind === "pages")
      return c.redirect(await viewUrlOf(ctx, `/propose/${ANSWERS[ending].page}/`), 303);
    return plainAnswer(c, ctx, ending, ending === "TAKEN" ? null : form.get("text"));
  },
);
