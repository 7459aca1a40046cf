import { and, gt } from "drizzle-orm";
import { z } from "zod";
import { troubles } from "../../../d1/schema/troubles.ts";
import type { Context } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { pageOf, paging } from "../../base/shapes.ts";
import { HOUR } from "../../base/time.ts";
import { action } from "../../governance/approvals/view.ts";
import { actionsOf } from "../../governance/troubles/incident.ts";
import { IS_CURRENT, IS_SHOWN } from "../../governance/troubles/troubles.ts";
import type { Overdue } from "../../governance/worklist-source.ts";

const OF_EACH_KIND = 100;
const TROUBLES = 300;

export interface WorklistItem extends Overdue {
  kind: string;
  ageHours: number;
  /** 1 is the most pressing. */
  rank: number;
}

type Weighed = Overdue & { kind: string; weight: number };

/** By hours waited times weight. */
function ranked(items: Weighed[], now: Date): WorklistItem[] {
  const hours = ({ since }: Overdue) => Math.max(0, now.getTime() - since.getTime()) / HOUR;
  return items
    .toSorted((a, b) => b.weight * hours(b) - a.weight * hours(a))
    .map(({ weight: _weight, ...item }, n) => ({ ...item, ageHours: Math.floor(hours(item)), rank: n + 1 }));
}

async function weightyTroubles(ctx: Context): Promise<Weighed[]> {
  const where = and(IS_CURRENT, IS_SHOWN, gt(troubles.weight, 0));
  return (await ctx.store.all(troubles, { where, limit: TROUBLES })).map((trouble) => {
    const { id, kind, title, since, cure, weight, urgent } = trouble;
    const [action] = actionsOf(trouble);
    return { id, kind, title, since, cure, weight, action, page: `approvals/${id}`, alerted: urgent };
  });
}

/** The troubles that hold work up, and all that has waited too long without being one yet. The most pressing come first. */
export async function worklistOf(ctx: Context): Promise<WorklistItem[]> {
  const found = await Promise.all(
    ctx.parts("worklistSources").map(async (source) => {
      const { kind, weight } = source;
      return (await source.overdue(ctx, OF_EACH_KIND)).map((item) => ({ ...item, kind, weight }));
    }),
  );
  return ranked([...(await weightyTroubles(ctx)), ...found.flat()], ctx.now());
}

export const listWorklist = operation({
  name: "worklist_list",
  summary: "List all that is overdue, the most pressing first, each with what clears it.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({
      rank: z.int(),
      kind: z.string(),
      title: z.string(),
      ageHours: z.int(),
      cure: z.string(),
      id: z.string(),
      since: z.date(),
      page: z.string(),
      action: action.optional(),
    }),
  ),
  async run(ctx, { cursor = 0, limit }) {
    const rest = (await worklistOf(ctx)).filter(({ rank }) => rank > cursor);
    const items = rest.slice(0, limit);
    return { items, next: rest.length > limit ? (items.at(-1)?.rank ?? null) : null };
  },
});
