import type { FC } from "hono/jsx";
import { hashOf, newId } from "../../../core/base/ids.ts";
import { logError } from "../../../core/base/log.ts";
import { doOnce } from "../../../core/base/receipts.ts";
import { type Refusal, refusal, refused } from "../../../core/base/refusal.ts";
import { type Notice, redirectWith } from "../notice.ts";
import type { Visit } from "../section.ts";

const ONCE_INPUT = "_once";

const BROKEN = refusal(
  "INTERNAL",
  "Something went wrong on our side, and the Worker's log has the cause. Look whether it took effect before you send it again.",
);

/** What to say, and on which page. */
export type Outcome = Notice & { page: string };

/** Names this drawing of a form, for `submitOnce`. */
export const Once: FC = () => <input type="hidden" name={ONCE_INPUT} value={newId("form")} />;

async function keyOf(c: Visit, form: FormData): Promise<string> {
  const parts: unknown[] = [c.req.path, form.has(ONCE_INPUT) || newId("form")];
  for (const [name, value] of form)
    parts.push(name, value instanceof File ? [value.name, hashOf(await value.bytes())] : value);
  return hashOf(JSON.stringify(parts));
}

/** Does a form's work once, however often one drawing of it is sent with the same content, and leads each time to its outcome. */
export async function submitOnce(
  c: Visit,
  form: FormData,
  work: () => Promise<Outcome | Refusal>,
  otherwise: (no: Refusal) => Promise<Response>,
): Promise<Response> {
  const { ctx } = c.var;
  const working = doOnce(ctx, await keyOf(c, form), work).catch((error: unknown) => {
    logError("cockpit", error, { owner: ctx.owner });
    return BROKEN;
  });
  // A second tap makes the browser hang up on the first, which must not stop halfway.
  c.executionCtx.waitUntil(working);
  const done = await working;
  if (refused(done)) return otherwise(done);
  const { page, text, ok } = done.result;
  return redirectWith(c, page, {
    ok,
    text: done.repeated && text ? `${text}\nIt was sent twice, and done once.` : text,
  });
}

/** For a form with nothing typed into it, whose refusal is a notice on its own page. */
export function backTo(c: Visit, page: string): (no: Refusal) => Promise<Response> {
  return (no) => redirectWith(c, page, { text: no.message, ok: false });
}
