import { join } from "node:path";
import { approve } from "../cli/client.ts";
import { backUp, proposeRestore, uploadBackup } from "../cli/transfer/backup.ts";
import { openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { until } from "./support/timing.ts";

const ROWS = 100_000;
const COUNTING = "with recursive n(i) as (select 1 union all select i + 1 from n where i < ?)";
const RUNS = `${COUNTING} insert into runs (owner_id, id, task, trigger, state, summary, at, not_before)
  select 'main', 'sample:' || i, 'sample', 'schedule', 'idle', 'Nothing to do.', i, i from n`;
const REVISIONS = `${COUNTING} insert into revisions (owner_id, article_id, number, author, note, links, created_at, content)
  select 'main', 'sample', i, 'system', '', '[]', i, hex(randomblob(5000)) from n`;

/** A backup and a restore of a desk of 100,000 rows, one in 20 of them a revision of 10 kB. */
export async function measure(): Promise<Measurement[]> {
  await using desk = await openBenchDesk();
  const { token, person, sql } = desk;
  const measurements: Measurement[] = [];

  async function step<T>(what: string, work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    measurements.push({ what: `100,000 rows: ${what}`, ours: (performance.now() - start) / 1000, unit: "s" });
    return result;
  }

  async function restored(id: string): Promise<boolean> {
    const { state } = await token.call<{ state: string }>("restore_show", { id });
    if (state === "ended") throw new Error("the restore was given up");
    return state === "done";
  }

  await sql(RUNS, ROWS * 0.95);
  await sql(REVISIONS, ROWS * 0.05);
  const { folder } = await step("backup to a folder", () => backUp(token, join(desk.dir, "copy")));
  const { restore } = await step("upload and check", async () =>
    proposeRestore(token, await uploadBackup(token, folder)),
  );
  await step("safety backup and restore", async () => {
    for (const { id } of await sql<{ id: string }>("select id from approvals where kind = 'restore'"))
      await approve(person, id);
    await until(() => restored(restore));
  });
  return measurements;
}
