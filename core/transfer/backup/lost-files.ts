import { and, eq, gt, isNotNull, type SQL, sql } from "drizzle-orm";
import { imports } from "../../../d1/schema/corpus.ts";
import { interviews } from "../../../d1/schema/interviews.ts";
import { steps } from "../../../d1/schema/runs.ts";
import type { Restore } from "../../../d1/schema/transfer.ts";
import { among, type OwnedTable } from "../../../d1/store.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context, Write } from "../../base/context.ts";
import { imageKey } from "../../editorial/images/images.ts";
import { move } from "./restore-state.ts";
import { type Step, step } from "./step.ts";

// A backup in the bucket shares the bucket's files. Those of sources, articles and images are never deleted but by an
// erasure, which a restore repeats, and raw mail goes at a time that its row holds. These rows can outlive their files.

const ROWS_PER_STEP = 50;

/** Rows that name a file which may be deleted while a backup still holds them. */
export interface Naming<T extends OwnedTable> {
  name: string;
  table: T;
  where?: SQL;
  keyOf(row: T["$inferSelect"]): string;
  /** Makes these rows do without that file. */
  mend(ctx: Context, rows: T["$inferSelect"][]): Write | Promise<Write>;
}

declare module "../../base/parts.ts" {
  interface Parts {
    fileNamings: Naming<OwnedTable>;
  }
}

export const these = (table: OwnedTable, rows: { seq: number }[]): SQL =>
  among(
    table.seq,
    rows.map(({ seq }) => seq),
  );

/** Retention deletes a run's oldest steps first, so the first one speaks for all. */
const transcripts: Naming<typeof steps> = {
  name: "transcripts",
  table: steps,
  where: sql`${steps.seq} = (select min(seq) from steps as same where same.owner_id = steps.owner_id and same.run_id = steps.run_id)`,
  keyOf: ({ key }) => key,
  async mend(ctx, rows) {
    const where = among(
      steps.runId,
      rows.map(({ runId }) => runId),
    );
    await ctx.files.delete((await ctx.store.pick(steps, { key: steps.key }, { where })).map(({ key }) => key));
    return ctx.store.delete(steps, where);
  },
};

/** The importer deletes each part that it has taken, and reads the original again if it is told of no parts. */
const importParts: Naming<typeof imports> = {
  name: "import parts",
  table: imports,
  where: and(eq(imports.state, "queued"), isNotNull(imports.parts)),
  keyOf: ({ id, partsDone }) => keys.importPart(id, partsDone),
  mend: (ctx, rows) => ctx.store.update(imports, { parts: null }, these(imports, rows)),
};

/** An original is deleted when nothing came of it. */
const originals: Naming<typeof imports> = {
  name: "originals",
  table: imports,
  where: eq(imports.state, "queued"),
  keyOf: ({ id }) => keys.original(id),
  mend(ctx, rows) {
    const message = "A restore came between, and its file is no longer there. Import it again.";
    return ctx.store.update(imports, { state: "failed", code: "RESTORED", message }, these(imports, rows));
  },
};

/** A picture that its sender has replaced or withdrawn stays gone. */
const pictures = (kind: "portrait" | "logo"): Naming<typeof interviews> => ({
  name: kind,
  table: interviews,
  where: isNotNull(interviews[kind]),
  keyOf: (row) => imageKey(row[kind] ?? ""),
  mend: (ctx, rows) => ctx.store.update(interviews, { [kind]: null }, these(interviews, rows)),
});

export const fileNamings: Naming<OwnedTable>[] = [
  importParts,
  originals,
  pictures("portrait"),
  pictures("logo"),
  transcripts,
];

/** Mends some of the restored rows whose files were deleted after the backup. Undefined once all have been looked at. */
export async function lostFilesStep(ctx: Context, restore: Restore): Promise<Step | undefined> {
  const seen = restore.filesSeen ?? {};
  const naming = ctx.parts("fileNamings").find((one) => seen[one.name] !== null);
  if (!naming) return undefined;
  const { name, table } = naming;
  const where = and(naming.where, gt(table.seq, seen[name] ?? 0));
  const rows = await ctx.store.all(table, { where, orderBy: table.seq, limit: ROWS_PER_STEP });
  const present = await Promise.all(rows.map((row) => ctx.files.has(naming.keyOf(row))));
  const lost = rows.filter((_, n) => !present[n]);
  const upTo = rows.length < ROWS_PER_STEP ? null : Number(rows.at(-1)?.seq);
  return step(ctx, [
    move(ctx, restore, { filesSeen: { ...seen, [name]: upTo } }),
    lost.length > 0 && (await naming.mend(ctx, lost)),
  ]);
}
