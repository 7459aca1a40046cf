import { and, eq, type SQL, sql } from "drizzle-orm";
import { contacts, type Suppression, suppressions } from "../../d1/schema/directory.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";

type Reason = Suppression["reason"];

export const ERASURE_TOMBSTONE = "erased";
const OPT_OUT_TOMBSTONE = "opt-out";

/** What the person asked for themselves. Nobody can lift it. */
export const FINAL_REASONS: Reason[] = ["opt-out", "complaint", "erased"];

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1).toLowerCase();
}

export function addressHash(ctx: Context, address: string): string {
  return hashOf(`${ctx.owner}:${address.toLowerCase()}`).slice(0, 32);
}

/** Matches the address itself, its domain and the domains above that. */
export function suppresses(ctx: Context, address: string): SQL {
  const labels = domainOf(address).split(".");
  return among(suppressions.key, [addressHash(ctx, address), ...labels.map((_, n) => labels.slice(n).join("."))]);
}

/** For a query on contacts. It does not see tombstones, so `suppressionOf` has the last word. */
export function contactIsSuppressed(ctx: Context): SQL {
  const ending = sql`substr(${contacts.email}, -length(${suppressions.key}) - 1)`;
  const inDomain = and(
    eq(suppressions.kind, "domain"),
    sql`${ending} in ('@' || ${suppressions.key}, '.' || ${suppressions.key})`,
  );
  const byAddress = ctx.store.exists(suppressions, eq(suppressions.key, contacts.addressHash));
  return sql`(${byAddress} or ${ctx.store.exists(suppressions, inDomain)})`;
}

/** Why no mail may go to this address; undefined if it may. */
export async function suppressionOf(ctx: Context, address: string): Promise<Reason | undefined> {
  const [row, buried] = await Promise.all([
    ctx.store.one(suppressions, suppresses(ctx, address)),
    ctx.tombstones.has(OPT_OUT_TOMBSTONE, addressHash(ctx, address)),
  ]);
  return row?.reason ?? (buried ? "opt-out" : undefined);
}

/** A final reason holds from this call on, by its tombstone, whether or not the write is ever committed. */
export async function suppress(ctx: Context, hash: string, reason: Reason): Promise<Write> {
  const final = FINAL_REASONS.includes(reason);
  if (final) await ctx.tombstones.add(OPT_OUT_TOMBSTONE, hash);
  if (reason === "erased") await ctx.tombstones.add(ERASURE_TOMBSTONE, hash);
  const row = { kind: "address", key: hash, reason, createdAt: ctx.now() } as const;
  return ctx.store.insert(suppressions, row, final ? { key: [suppressions.key], set: { reason } } : undefined);
}
