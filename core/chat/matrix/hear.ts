import { and, eq, isNull } from "drizzle-orm";
import type { MatrixRoom } from "../../../d1/schema/chat.ts";
import { people } from "../../../d1/schema/governance.ts";
import type { Context } from "../../base/context.ts";
import { invoke } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { conversationById } from "../conversations.ts";
import { remark, wasPosted } from "../messages.ts";
import { sendChat } from "../operations.ts";
import { type MatrixEvent, MESSAGE } from "./client.ts";

/** Some clients open a reply with a quote of what it answers. */
const QUOTE = /^> <@.*\n(?:>.*\n)*\n?/;

/** What a person has just typed; undefined for history, edits, files and what bots say. */
function typedText({ type, content, origin_server_ts }: MatrixEvent, historyUntil: number): string | undefined {
  const isEdit = "m.new_content" in content;
  const isNew = type === MESSAGE && origin_server_ts > historyUntil && !isEdit;
  if (!isNew || content.msgtype !== "m.text" || typeof content.body !== "string") return undefined;
  return "m.relates_to" in content ? content.body.replace(QUOTE, "") : content.body;
}

/** Hands an allow-listed sender's message to the conversation, as the person whom the settings say they are. Safe to repeat. */
export async function hear(ctx: Context, connection: MatrixRoom, event: MatrixEvent): Promise<void> {
  const text = typedText(event, connection.historyUntil);
  const { senders } = ctx.settings.matrix;
  const identity = Object.hasOwn(senders, event.sender) && event.sender !== connection.user && senders[event.sender];
  if (!text || !identity) return;
  const conversation = await conversationById(ctx, connection.conversationId);
  // What was turned down stays so, even if its sender has been given the role since.
  if (!conversation || (await wasPosted(ctx, conversation, event.event_id))) return;

  const person = await ctx.store.one(people, and(eq(people.identity, identity), isNull(people.trashedAt)));
  const input = { id: conversation.id, text, key: event.event_id };
  const sent = person
    ? await invoke(ctx.as({ kind: "person", id: person.id, role: person.role }), sendChat, input)
    : refusal("FORBIDDEN", "You have no role here. Ask an admin.");
  if (refused(sent)) await ctx.commit(remark(ctx, conversation, event.event_id, `That was not taken. ${sent.message}`));
}
