import { eq, lte, not } from "drizzle-orm";
import { receipts } from "../../../d1/schema/chat.ts";
import { actorName } from "../../base/actor.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { type Operation, prepare } from "../../base/operation.ts";
import type { Sweep } from "../../base/parts.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";

const REMEMBERED_MS = 7 * DAY;
const REUSED = refusal("REQUEST_ID_REUSED", "This requestId was used for another call. Make up a new one.");

/** Calls an operation that writes. Repeated under the same `requestId`, it changes nothing and gives the first answer. */
export async function invokeOnce(
  ctx: Context,
  operation: Operation,
  input: unknown,
  requestId: string,
): Promise<unknown> {
  const id = hashOf(`${actorName(ctx.actor)}:${requestId}`);
  const hash = hashOf(JSON.stringify([operation.name, operation.input.safeParse(input).data]));
  const thisRequest = eq(receipts.id, id);
  async function firstAnswer(): Promise<unknown> {
    const receipt = await ctx.store.one(receipts, thisRequest);
    return receipt && receipt.hash !== hash ? REUSED : receipt?.result;
  }
  async function carryOut(): Promise<unknown> {
    const made = await prepare(ctx, operation, input);
    if (refused(made)) return made;
    const no = await ctx.commit(
      onlyIf(
        not(ctx.store.exists(receipts, thisRequest)),
        "ALREADY_DONE",
        "This was done already. Look the result up.",
      ),
      ctx.store.insert(receipts, { id, hash, result: made.result, dueAt: after(ctx.now(), REMEMBERED_MS) }),
      made.writes,
    );
    return no ?? made.result;
  }
  const result = (await firstAnswer()) ?? (await carryOut());
  // A repeat that ran at the same time may have come first.
  return refused(result) ? ((await firstAnswer()) ?? result) : result;
}

export const receiptSweep: Sweep = {
  due: receipts.dueAt,
  advance: (ctx) => ctx.commit(ctx.store.delete(receipts, lte(receipts.dueAt, ctx.now()))),
};
