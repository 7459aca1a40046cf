import { audit } from "../../d1/schema/desk.ts";
import { actorName } from "./actor.ts";
import type { Context, Unconditional } from "./context.ts";

/** An entry in the audit log. `subject` is an id, never somebody's text. */
export function audited(ctx: Context, action: string, subject: string | null, result = "OK"): Unconditional {
  return ctx.store.insert(audit, { at: ctx.now(), actor: actorName(ctx.actor), action, subject, result });
}
