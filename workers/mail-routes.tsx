import { Hono, type Context as HonoContext } from "hono";
import { bodyLimit } from "hono/body-limit";
import { type Context, openContext } from "../core/base/context.ts";
import { suppress } from "../core/directory/suppression.ts";
import { takeResendEvent } from "../core/mail/provider-events.ts";
import { hashOfUnsubscribeToken } from "../core/mail/signing.ts";
import type { WithPorts } from "./env.ts";
import { refusalResponse } from "./refusals.ts";

const ENGLISH = {
  lang: "en",
  ask: "Get no more mail from us?",
  button: "Unsubscribe",
  done: "Done. We will not write to you again.",
};
const GERMAN = {
  lang: "de",
  ask: "Keine E-Mails mehr von uns erhalten?",
  button: "Abmelden",
  done: "Erledigt. Wir schreiben Ihnen nicht mehr.",
};
const STYLE =
  ":root{color-scheme:light dark}body{font:1.1rem/1.5 system-ui;max-width:32rem;margin:15vh auto;padding:1rem}" +
  "button{font:inherit;padding:.6rem 1.2rem}";

function page(c: HonoContext, { settings }: Context, done: boolean): Response | Promise<Response> {
  const words = settings.language.startsWith("de") ? GERMAN : ENGLISH;
  c.header(
    "content-security-policy",
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
  );
  c.header("referrer-policy", "no-referrer");
  return c.html(
    <html lang={words.lang}>
      <head>
        <meta name="viewport" content="width=device-width" />
        <title>{settings.site.name}</title>
        <style>{STYLE}</style>
      </head>
      <body>
        <main>
          <h1>{settings.site.name}</h1>
          <p>{done ? words.done : words.ask}</p>
          {!done && (
            <form method="post">
              <button type="submit">{words.button}</button>
            </form>
          )}
        </main>
      </body>
    </html>,
  );
}

/** Public, and each route checks a signature of its own. Mail scanners follow links, so a GET changes nothing. */
export const mailRoutes = new Hono<WithPorts>()
  .on(["GET", "POST"], "/unsubscribe/:owner/:token", async (c) => {
    const { owner, token } = c.req.param();
    const hash = hashOfUnsubscribeToken({ ports: c.env, owner }, token);
    if (!hash) return c.text("This link is not complete. Copy all of it, or reply to the mail with: unsubscribe", 404);
    const ctx = await openContext(c.env, owner);
    const confirmed = c.req.method === "POST";
    if (confirmed) await ctx.commit(await suppress(ctx, hash, "opt-out"));
    return page(c, ctx, confirmed);
  })
  .post("/resend/:owner", bodyLimit({ maxSize: 2 ** 20 }), async (c) => {
    const no = await takeResendEvent(c.env, c.req.param("owner"), c.req.raw.headers, await c.req.text());
    return no ? refusalResponse(no) : c.json({ ok: true });
  });
