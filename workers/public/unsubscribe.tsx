import { Hono } from "hono";
import { html, raw } from "hono/html";
import type { FC } from "hono/jsx";
import { openContext } from "../../core/base/context.ts";
import { hasLeft, suppress } from "../../core/directory/suppression.ts";
import { isOwnHash } from "../../core/mail/inbound/opt-out.ts";
import { hashOfUnsubscribeToken } from "../../core/mail/signing.ts";
import type { WithPorts } from "../env.ts";

const ENGLISH = {
  lang: "en",
  ask: "Get no more mail from us?",
  button: "Unsubscribe",
  done: "You are unsubscribed. We will not write to you again.",
  own: "This address belongs to the publication itself, so it is not unsubscribed.",
  broken: "This link is not complete. Copy all of it, or reply to the mail with: unsubscribe",
};
type Words = typeof ENGLISH;

const WORDS: Words[] = [
  {
    lang: "de",
    ask: "Keine E-Mails mehr von uns erhalten?",
    button: "Abmelden",
    done: "Sie sind abgemeldet. Wir schreiben Ihnen nicht mehr.",
    own: "Diese Adresse gehört zur Publikation selbst und wird deshalb nicht abgemeldet.",
    broken: "Dieser Link ist unvollständig. Kopieren Sie ihn ganz, oder antworten Sie auf die E-Mail mit: abmelden",
  },
  {
    lang: "fr",
    ask: "Ne plus recevoir de courriels de notre part ?",
    button: "Se désinscrire",
    done: "Votre désinscription est enregistrée. Nous ne vous écrirons plus.",
    own: "Cette adresse appartient à la publication elle-même et n’est donc pas désinscrite.",
    broken: "Ce lien est incomplet. Copiez-le en entier, ou répondez au courriel par : désinscription",
  },
  {
    lang: "it",
    ask: "Non vuole più ricevere e-mail da noi?",
    button: "Annulla l’iscrizione",
    done: "La sua iscrizione è annullata. Non le scriveremo più.",
    own: "Questo indirizzo appartiene alla pubblicazione stessa, quindi resta iscritto.",
    broken: "Questo link è incompleto. Lo copi per intero, oppure risponda all’e-mail con: disiscrizione",
  },
];

const wordsIn = (language = ""): Words => WORDS.find(({ lang }) => language.startsWith(lang)) ?? ENGLISH;

const STYLE =
  ":root{color-scheme:light dark}body{font:1.1rem/1.5 system-ui;max-width:32rem;margin:15vh auto;padding:1rem}" +
  "button{font:inherit;padding:.6rem 1.2rem}";

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

const Page: FC<{ site: string; words: Words; state: "ask" | "done" | "own" }> = ({ site, words, state }) => (
  <html lang={words.lang}>
    <head>
      <meta name="viewport" content="width=device-width" />
      <title>{site}</title>
      <style>{raw(STYLE)}</style>
    </head>
    <body>
      <main>
        <h1>{site}</h1>
        <p>{words[state]}</p>
        {state === "ask" && (
          <form method="post">
            <button type="submit">{words.button}</button>
          </form>
        )}
      </main>
    </body>
  </html>
);

/** The link in every mail's footer, with or without the mail's language. Mail scanners follow links, so a GET changes nothing. */
export const unsubscribeRoutes = new Hono<WithPorts>().on(
  ["GET", "POST"],
  ["/:owner/:token", "/:owner/:language/:token"],
  async (c) => {
    const { owner, language, token } = c.req.param();
    const hash = hashOfUnsubscribeToken({ ports: c.env, owner }, token);
    if (!hash) return c.text(wordsIn(language).broken, 404);
    const ctx = await openContext(c.env, owner);
    const isOwn = isOwnHash(ctx, hash);
    if (c.req.method === "POST" && !isOwn) await ctx.commit(await suppress(ctx, hash, "opt-out"));
    const state = (await hasLeft(ctx, hash)) ? "done" : isOwn ? "own" : "ask";
    const page = (
      <Page site={ctx.settings.site.name} words={wordsIn(language ?? ctx.settings.language)} state={state} />
    );
    return c.html(html`<!doctype html>${page}`, 200, HEADERS);
  },
);
