import { Hono, type Context as HonoContext } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import type { Context } from "../../core/base/context.ts";
import { PROPOSAL_FORM } from "../../core/proposals/form.ts";
import { takeProposal } from "../../core/proposals/intake.ts";
import { siteUrlOf } from "../../core/publish/inventory.ts";
import type { WithPorts } from "../env.ts";
import { publicDesk } from "./owner.ts";

const { minText, maxText, maxUrl } = PROPOSAL_FORM;
/** A character takes up to 9 bytes in a form's encoding. */
const MAX_BYTES = 48 * 1024;

const STATUS = { TAKEN: 200, INVALID_INPUT: 400, NOT_VERIFIED: 403, TOO_MANY: 429, UNAVAILABLE: 503 } as const;
type Ending = keyof typeof STATUS;

const ENGLISH = {
  TAKEN: "Thank you. Your proposal has arrived. Nothing of it is published before a person has reviewed it.",
  INVALID_INPUT: `Not sent. Please go back, and write ${minText} to ${maxText} characters, with an address of at most ${maxUrl}.`,
  NOT_VERIFIED: "Not sent, since the check for people did not pass. It needs JavaScript. Please load the form anew.",
  TOO_MANY: "Not sent, since we take no more proposals today. Please try again tomorrow.",
  UNAVAILABLE: "Not sent, because of a fault on our side. Please try again later.",
  yours: "Your text, to copy",
  back: "Back to the site",
};
const GERMAN: typeof ENGLISH = {
  TAKEN:
    "Vielen Dank. Ihr Vorschlag ist angekommen. Nichts davon wird veröffentlicht, bevor ein Mensch es geprüft hat.",
  INVALID_INPUT: `Nicht gesendet. Bitte schreiben Sie ${minText} bis ${maxText} Zeichen, und als Adresse höchstens ${maxUrl}.`,
  NOT_VERIFIED: "Nicht gesendet, da die Prüfung fehlschlug. Sie braucht JavaScript. Bitte laden Sie das Formular neu.",
  TOO_MANY: "Nicht gesendet, da wir heute keine Vorschläge mehr annehmen. Bitte versuchen Sie es morgen wieder.",
  UNAVAILABLE: "Nicht gesendet, wegen einer Störung bei uns. Bitte versuchen Sie es später wieder.",
  yours: "Ihr Text, zum Kopieren",
  back: "Zurück zur Website",
};
const STYLE =
  ":root{color-scheme:light dark}body{font:1.1rem/1.5 system-ui;max-width:36rem;margin:10vh auto;padding:1rem}" +
  "textarea{display:block;box-sizing:border-box;width:100%;font:inherit}";

async function answer(c: HonoContext, ctx: Context, ending: Ending, text: string | null): Promise<Response> {
  const { language, site } = ctx.settings;
  const words = language.startsWith("de") ? GERMAN : ENGLISH;
  const page = (
    <html lang={words === GERMAN ? "de" : "en"}>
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
            <a href={await siteUrlOf(ctx)}>{words.back}</a>
          </p>
        </main>
      </body>
    </html>
  );
  return c.html(html`<!doctype html>${page}`, STATUS[ending]);
}

/** Takes the site's form, or one with the same fields on the owner's own site. */
export const proposalRoutes = new Hono<WithPorts>().post(
  "/:owner",
  secureHeaders({
    contentSecurityPolicy: { defaultSrc: ["'none'"], styleSrc: ["'unsafe-inline'"] },
    strictTransportSecurity: false,
  }),
  bodyLimit({ maxSize: MAX_BYTES, onError: (c) => c.text(`${ENGLISH.INVALID_INPUT}\n${GERMAN.INVALID_INPUT}`, 413) }),
  async (c) => {
    const form = new URLSearchParams(await c.req.text());
    const ctx = await publicDesk(c.env, c.req.param("owner"));
    if (!ctx?.settings.proposals.enabled) return c.notFound();
    const no = await takeProposal(ctx, form, c.req.header("cf-connecting-ip"));
    if (no) return answer(c, ctx, no.code in STATUS ? (no.code as Ending) : "UNAVAILABLE", form.get("text"));
    return answer(c, ctx, "TAKEN", null);
  },
);
