import { eq } from "drizzle-orm";
import { z } from "zod";
import { allowances } from "../../../d1/schema/governance.ts";
import type { Context } from "../../base/context.ts";
import { notFound, operation } from "../../base/operation.ts";
import { said } from "../../base/shapes.ts";
import { allowanceOf, endAllowances, grantedAllowance, isResting } from "./allowance.ts";
import { isEarned } from "./record.ts";

const standing = z.object({
  kind: z.string(),
  work: z.string(),
  /** `resting`: work that was left to a person has lain undecided for days. */
  state: z.enum(["earning", "offered", "granted", "resting"]),
  /** In a row and without a change, and on how many days. */
  approvals: z.int(),
  days: z.int(),
  playbooks: z.array(z.string()),
  grantedAt: z.date().nullable(),
  grantedBy: z.string().nullable(),
});

async function standingOf(ctx: Context, kind: string, work: string): Promise<z.input<typeof standing>> {
  const row = await allowanceOf(ctx, kind);
  const { approvals = 0, days = 0, playbooks = {}, grantedAt = null, grantedBy = null } = row ?? {};
  const facts = { kind, work, approvals, days, playbooks: Object.keys(playbooks), grantedAt, grantedBy };
  if (!row || !grantedAt) return { ...facts, state: row && isEarned(row) ? "offered" : "earning" };
  return { ...facts, state: (await isResting(ctx, { ...row, grantedAt })) ? "resting" : "granted" };
}

export const showAllowances = operation({
  name: "allowance_show",
  summary: "Show for which work a person checks only one in five, and how far the rest is from earning that.",
  callers: ["operator"],
  reads: true,
  input: z.object({}),
  output: z.object({ items: z.array(standing) }),
  run: async (ctx) => ({
    items: await Promise.all(
      ctx
        .parts("approvalKinds")
        .flatMap(({ kind, autonomy }) => (autonomy ? standingOf(ctx, kind, autonomy.work) : [])),
    ),
  }),
});

export const endAllowance = operation({
  name: "allowance_end",
  summary: "End an allowance, so that a person decides all of that work again.",
  callers: ["operator"],
  role: "editor",
  subject: ({ kind }) => kind,
  destroys: async () => ["The allowance. It has to be earned again from the start."],
  input: z.object({ kind: z.string().max(100).describe("As allowance show lists it") }),
  output: said,
  async run(ctx, { kind }) {
    if (!(await grantedAllowance(ctx, kind))) return notFound("allowance for", kind);
    const no = await ctx.commit(endAllowances(ctx, eq(allowances.kind, kind)));
    return no ?? { message: "The allowance has ended. All of that work comes to the inbox again." };
  },
});
