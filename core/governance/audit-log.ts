import { eq } from "drizzle-orm";
import { z } from "zod";
import { audit } from "../../d1/schema/desk.ts";
import { operation } from "../base/operation.ts";
import { pageOf, paging } from "../base/shapes.ts";
import { actorLabels } from "./people.ts";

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
