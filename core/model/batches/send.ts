import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { batches } from "../../../d1/schema/model.ts";
import { onlyIf } from "../../base/context.ts";
import { DAY, MINUTE } from "../../base/time.ts";
import type { Effect } from "../../outbox/effect.ts";
import { anthropicOf } from "../client.ts";
import { failureOf } from "../failures.ts";
import { IS_OPEN } from "../meter.ts";
import { requestsOf } from "./files.ts";
import { lookAt } from "./follow.ts";
import { MESSAGE_BATCH } from "./rows.ts";
import { settleBatch } from "./settle.ts";

const CREATE_MS = 2 * MINUTE;
const WITHDRAWN = "Nobody waits for it any more.";

const wanted = (id: string) => and(eq(batches.id, id), IS_OPEN, isNull(batches.withdrawn));

/**
 * Creates a batch, once. Anthropic cannot tell a repeat, so it is never tried again: an error goes to the run, as that of a
 * direct call would, and after a lost reply the batch is searched for.
 */
export const messageBatch: Effect<{ id: string; switches: string[] }> = {
  ...MESSAGE_BATCH,
  payload: z.object({ id: z.string(), switches: z.array(z.string()) }),
  lifetimeMs: DAY,
  reportedByTask: true,
  switches: ({ switches }) => switches,
  gate: async (ctx, { id }) => ({
    go: true,
    claims: onlyIf(ctx.store.exists(batches, wanted(id)), "WITHDRAWN", WITHDRAWN),
  }),
  async attempt(ctx, { id }) {
    const [batch, requests] = await Promise.all([ctx.store.one(batches, eq(batches.id, id)), requestsOf(ctx, id)]);
    if (!batch || !requests) return { state: "failed", reason: WITHDRAWN };
    const created = await anthropicOf(ctx.ports)
      .messages.batches.create({ requests }, { timeout: CREATE_MS })
      .catch((error: unknown) => ({ failure: failureOf(error, batch.asks[0]?.model ?? "") }));
    if ("failure" in created) {
      const { status, message: reason } = created.failure;
      // A server that fails may have taken the batch first. Only an overloaded one says that it has not.
      if (status === undefined || (status >= 500 && status !== 529)) return { state: "unknown", reason };
      await settleBatch(ctx, batch, Object.fromEntries(batch.asks.map(({ key }) => [key, created])));
      return { state: "failed", reason };
    }
    await ctx.commit(ctx.store.update(batches, { remoteId: created.id }, eq(batches.id, id)));
    // It may have been withdrawn while it was on its way.
    const sent = await ctx.store.one(batches, eq(batches.id, id));
    if (sent) await lookAt(ctx, sent);
    return { state: "done", result: { id: created.id } };
  },
};
