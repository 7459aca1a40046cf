import { and, eq, type SQL, sql } from "drizzle-orm";
import { contacts, type Suppression, suppressions } from "../../d1/schema/directory.ts";
import { among } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";
import { domainOf } from "./address.ts";

type Reason = Suppression["reason"];

export const ERASURE_TOMBSTONE = "erased";
const OPT_OUT_TOMBSTONE = "opt-out";

/** What the person asked for themselves. Nobody can lift it. */
export const FINAL_REASONS: Reason[] = ["opt-out", "complaint", "erased"];

/** An entry that is being added to the list. */
export interface Stopped {
  /** An address's hash, or a domain. */
  key: string;
  final: boolean;
  covers: (address: string) => boolean;
}

declare module "../base/parts.ts" {
  interface Parts {
    /** What an area writes when mail to some addresses stops. Nothing may refuse an opt-out. */
    suppressionListeners: (ctx: Context, stopped: Stopped) => Promise<Unconditional>;
  }
}

export function addressHash(ctx: Context, address: string): string {
  return hashOf(`${ctx.owner}:${address.toLowerCase()}`).slice(0, 32);
}

/** The address itself, its domain and the domains above that. */
function keysOf(ctx: Context, address: string): string[] {
  const labels = domainOf(address).split(".");
  return [addressHash(ctx, address), ...labels.map((_, n) => labels.slice(n).join("."))];
}

export function suppresses(ctx: Context, address: string): SQL {
  return among(suppressions.key, keysOf(ctx, address));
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

/** Whether the person at the address with this hash has asked for no more mail, which nobody can lift. */
export function hasLeft(ctx: Context, hash: string): Promise<boolean> {
  return ctx.tombstones.has(OPT_OUT_TOMBSTONE, hash);
}

/** Why no mail may go to this address; undefined if it may. Of several reasons, a final one is given. */
export async function suppressionOf(ctx: Context, address: string): Promise<Reason | undefined> {
  const [rows, left] = await Promise.all([
    ctx.store.all(suppressions, { where: suppresses(ctx, address) }),
    hasLeft(ctx, addressHash(ctx, address)),
  ]);
  const reasons = rows.map(({ reason }) => reason);
  return reasons.find((reason) => FINAL_REASONS.includes(reason)) ?? (left ? "opt-out" : reasons[0]);
}

/** Stops mail to an address, named by its hash, or to a domain. A final reason holds from this call on, by its tombstone. */
export async function suppress(
  ctx: Context,
  key: string,
  reason: Reason,
  kind: Suppression["kind"] = "address",
): Promise<Unconditional> {
  const final = FINAL_REASONS.includes(reason);
  if (final) await ctx.tombstones.add(OPT_OUT_TOMBSTONE, key);
  if (reason === "erased") await ctx.tombstones.add(ERASURE_TOMBSTONE, key);
  const row = { kind, key, reason, createdAt: ctx.now() };
  const covers = (address: string) => keysOf(ctx, address).includes(key);
  return [
    ctx.store.insert(suppressions, row, final ? { key: [suppressions.key], set: { reason } } : undefined),
    await Promise.all(ctx.parts("suppressionListeners").map((listener) => listener(ctx, { key, final, covers }))),
  ];
}
