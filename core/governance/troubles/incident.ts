import { and, eq, lte } from "drizzle-orm";
import { z } from "zod";
import { type TroubleRow, troubles } from "../../../d1/schema/troubles.ts";
import type { Context } from "../../base/context.ts";
import { onlyIf } from "../../base/context.ts";
import { rowSweep, type Sweep } from "../../base/parts.ts";
import { after, MINUTE } from "../../base/time.ts";
import type { ApprovalKind } from "../approvals/approval.ts";
import { type Action, action, type Block } from "../approvals/view.ts";
import { current, endTroublesWhere, INCIDENT, IS_CURRENT, show, withKeyAmong } from "./troubles.ts";

const LOOK_AGAIN_MS = 10 * MINUTE;

export function findTrouble(ctx: Context, id: string): Promise<TroubleRow | undefined> {
  return ctx.store.one(troubles, eq(troubles.id, id));
}

export function actionsOf(trouble: TroubleRow): Action[] {
  return z.array(action).parse(trouble.actions);
}

/** Where a trouble stands, in words. Dismissing one does not mend it. */
export function standingOf({ state, current }: TroubleRow): string {
  if (state !== "dismissed") return { open: "open", mended: "mended", obsolete: "no longer applies" }[state];
  return current ? "acknowledged, not mended" : "acknowledged";
}

function blocksOf(trouble: TroubleRow): Block[] {
  const { detail, cure, runId, state } = trouble;
  const run = { type: "link", label: "The run", text: runId ?? "", page: `runs/${runId}` } as const;
  const standing = { type: "text", label: "Where it stands", text: standingOf(trouble) } as const;
  return [
    { type: "text", label: "What happened", text: detail },
    { type: "text", label: "What to do", text: cure },
    ...(runId ? [run] : []),
    ...(state === "open" ? [] : [standing]),
  ];
}

/** A trouble, as the inbox shows it. The payload is its id. */
export const incident: ApprovalKind<string> = {
  kind: INCIDENT,
  label: "Incidents",
  role: "editor",
  payload: z.string(),
  async show(ctx, id) {
    const trouble = await findTrouble(ctx, id);
    return trouble ? { blocks: blocksOf(trouble), actions: actionsOf(trouble) } : { blocks: [] };
  },
  async approve(ctx, id) {
    const open = and(eq(troubles.id, id), IS_CURRENT);
    const over = { current: null, expiresAt: null, endedAt: ctx.now() };
    return [
      ctx.store.update(troubles, { state: "dismissed" }, open),
      ctx.store.update(troubles, over, and(open, eq(troubles.lasting, false))),
    ];
  },
};

/** Tells a person of a trouble that has not mended by itself, unless another explains it. */
async function showOverdue(ctx: Context, trouble: TroubleRow): Promise<unknown> {
  const unshown = and(current(trouble), lte(troubles.showAt, ctx.now()));
  if (trouble.follows.length > 0 && (await ctx.store.one(troubles, withKeyAmong(trouble.follows))))
    return ctx.commit(ctx.store.update(troubles, { showAt: after(ctx.now(), LOOK_AGAIN_MS) }, unshown));
  return ctx.commit(onlyIf(ctx.store.exists(troubles, unshown), "TAKEN", "It is over, or shown."), show(ctx, trouble));
}

export const patienceSweep = rowSweep(troubles, troubles.showAt, showOverdue);

export const expirySweep: Sweep = {
  due: troubles.expiresAt,
  advance: (ctx) => ctx.commit(endTroublesWhere(ctx, lte(troubles.expiresAt, ctx.now()), "obsolete")),
};
