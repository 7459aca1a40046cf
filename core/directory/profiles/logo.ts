import { eq } from "drizzle-orm";
import { listings } from "../../../d1/schema/directory.ts";
import type { Context } from "../../base/context.ts";
import { imageKey } from "../../editorial/images/images.ts";
import { TAKEDOWN } from "../../publish/queue.ts";

/** An image's bytes, if it is the logo of a profile that has not been withdrawn or removed. */
export async function publicLogo(ctx: Context, id: string, width: number): Promise<R2ObjectBody | null> {
  const [listing] = await ctx.store.pick(listings, { path: listings.path }, { where: eq(listings.logo, id), limit: 1 });
  if (!listing || (await ctx.tombstones.has(TAKEDOWN, listing.path))) return null;
  return ctx.files.get(imageKey(id, width));
}
