import { deleteCookie, getSignedCookie, setSignedCookie } from "hono/cookie";
import { signatureOf } from "../../core/base/signatures.ts";
import type { Visit } from "./section.ts";
import { pathTo } from "./visit.ts";

/** What the last action came to. It travels in a signed cookie, so no link can put words on a page. */
export interface Notice {
  text: string;
  ok: boolean;
}

const COOKIE = "notice";
/** Even where every character needs escaping, this fits a cookie. */
const MAX_CHARACTERS = 400;

const secretOf = (c: Visit) => signatureOf(c.env.config, "notice");

/** Sends the browser to one of this owner's pages, which shows the notice once, unless it is empty. */
export async function redirectWith(c: Visit, page: string, { text, ok }: Notice): Promise<Response> {
  const home = new URL(pathTo(c, ""), c.req.url);
  const wanted = new URL(home.href + page);
  const target = wanted.href.startsWith(home.href) ? wanted : home;
  if (text === "") return c.redirect(target.pathname + target.search, 303);
  const short = text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text;
  await setSignedCookie(c, COOKIE, JSON.stringify({ text: short, ok }), secretOf(c), {
    path: home.pathname,
    httpOnly: true,
    sameSite: "Strict",
    secure: home.protocol === "https:",
    maxAge: 60,
  });
  return c.redirect(target.pathname + target.search, 303);
}

export async function takeNotice(c: Visit): Promise<Notice | undefined> {
  const stored = await getSignedCookie(c, secretOf(c), COOKIE);
  if (!stored) return undefined;
  deleteCookie(c, COOKIE, { path: pathTo(c, "") });
  return JSON.parse(stored) as Notice;
}
