import type { Context } from "../../base/context.ts";
import { isOwnAddress } from "../privacy.ts";
import { addressHash, ERASURE_TOMBSTONE } from "../suppression.ts";
import { erasePerson } from "./erase.ts";
import { addressesHeld } from "./rows.ts";

/** Each takes up to 200 of the 1,000 queries that one invocation has. */
const ERASURES_AT_ONCE = 3;

/** A tombstone has only the hash, so every address that is held has to be tried against it. */
async function revivedAddresses(ctx: Context): Promise<string[]> {
  const buried = new Set(await ctx.tombstones.list(ERASURE_TOMBSTONE));
  const revived = new Set<string>();
  if (buried.size === 0) return [];
  for await (const addresses of addressesHeld(ctx))
    for (const address of addresses) if (buried.has(addressHash(ctx, address))) revived.add(address);
  return [...revived].filter((address) => !isOwnAddress(ctx, address));
}

/** Erases again some of the people whose data has come back. */
export async function eraseRevived(ctx: Context): Promise<{ erased: number; left: number }> {
  const revived = await revivedAddresses(ctx);
  const some = revived.slice(0, ERASURES_AT_ONCE);
  for (const address of some) await erasePerson(ctx, address);
  return { erased: some.length, left: revived.length - some.length };
}
