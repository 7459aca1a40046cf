import { eq } from "drizzle-orm";
import { backups } from "../../d1/schema/transfer.ts";
import type { Context } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import type { Holding } from "../directory/privacy.ts";
import { wantBackup } from "./backup/take.ts";

/** Backups age out, all but the newest. So where none is taken nightly, an erasure asks for one that lacks the person. */
export async function backupHolding(ctx: Context): Promise<Holding> {
  const held = async (state: "ready" | "wanted") => (await ctx.store.count(backups, eq(backups.state, state))) > 0;
  const lingers = !ctx.settings.backups.nightly && (await held("ready")) && !(await held("wanted"));
  return { records: {}, subjects: [], files: [], erase: lingers && wantBackup(ctx, newId("b"), "manual") };
}
