import { eq } from "drizzle-orm";
import { type ChatMessage, type Conversation, chatMessages } from "../../d1/schema/chat.ts";
import type { Context, Unconditional, Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { enqueue } from "../outbox/effect.ts";
import { matrixMessage } from "./matrix/send.ts";
import { withoutLinks } from "./matrix/text.ts";

type Said = Pick<ChatMessage, "author" | "text"> &
  Partial<Pick<ChatMessage, "personId" | "approvalId" | "version" | "jobId">> & {
    /** What a Matrix room is sent instead of the text. */
    inRoom?: string;
  };

/** What a command comes to. Its writes, its answer and the message that gave it are committed as one. */
export interface Deed {
  answer: string;
  writes?: Write;
}

export const messageId = (conversation: Pick<Conversation, "id">, key: string): string =>
  idOf("m", conversation.id, key);

/** Adds a message, once for each `key`. What the model or the desk says also goes to the conversation's room. */
export function post(ctx: Context, conversation: Conversation, key: string, { inRoom, ...said }: Said): Unconditional {
  const id = messageId(conversation, key);
  const { room } = conversation;
  return [
    ctx.store.insert(chatMessages, { ...said, id, conversationId: conversation.id, at: ctx.now() }),
    room !== null &&
      said.author !== "person" &&
      enqueue(ctx, matrixMessage, id, { room, text: inRoom ?? withoutLinks(said.text, ctx.ports.config.PUBLIC_URL) }),
  ];
}

export async function wasPosted(ctx: Context, conversation: Conversation, key: string): Promise<boolean> {
  return (await ctx.store.count(chatMessages, eq(chatMessages.id, messageId(conversation, key)))) > 0;
}

/** A word from the desk's own code. */
export function remark(ctx: Context, conversation: Conversation, key: string, text: string): Unconditional {
  return post(ctx, conversation, key, { author: "desk", text });
}
