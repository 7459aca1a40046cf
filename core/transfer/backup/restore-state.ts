import { and, eq } from "drizzle-orm";
import { type Restore, restores, stagedRows } from "../../../d1/schema/transfer.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { after, MINUTE } from "../../base/time.ts";
import { stagedFor } from "./step.ts";

export const UNFINISHED = among(restores.state, ["checking", "waiting", "swapping", "tidying"]);

export const lookAgainAt = (ctx: Context): Date => after(ctx.now(), MINUTE);

/** Changes a restore, unless it has moved on since it was read. */
export function move(ctx: Context, { id, state }: Pick<Restore, "id" | "state">, set: Partial<Restore>): Write {
  const unmoved = and(eq(restores.id, id), eq(restores.state, state));
  return [
    onlyIf(ctx.store.exists(restores, unmoved), "CHANGED", "This restore has moved on."),
    ctx.store.update(restores, set, unmoved),
  ];
}

/** Ends a restore that has replaced nothing. */
export function end(ctx: Context, restore: Pick<Restore, "id" | "state">, reason: string): Write {
  return [
    move(ctx, restore, { state: "ended", reason, dueAt: null }),
    ctx.store.delete(stagedRows, stagedFor(restore.id)),
  ];
}
