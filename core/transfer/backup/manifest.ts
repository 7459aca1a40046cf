import { z } from "zod";
import type { Context } from "../../base/context.ts";
import { signatureOf } from "../../base/signatures.ts";

export const FORMAT = 1;

/** What a backup holds. Its rows are in parts, each a JSON array of `[table, row]`. */
export const manifest = z.object({
  format: z.literal(FORMAT, "it was made by a newer Nightdesk; upgrade first"),
  owner: z.string(),
  /** The owner's Pages project. */
  project: z.string(),
  takenAt: z.iso.datetime(),
  migrations: z.int().positive().optional(),
  tables: z.record(z.string(), z.object({ columns: z.array(z.string()), rows: z.int() })),
  /** The SHA-256 of each part. */
  parts: z.array(z.string()).min(1),
  /** As `kind/name`. A restore adds those that are missing and removes none. */
  tombstones: z.array(z.string().regex(/^[\w-]+\/.+$/)),
  rehearsal: z.boolean().default(false),
  seal: z.string(),
});
export type Manifest = z.infer<typeof manifest>;

/** How many migrations its database had. A backup that does not say is of format 1 or 2, whose rows all fit the sixth. */
export function migrationsOf({ migrations }: Manifest): number {
  return migrations ?? 6;
}

export function rowsIn({ tables }: Manifest): number {
  return Object.values(tables).reduce((sum, { rows }) => sum + rows, 0);
}

/** Proof that this deployment handed something out, and that nobody has changed it since. */
function sealOf({ ports, owner }: Context, content: unknown): string {
  return signatureOf(ports.config, `backup ${JSON.stringify([owner, content])}`);
}

export function manifestSeal(
  ctx: Context,
  { format, project, takenAt, tables, parts, tombstones, migrations }: Omit<Manifest, "seal">,
): string {
  return sealOf(ctx, [format, project, takenAt, tables, parts, tombstones, ...(migrations ? [migrations] : [])]);
}

export function fileSeal(ctx: Context, { key, md5, type }: { key: string; md5: string; type: string }): string {
  return sealOf(ctx, [key, md5, type]);
}
