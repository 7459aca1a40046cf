import { max, ne } from "drizzle-orm";
import { releases } from "../../d1/schema/publish.ts";
import { keys } from "../../r2-assets/keys.ts";
import type { Context } from "../base/context.ts";

/** Deletes the snapshots and manifests of the releases that have ended, and what their builds kept. They hold what is taken down. */
export async function deleteSpentReleaseFiles(ctx: Context): Promise<undefined> {
  const [last] = await ctx.store.pick(
    releases,
    { number: max(releases.number) },
    { where: ne(releases.state, "open") },
  );
  // An id starts with the number, and a snapshot is written before its release has a row.
  const isSpent = (key: string) =>
    key === keys.kept || Number(/^releases\/r(\d+)_/.exec(key)?.[1]) <= (last?.number ?? 0);
  for (;;) {
    const spent = (await ctx.files.list("releases/")).map(({ key }) => key).filter(isSpent);
    if (spent.length === 0) return;
    await ctx.files.delete(spent);
  }
}
