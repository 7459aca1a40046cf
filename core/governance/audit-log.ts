import { and, desc, eq, gt, not, type SQL } from "drizzle-orm";
import { z } from "zod";
import { audit } from "../../d1/schema/desk.ts";
import { among } from "../../d1/store.ts";
import { type Context, type Precondition } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { refusal } from "../base/refusal.ts";
import { pageOf, paging } from "../base/shapes.ts";
import { actorLabels } from "./people.ts";

export type Entry = typeof audit.$inferSelect;

export const CHANGED_MEANWHILE = refusal("CHANGED", "Somebody else has just changed this. Send it again to compare.");

function changesOf(ctx: Context, subject: string): SQL | undefined {
  const reading = ctx.parts("operations").flatMap(({ name, reads }) => (reads ? name : []));
  return and(eq(audit.subject, subject), eq(audit.result, "OK"), not(among(audit.action, reading)));
}

/** The last operation that has changed something, with its actor's label. */
export async function lastChange(ctx: Context, subject: string): Promise<Entry | undefined> {
  const entry = await ctx.store.one(audit, changesOf(ctx, subject), desc(audit.seq));
  return entry && { ...entry, actor: (await actorLabels(ctx, [entry.actor])).get(entry.actor) ?? entry.actor };
}

/** Holds while `last` is still the last change of something. */
export function whileUnchanged(ctx: Context, subject: string, last: Entry | undefined): Precondition {
  const later = and(changesOf(ctx, subject), gt(audit.seq, last?.seq ?? 0));
  return { holds: not(ctx.store.exists(audit, later)), otherwise: CHANGED_MEANWHILE };
}

export const listAudit = operation({
  name: "audit_list",
  summary: "List who did what, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object({ subject: z.string().optional().describe("Only entries about this id"), ...paging }),
  output: pageOf(
    z.object({
      at: z.date(),
      actor: z.string(),
      action: z.string(),
      subject: z.string().nullable(),
      choices: z.string().nullable(),
      result: z.string(),
    }),
  ),
  async run(ctx, input) {
    const { items, next } = await ctx.store.page(
      audit,
      input,
      input.subject ? eq(audit.subject, input.subject) : undefined,
    );
    const labels = await actorLabels(
      ctx,
      items.map(({ actor }) => actor),
    );
    return { items: items.map((entry) => ({ ...entry, actor: labels.get(entry.actor) ?? entry.actor })), next };
  },
});
