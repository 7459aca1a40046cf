import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { commitments } from "../../../d1/schema/watch.ts";
import { actorName } from "../../base/actor.ts";
import { notFound, operation } from "../../base/operation.ts";
import { anId, aReason, pageOf, paging, said } from "../../base/shapes.ts";
import { IS_OPEN } from "./commitments.ts";

export const listCommitments = operation({
  name: "commitment_list",
  summary:
    "List the deadlines that the agent has named in mails and reports: who was promised what, and what closed it.",
  callers: ["operator"],
  reads: true,
  input: z.object({ state: z.enum(["open", "closed"]).default("open"), ...paging }),
  output: pageOf(
    z.object({
      id: z.string(),
      dueOn: z.string(),
      recipient: z.string().nullable(),
      what: z.string(),
      task: z.string().nullable(),
      threadId: z.string().nullable(),
      evidence: z.string().nullable(),
      note: z.string().nullable(),
    }),
  ),
  run: (ctx, input) => ctx.store.page(commitments, input, input.state === "open" ? IS_OPEN : not(IS_OPEN)),
});

export const closeCommitment = operation({
  name: "commitment_close",
  summary: "Close a commitment on a person's word, where it was kept in a way that the desk cannot see.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "commitments",
  loses: "nothing",
  input: z.object({ id: anId, note: aReason.describe("How it was kept, or why it no longer holds") }),
  output: said,
  async run(ctx, { id, note }) {
    const where = and(eq(commitments.id, id), IS_OPEN);
    if (!(await ctx.store.one(commitments, where))) return notFound("open commitment", id);
    const no = await ctx.commit(ctx.store.update(commitments, { evidence: actorName(ctx.actor), note }, where));
    return no ?? { message: "Closed." };
  },
});
