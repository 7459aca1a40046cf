import { and, eq, inArray, ne, or, sql } from "drizzle-orm";
import { type Batch, batches } from "../../../d1/schema/model.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { filesOf } from "../../model/batches/files.ts";
import { hurryRuns } from "../../model/batches/rows.ts";
import type { Holding } from "../privacy.ts";
import type { Person } from "./person.ts";

/** These batches lose their files and are called back. Their runs go on directly, so that Anthropic stores nothing again. */
async function holdingOf(ctx: Context, theirs: Pick<Batch, "id" | "runId">[]): Promise<Holding> {
  const ids = theirs.map(({ id }) => id);
  const atAnthropic = await ctx.store.count(
    batches,
    and(ne(batches.state, "closed"), or(eq(batches.withdrawn, "erasure"), among(batches.id, ids))),
  );
  const runIds = theirs.map(({ runId }) => runId);
  return {
    files: ids.flatMap(filesOf),
    erase: ids.length > 0 && [
      hurryRuns(ctx, among(runs.id, runIds)),
      ctx.store.update(batches, { withdrawn: "erasure", dueAt: ctx.now(), looks: 0 }, among(batches.id, ids)),
    ],
    remains:
      atAnthropic > 0 ? [{ what: "a batch at Anthropic, which is being called back and deleted", state: "waits" }] : [],
  };
}

const NOT_ERASED = sql`${batches.withdrawn} is not 'erasure'`;

/** The batches whose questions or answers name them. */
export async function batchHolding(ctx: Context, person: Person): Promise<Holding> {
  const naming: Batch[] = [];
  for (const batch of await ctx.store.all(batches, { where: NOT_ERASED })) {
    const texts = await Promise.all(filesOf(batch.id).map(async (key) => (await ctx.files.get(key))?.text()));
    if (person.mustLeave(texts.join("\n"))) naming.push(batch);
  }
  return holdingOf(ctx, naming);
}

/** The batches of the runs about what was theirs. */
export async function batchLeftovers(ctx: Context, ids: string[]): Promise<Holding> {
  const isAbout = inArray(batches.runId, ctx.store.select(runs, runs.id, among(runs.subject, ids)));
  return holdingOf(ctx, await ctx.store.all(batches, { where: and(isAbout, NOT_ERASED) }));
}
