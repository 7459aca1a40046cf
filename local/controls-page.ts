import { Hono } from "hono";
import { setCookie } from "hono/cookie";
import { csrf } from "hono/csrf";
import { html, raw } from "hono/html";
import { parse } from "hono/utils/cookie";
import { z } from "zod";
import { checked } from "../core/base/input-faults.ts";
import { messageOf, refused } from "../core/base/refusal.ts";
import { HOUR } from "../core/base/time.ts";
import { LOCAL_ADMIN } from "./outside.ts";
import { STYLE } from "./stand-ins/mail/mailbox-page.ts";

export const CONTROLS_PATH = "/local";

const COOKIE = "local-person";
const MAX_HOURS = 366 * 24;

const signingIn = z.object({ person: z.string().trim().toLowerCase().pipe(z.email()) });
const moving = z.object({ hours: z.coerce.number().positive().max(MAX_HOURS) });

/** Who a browser has chosen to be. A program sends no cookie, and is the local admin. */
export function personIn(headers: Headers): string {
  return parse(headers.get("cookie") ?? "", COOKIE)[COOKIE] ?? LOCAL_ADMIN;
}

const whole = (person: string, now: Date, fault = "") => html`<!doctype html><html lang="en">
  <meta name="viewport" content="width=device-width"><title>Person and clock</title><style>${raw(STYLE)}</style>
  <main>
    <h1>Person and clock</h1>
    <p>Try roles and time windows by hand. Only this machine has this page. <a href="/cockpit">Open the cockpit</a></p>
    ${fault && html`<p role="alert"><strong>${fault}</strong></p>`}
    <section>
      <h2>You are ${person}</h2>
      <p>Give an address its role under Settings › People first. The admin is ${LOCAL_ADMIN}.</p>
      <form method="post" action="${CONTROLS_PATH}/person">
        <label>Mail address <input type="email" name="person" value="${person}" required></label>
        <button>Sign in</button>
      </form>
    </section>
    <section>
      <h2>It is ${now.toUTCString()}</h2>
      <p>The clock moves only forward, and stays ahead after a restart. What has come due then runs.</p>
      <form method="post" action="${CONTROLS_PATH}/clock">
        <label>Hours <input type="number" name="hours" value="1" min="0" max="${MAX_HOURS}" step="any" required></label>
        <button>Move the clock</button>
      </form>
    </section>
  </main>
</html>`;

/** Stands in front of the Worker, as Access and real time do. So no deployed Worker has it. */
export function controlsPage(clock: { now(): Date; move(ms: number): Promise<void> }): Hono {
  const shown = ({ headers }: Request, fault?: string) => whole(personIn(headers), clock.now(), fault);
  return new Hono()
    .use(csrf())
    .get(CONTROLS_PATH, (c) => c.html(shown(c.req.raw)))
    .post(`${CONTROLS_PATH}/person`, async (c) => {
      const given = checked(signingIn, await c.req.parseBody());
      if (refused(given)) return c.html(shown(c.req.raw, given.message), 400);
      setCookie(c, COOKIE, given.person, { path: "/", httpOnly: true, sameSite: "Lax" });
      return c.redirect(CONTROLS_PATH, 303);
    })
    .post(`${CONTROLS_PATH}/clock`, async (c) => {
      const given = checked(moving, await c.req.parseBody());
      if (refused(given)) return c.html(shown(c.req.raw, given.message), 400);
      await clock.move(Math.round(given.hours * HOUR));
      return c.redirect(CONTROLS_PATH, 303);
    })
    .onError((error, c) => c.text(messageOf(error) || "The request was refused.", 400));
}
