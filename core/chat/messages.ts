import { eq } from "drizzle-orm";
import { type ChatMessage, type Conversation, chatMessages } from "../../d1/schema/chat.ts";
import type { Desk, Write } from "../desk/desk.ts";
import { idOf } from "../desk/ids.ts";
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
export function post(desk: Desk, conversation: Conversation, key: string, { inRoom, ...said }: Said): Write {
  const id = messageId(conversation, key);
  const { room } = conversation;
  return [
    desk.store.insert(chatMessages, { ...said, id, conversationId: conversation.id, at: desk.now() }),
    room !== null &&
      said.author !== "person" &&
      enqueue(desk, matrixMessage, id, { room, text: inRoom ?? withoutLinks(said.text, desk.ports.config.PUBLIC_URL) }),
  ];
}

export async function wasPosted(desk: Desk, conversation: Conversation, key: string): Promise<boolean> {
  return (await desk.store.count(chatMessages, eq(chatMessages.id, messageId(conversation, key)))) > 0;
}

/** A word from the desk's own code. */
export function remark(desk: Desk, conversation: Conversation, key: string, text: string): Write {
  return post(desk, conversation, key, { author: "desk", text });
}
