import { and, eq, gt, not, or, type SQL } from "drizzle-orm";
import { z } from "zod";
import { erasures } from "../../d1/schema/directory.ts";
import { backups, restores } from "../../d1/schema/transfer.ts";
import { among } from "../../d1/store.ts";
import { BackupFiles } from "../../r2-assets/backup-files.ts";
import { type Context, onlyIf } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { notFound, operation } from "../base/operation.ts";
import { anId, said } from "../base/shapes.ts";
import type { Person } from "../directory/erasure/person.ts";
import type { Holding } from "../directory/privacy.ts";
import { addressHash } from "../directory/suppression.ts";
import { UNFINISHED } from "./backup/restore-state.ts";
import { wantBackup } from "./backup/take.ts";

/** Backups age out, all but the newest. So where none is taken nightly, an erasure that has settled asks for one that lacks the person. */
export async function backupHolding(ctx: Context, { address }: Person): Promise<Holding> {
  const { store } = ctx;
  const erasure = await store.one(erasures, eq(erasures.id, addressHash(ctx, address)));
  if (ctx.settings.backups.nightly || !erasure || erasure.settledAt > ctx.now()) return {};
  const isThere = async (where: SQL | undefined) => (await store.count(backups, where)) > 0;
  const isLater = or(gt(backups.createdAt, erasure.removedAt), eq(backups.state, "wanted"));
  const lingers = (await isThere(eq(backups.state, "ready"))) && !(await isThere(isLater));
  return { erase: lingers && wantBackup(ctx, newId("b"), "manual") };
}

export const deleteBackup = operation({
  name: "backup_delete",
  summary:
    "Delete a backup before it expires, for good. An erasure's report offers this for those that may hold the person.",
  callers: ["operator"],
  personAt: () => "contacts",
  async destroys(ctx, { id }) {
    const backup = await ctx.store.one(backups, eq(backups.id, id));
    return backup ? [`The backup of ${backup.createdAt.toISOString().slice(0, 10)}.`] : notFound("backup", id);
  },
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const { store } = ctx;
    const isThis = and(eq(backups.id, id), among(backups.state, ["ready", "receiving"]));
    if ((await store.count(backups, isThis)) === 0) return notFound("finished backup", id);
    const inUse = store.exists(restores, and(eq(restores.backupId, id), UNFINISHED));
    // Half deleted, it must not pass for a whole one.
    const no = await ctx.commit(
      onlyIf(not(inUse), "BUSY", "It is being restored. Finish or reject that first."),
      store.update(backups, { state: "receiving" }, isThis),
    );
    if (no) return no;
    const files = new BackupFiles(ctx.ports.bucket, ctx.owner);
    while (await files.deleteSome(id));
    return (await ctx.commit(store.delete(backups, isThis))) ?? { message: "The backup is deleted." };
  },
});
