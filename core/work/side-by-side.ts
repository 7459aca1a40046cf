import { chunksOf } from "../base/chunks.ts";
import type { Refusal } from "../base/refusal.ts";
import { IN_BATCH } from "../model/batches/codes.ts";

/**
 * Does work that asks the model for each item, so many at once, until one is refused. An item that waits for a batch holds
 * up no other, so all their asks travel together.
 */
export async function sideBySide<Item>(
  items: Item[],
  atOnce: number,
  work: (item: Item) => Promise<Refusal | undefined>,
): Promise<Refusal | undefined> {
  let waits: Refusal | undefined;
  for (const some of chunksOf(items, atOnce)) {
    const refusals = (await Promise.all(some.map(work))).filter((no) => no !== undefined);
    const no = refusals.find(({ code }) => code !== IN_BATCH);
    if (no) return no;
    waits ??= refusals[0];
  }
  return waits;
}
