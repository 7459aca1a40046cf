import { eq, lte, not } from "drizzle-orm";
import { receipts } from "../../../d1/schema/chat.ts";
import { actorName } from "../../desk/actor.ts";
import { type Desk, onlyIf } from "../../desk/desk.ts";
import { hashOf } from "../../desk/ids.ts";
import { type Operation, prepare } from "../../desk/operation.ts";
import type { Sweep } from "../../desk/parts.ts";
import { refusal, refused } from "../../desk/refusal.ts";
import { after, DAY } from "../../desk/time.ts";

const REMEMBERED_MS = 7 * DAY;
const REUSED = refusal("REQUEST_ID_REUSED", "This requestId was used for another call. Make up a new one.");

/** Calls an operation that writes. Repeated under the same `requestId`, it changes nothing and gives the first answer. */
export async function invokeOnce(
  desk: Desk,
  operation: Operation,
  input: unknown,
  requestId: string,
): Promise<unknown> {
  const id = hashOf(`${actorName(desk.actor)}:${requestId}`);
  const hash = hashOf(JSON.stringify([operation.name, operation.input.safeParse(input).data]));
  const thisRequest = eq(receipts.id, id);
  async function firstAnswer(): Promise<unknown> {
    const receipt = await desk.store.one(receipts, thisRequest);
    return receipt && receipt.hash !== hash ? REUSED : receipt?.result;
  }
  async function carryOut(): Promise<unknown> {
    const made = await prepare(desk, operation, input);
    if (refused(made)) return made;
    const no = await desk.commit(
      onlyIf(
        not(desk.store.exists(receipts, thisRequest)),
        "ALREADY_DONE",
        "This was done already. Look the result up.",
      ),
      desk.store.insert(receipts, { id, hash, result: made.result, dueAt: after(desk.now(), REMEMBERED_MS) }),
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
  advance: (desk) => desk.commit(desk.store.delete(receipts, lte(receipts.dueAt, desk.now()))),
};
