import { z } from "zod";
import { chatMessages } from "../../../d1/schema/chat.ts";
import { contacts } from "../../../d1/schema/directory.ts";
import { inboundMails, threads } from "../../../d1/schema/mail.ts";
import { steps } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import { addressesMentioned } from "../../base/mentions.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { erasePerson, isOwnAddress } from "../privacy.ts";
import { addressHash, ERASURE_TOMBSTONE } from "../suppression.ts";
import { FREE_TEXT, type Place, textsWith } from "./free-text.ts";

/** Each takes some 60 of the 1,000 queries that one invocation has. */
const ERASURES_AT_ONCE = 8;

const SEARCHED: Place[] = [...FREE_TEXT, { columns: [chatMessages.text] }, { columns: [steps.mentions] }];

async function* heldAddresses(ctx: Context): AsyncGenerator<string[]> {
  for (const [table, address] of [
    [contacts, contacts.email],
    [threads, threads.address],
    [inboundMails, inboundMails.sender],
  ] as const)
    yield (await ctx.store.pick(table, { address }, { groupBy: [address] })).flatMap((row) => row.address ?? []);
  for (const place of SEARCHED)
    for await (const rows of textsWith(ctx, place, "@"))
      yield rows.flatMap(({ texts }) => addressesMentioned(texts.join("\n")));
}

/** A tombstone has only the hash, so every address that is held has to be tried against it. */
async function revivedAddresses(ctx: Context): Promise<string[]> {
  const buried = new Set(await ctx.tombstones.list(ERASURE_TOMBSTONE));
  const revived = new Set<string>();
  if (buried.size === 0) return [];
  for await (const addresses of heldAddresses(ctx))
    for (const address of addresses) if (buried.has(addressHash(ctx, address))) revived.add(address);
  return [...revived].filter((address) => !isOwnAddress(ctx, address));
}

/** Erases again some of the people whose data has come back. */
export async function eraseRevived(ctx: Context): Promise<{ erased: number; left: number } | Refusal> {
  const revived = await revivedAddresses(ctx);
  const some = revived.slice(0, ERASURES_AT_ONCE);
  for (const address of some) {
    const outcome = await erasePerson(ctx, address);
    if (refused(outcome)) return outcome;
  }
  return { erased: some.length, left: revived.length - some.length };
}

export const reapplyErasures = operation({
  name: "erasure_reapply",
  summary:
    "After D1 was set back by other means than a restore: erase again all that is held about people who were erased.",
  callers: ["operator"],
  input: z.object({}),
  output: z.object({ erased: z.int(), left: z.int() }),
  run: eraseRevived,
});
