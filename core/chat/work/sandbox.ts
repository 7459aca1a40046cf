import { and, eq, isNotNull, lte } from "drizzle-orm";
import { type Conversation, conversations } from "../../../d1/schema/chat.ts";
import type { Context, Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import type { Sweep } from "../../base/parts.ts";
import { after, MINUTE, SECOND } from "../../base/time.ts";
import { conversationById } from "../conversations.ts";

const CLOSED_AT_ONCE = 50;

export const newSandboxId = (ctx: Context, { id }: Conversation): string => `${ctx.owner}/${id}/${newId("box")}`;

/** Makes this a conversation's sandbox, until it has been idle for long enough after `busySeconds`. */
export function keepSandbox(ctx: Context, { id }: Conversation, box: string, busySeconds: number): Write {
  const boxDueAt = after(ctx.now(), busySeconds * SECOND + ctx.settings.chat.idleMinutes * MINUTE);
  return ctx.store.update(conversations, { box, boxDueAt }, eq(conversations.id, id));
}

/** Ends a conversation's sandbox and all its processes. The next command gets a new one. */
export async function closeSandbox(ctx: Context, { id, box }: Pick<Conversation, "id" | "box">): Promise<void> {
  if (!box) return;
  await ctx.ports.boxes.destroy(box);
  const still = and(eq(conversations.id, id), eq(conversations.box, box));
  await ctx.commit(ctx.store.update(conversations, { box: null, boxDueAt: null }, still));
}

/** Marks a conversation's sandbox to be closed. Should the caller die before that is done, the tick does it. */
export function expireSandbox(ctx: Context, { id }: Conversation): Write {
  return ctx.store.update(
    conversations,
    { boxDueAt: ctx.now() },
    and(eq(conversations.id, id), isNotNull(conversations.box)),
  );
}

/** The sandbox that a conversation's next command may use. One that has expired is closed first. */
export async function keptSandbox(ctx: Context, { id }: Conversation): Promise<string | undefined> {
  const { box = null, boxDueAt } = (await conversationById(ctx, id)) ?? {};
  if (box && boxDueAt && boxDueAt > ctx.now()) return box;
  await closeSandbox(ctx, { id, box });
}

export async function closeExpiredSandboxes(ctx: Context): Promise<void> {
  const where = lte(conversations.boxDueAt, ctx.now());
  const expired = await ctx.store.all(conversations, { where, limit: CLOSED_AT_ONCE });
  await Promise.all(expired.map((conversation) => closeSandbox(ctx, conversation)));
}

export const sandboxSweep: Sweep = { due: conversations.boxDueAt, advance: closeExpiredSandboxes };
