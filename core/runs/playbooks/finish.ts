import { and, isNull } from "drizzle-orm";
import { z } from "zod";
import { runs } from "../../../d1/schema/runs.ts";
import { runOf } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { said } from "../../base/shapes.ts";
import { leaseOf } from "../lease.ts";

const REPORTED = { done: "done", nothing_to_do: "idle", failed: "failed" } as const;

/** For a tool that `finishes`: puts the run's outcome on record with the tool's own change. */
export function reportDone(ctx: Context, summary: string): Write {
  return ctx.store.update(runs, { reported: "done", summary }, leaseOf(runOf(ctx.actor)));
}

/** Every session has this tool. One that ends without calling it has failed. */
export const finish = operation({
  name: "finish",
  summary:
    "Report this run's outcome. Call it once, as your last action, after you have seen the results of your other calls.",
  callers: ["agent"],
  reach: "none",
  finishes: true,
  input: z.object({
    outcome: z
      .enum(["done", "nothing_to_do", "failed"])
      .describe("`failed` if the work could not be done and should be offered again"),
    summary: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .describe("For the operator, in one to three sentences: what you did, and what you left and why"),
    note: z
      .string()
      .trim()
      .max(2000)
      .optional()
      .describe(
        "Mostly left out. What the operator should know or do, in their language. It goes into their next report",
      ),
  }),
  output: said,
  async run(ctx, { outcome, summary, note }) {
    const unreported = and(leaseOf(runOf(ctx.actor)), isNull(runs.reported));
    return (
      (await ctx.commit(
        ctx.store.update(runs, { reported: REPORTED[outcome], summary, note: note || null }, unreported),
      )) ?? {
        message: "Recorded.",
      }
    );
  },
});
