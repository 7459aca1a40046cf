import { Hono } from "hono";
import { csrf } from "hono/csrf";
import { html, raw } from "hono/html";
import { z } from "zod";
import { messageOf } from "../../../core/base/refusal.ts";
import { LOCAL_ADDRESS, type MailServices } from "../../services/mail.ts";
import type { Delivered } from "./mailbox.ts";
import { answerTo } from "./post.ts";

export const MAILBOX_PATH = "/mailbox";

const SHOWN = 50;
export const STYLE = `:root { color-scheme: light dark; font: 1rem/1.5 system-ui }
  body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
  section { border: 1px solid #8886; border-radius: .5rem; padding: 0 1rem 1rem; margin: 1rem 0 }
  h2 { font-size: 1.1rem } pre { white-space: pre-wrap; overflow-wrap: anywhere; font: inherit }
  label { display: grid; margin-bottom: .6rem } input, textarea, button { font: inherit; padding: .4rem .6rem }`;

const written = z.object({ from: z.email(), subject: z.string(), text: z.string() });

const shown = (mail: Delivered) => html`<section>
  <h2>${mail.subject}</h2>
  <small>To ${mail.to}, by ${mail.transport}</small>
  <pre>${mail.text}</pre>
  <form method="post" action="${MAILBOX_PATH}/reply">
    <input type="hidden" name="id" value="${mail.id}">
    <label>Reply as ${mail.to} <textarea name="text" rows="2" required></textarea></label>
    <button>Reply</button>
  </form>
</section>`;

const whole = (mails: Delivered[]) => html`<!doctype html><html lang="en">
  <meta name="viewport" content="width=device-width"><title>Mailbox</title><style>${raw(STYLE)}</style>
  <main>
    <h1>Mailbox</h1>
    <p>All that this stack has “sent” since it started. Nothing leaves this machine. Mail that waits for its window or for you
      is in the <a href="/cockpit/main/mail/outbox">cockpit</a>. <a href="${MAILBOX_PATH}">Reload</a></p>
    <section>
      <h2>Write to ${LOCAL_ADDRESS}</h2>
      <form method="post" action="${MAILBOX_PATH}">
        <label>From <input type="email" name="from" value="reader@example.org" required></label>
        <label>Subject <input name="subject" required></label>
        <label>Text <textarea name="text" rows="4" required></textarea></label>
        <button>Send</button>
      </form>
    </section>
    ${mails.length === 0 ? html`<p>Nothing has been sent yet. Ask a question above.</p>` : mails.slice(-SHOWN).reverse().map(shown)}
  </main>
</html>`;

/** The outside world's side of the mail. It is served by the local stack, so no deployed Worker has it. */
export function mailboxPage({ mailbox, post }: MailServices): Hono {
  return new Hono()
    .use(csrf())
    .get(MAILBOX_PATH, (c) => c.html(whole(mailbox.all)))
    .post(MAILBOX_PATH, async (c) => {
      const { data, error } = written.safeParse(await c.req.parseBody());
      if (error) return c.text(z.prettifyError(error), 400);
      await post.send({ ...data, to: LOCAL_ADDRESS });
      return c.redirect(MAILBOX_PATH, 303);
    })
    .post(`${MAILBOX_PATH}/reply`, async (c) => {
      const { id, text } = await c.req.parseBody();
      const mail = mailbox.all.find((one) => one.id === id);
      if (!mail || typeof text !== "string") return c.text("That mail is gone. Reload the mailbox.", 404);
      await post.send(answerTo(mail, text));
      return c.redirect(MAILBOX_PATH, 303);
    })
    .onError((error, c) => c.text(messageOf(error) || "The request was refused.", 400));
}
