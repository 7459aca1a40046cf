import { setTimeout as sleep } from "node:timers/promises";
import { eq, lte, not } from "drizzle-orm";
import { receipts } from "../../d1/schema/chat.ts";
import { actorName } from "./actor.ts";
import { type Context, onlyIf, type Write } from "./context.ts";
import { hashOf } from "./ids.ts";
import { type Operation, prepare } from "./operation.ts";
import type { Sweep } from "./parts.ts";
import { type Refusal, refusal, refused } from "./refusal.ts";
import { after, DAY } from "./time.ts";

const REMEMBERED_MS = 7 * DAY;
const REUSED = refusal("REQUEST_ID_REUSED", "This requestId was used for another call. Make up a new one.");

const FORM_MS = DAY;
const PAUSE_MS = 200;
const MAX_PAUSES = 150;
const UNFINISHED = refusal(
  "UNDER_WAY",
  "This was sent before, and has not finished. Look whether it took effect before you send it again.",
);

const receiptId = (ctx: Context, key: string) => hashOf(`${actorName(ctx.actor)}:${key}`);

/** Calls an operation that writes. Repeated under the same `requestId`, it changes nothing and gives the first answer. */
export async function invokeOnce(
  ctx: Context,
  operation: Operation,
  input: unknown,
  requestId: string,
): Promise<unknown> {
  const id = receiptId(ctx, requestId);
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

/** Keeps a value for a day, for this actor alone. Without a value it claims the key. */
export function keepReceipt(ctx: Context, key: string, result: object | null = null): Write {
  const row = { id: receiptId(ctx, key), hash: "", result, dueAt: after(ctx.now(), FORM_MS) };
  return ctx.store.insert(receipts, row, { key: [receipts.id], set: { result } });
}

/** Undefined if there is no such receipt, and null while it is only claimed. */
export async function readReceipt(ctx: Context, key: string): Promise<unknown> {
  return (await ctx.store.one(receipts, eq(receipts.id, receiptId(ctx, key))))?.result;
}

/**
 * Does work of any number of batches once for a key, which `invokeOnce` cannot. A repeat waits for the first and gets its
 * result. Work that is refused or throws may be tried again.
 */
export async function doOnce<Result extends object>(
  ctx: Context,
  key: string,
  work: () => Promise<Result | Refusal>,
): Promise<{ result: Result; repeated: boolean } | Refusal> {
  const isThis = eq(receipts.id, receiptId(ctx, key));
  const unclaimed = { holds: not(ctx.store.exists(receipts, isThis)), otherwise: UNFINISHED };
  for (let pauses = 0; await ctx.commit(unclaimed, keepReceipt(ctx, key)); pauses++) {
    const first = await readReceipt(ctx, key);
    if (first) return { result: first as Result, repeated: true };
    if (pauses === MAX_PAUSES) return UNFINISHED;
    await sleep(PAUSE_MS);
  }
  let result: Result | Refusal = UNFINISHED;
  try {
    result = await work();
  } finally {
    await ctx.commit(refused(result) ? ctx.store.delete(receipts, isThis) : keepReceipt(ctx, key, result));
  }
  return refused(result) ? result : { result, repeated: false };
}

export const receiptSweep: Sweep = {
  due: receipts.dueAt,
  advance: (ctx) => ctx.commit(ctx.store.delete(receipts, lte(receipts.dueAt, ctx.now()))),
};
