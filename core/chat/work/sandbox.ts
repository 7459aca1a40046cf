import { and, eq, isNotNull, lte } from "drizzle-orm";
import { type Conversation, conversations } from "../../../d1/schema/chat.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { newId } from "../../desk/ids.ts";
import type { Sweep } from "../../desk/parts.ts";
import { after, MINUTE, SECOND } from "../../desk/time.ts";
import { conversationById } from "../conversations.ts";

const CLOSED_AT_ONCE = 50;

export const newSandboxId = (desk: Desk, { id }: Conversation): string => `${desk.owner}/${id}/${newId("box")}`;

/** Makes this a conversation's sandbox, until it has been idle for long enough after `busySeconds`. */
export function keepSandbox(desk: Desk, { id }: Conversation, box: string, busySeconds: number): Write {
  const boxDueAt = after(desk.now(), busySeconds * SECOND + desk.settings.chat.idleMinutes * MINUTE);
  return desk.store.update(conversations, { box, boxDueAt }, eq(conversations.id, id));
}

/** Ends a conversation's sandbox and all its processes. The next command gets a new one. */
export async function closeSandbox(desk: Desk, { id, box }: Pick<Conversation, "id" | "box">): Promise<void> {
  if (!box) return;
  await desk.ports.boxes.destroy(box);
  const still = and(eq(conversations.id, id), eq(conversations.box, box));
  await desk.commit(desk.store.update(conversations, { box: null, boxDueAt: null }, still));
}

/** Marks a conversation's sandbox to be closed. Should the caller die before that is done, the tick does it. */
export function expireSandbox(desk: Desk, { id }: Conversation): Write {
  return desk.store.update(
    conversations,
    { boxDueAt: desk.now() },
    and(eq(conversations.id, id), isNotNull(conversations.box)),
  );
}

/** The sandbox that a conversation's next command may use. One that has expired is closed first. */
export async function keptSandbox(desk: Desk, { id }: Conversation): Promise<string | undefined> {
  const { box = null, boxDueAt } = (await conversationById(desk, id)) ?? {};
  if (box && boxDueAt && boxDueAt > desk.now()) return box;
  await closeSandbox(desk, { id, box });
}

export async function closeExpiredSandboxes(desk: Desk): Promise<void> {
  const where = lte(conversations.boxDueAt, desk.now());
  const expired = await desk.store.all(conversations, { where, limit: CLOSED_AT_ONCE });
  await Promise.all(expired.map((conversation) => closeSandbox(desk, conversation)));
}

export const sandboxSweep: Sweep = { due: conversations.boxDueAt, advance: closeExpiredSandboxes };
