import { and, between, eq, like } from "drizzle-orm";
import { z } from "zod";
import { tallies } from "../../d1/schema/desk.ts";
import { operation } from "../base/operation.ts";
import type { Area } from "../base/parts.ts";
import { anEarlierDay, aPeriod, periodOf } from "../base/period.ts";
import { today } from "../base/tallies.ts";
import { endItems } from "../governance/troubles/troubles.ts";
import { batchSweep } from "./batches/follow.ts";
import { messageBatch } from "./batches/send.ts";
import { modelRefused } from "./failures.ts";
import { reservedByBatches } from "./meter.ts";
import { fromMicro } from "./prices.ts";

const sums = z.array(z.object({ name: z.string(), cost: z.number() }));

export const showCosts = operation({
  name: "cost_show",
  summary: "Show what was spent, by day, task and model. Calls that are under way count with their worst case.",
  callers: ["operator"],
  reads: true,
  input: aPeriod,
  output: z.object({
    currency: z.string(),
    total: z.number(),
    inBatches: z
      .number()
      .describe("The worst case of the open batches. It counts against the caps, and is not in `total`"),
    byDay: sums,
    byTask: sums,
    byModel: sums,
    earlier: anEarlierDay,
  }),
  async run(ctx, input) {
    const oldest = await ctx.store.one(
      tallies,
      and(eq(tallies.name, "cost"), like(tallies.period, "%-%-%")),
      tallies.period,
    );
    const { first, last, dates, earlier } = periodOf(input, today(ctx), oldest?.period);
    const rows = await ctx.store.all(tallies, { where: between(tallies.period, first, last) });
    const sum = (some: typeof rows) => fromMicro(some.reduce((total, row) => total + row.used, 0));
    const by = (prefix: string) =>
      [
        ...Map.groupBy(
          rows.filter(({ name }) => name.startsWith(prefix)),
          ({ name }) => name.slice(prefix.length),
        ),
      ]
        .map(([name, some]) => ({ name, cost: sum(some) }))
        .sort((a, b) => b.cost - a.cost);
    const daily = rows.filter(({ name, period }) => name === "cost" && period.length === last.length);
    return {
      currency: ctx.settings.money.currency,
      total: sum(daily),
      inBatches: fromMicro(await reservedByBatches(ctx)),
      byDay: dates.map((name) => ({ name, cost: sum(daily.filter(({ period }) => period === name)) })),
      byTask: by("cost:task:"),
      byModel: by("cost:model:"),
      earlier,
    };
  },
});

export const modelArea: Area = {
  operations: [showCosts],
  effects: [messageBatch],
  sweeps: [batchSweep],
  // If its changed playbook still names that model, the next call reports it again.
  waiters: [(ctx, { task }) => task !== undefined && endItems(ctx, modelRefused(), [task], "obsolete")],
};
