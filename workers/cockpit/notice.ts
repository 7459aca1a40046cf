import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { newId } from "../../core/base/ids.ts";
import { keepReceipt, readReceipt } from "../../core/base/receipts.ts";
import type { Typed } from "./forms/plan.ts";
import type { Visit } from "./section.ts";
import { pathTo } from "./visit.ts";

/** What the last action came to. It is stored, and a cookie names it, so it has any length and no link can put words on a page. */
export interface Notice {
  text: string;
  ok: boolean;
  /** What a form of the next page holds again. */
  typed?: Typed;
}

const COOKIE = "notice";

/** Sends the browser to one of this owner's pages, which shows the notice once, unless it is empty. */
export async function redirectWith(c: Visit, page: string, notice: Notice): Promise<Response> {
  const { ctx } = c.var;
  const home = new URL(pathTo(c, ""), c.req.url);
  const wanted = new URL(home.href + page);
  const target = wanted.href.startsWith(home.href) ? wanted : home;
  if (notice.text !== "" || notice.typed) {
    const key = newId(COOKIE);
    await ctx.commit(keepReceipt(ctx, key, notice));
    setCookie(c, COOKIE, key, {
      path: home.pathname,
      httpOnly: true,
      sameSite: "Strict",
      secure: home.protocol === "https:",
      maxAge: 60,
    });
  }
  return c.redirect(target.pathname + target.search + target.hash, 303);
}

const taken = new WeakMap<Visit, Promise<Notice | undefined>>();

async function readNotice(c: Visit): Promise<Notice | undefined> {
  const key = getCookie(c, COOKIE);
  if (!key?.startsWith(COOKIE)) return undefined;
  deleteCookie(c, COOKIE, { path: pathTo(c, "") });
  return (await readReceipt(c.var.ctx, key)) as Notice | undefined;
}

function noticeOf(c: Visit): Promise<Notice | undefined> {
  const notice = taken.get(c) ?? readNotice(c);
  taken.set(c, notice);
  return notice;
}

export async function takeNotice(c: Visit): Promise<Notice | undefined> {
  const notice = await noticeOf(c);
  return notice?.text ? notice : undefined;
}

/** What a form held that has led to this page: by a `Detour`, or after a refusal if it is `inPlace`. */
export async function typedBefore(c: Visit): Promise<Typed | undefined> {
  return (await noticeOf(c))?.typed;
}
