import { setTimeout as sleep } from "node:timers/promises";
import { desc, eq } from "drizzle-orm";
import { chatMessages } from "../../d1/schema/chat.ts";
import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { findConversation, openTurns, whyHeld } from "./conversations.ts";

const LOOK_EVERY_MS = 200;
/** At three queries each, this stays within what D1 allows one request. */
const LOOKS = 250;

/** Differs whenever a conversation has to be drawn again. */
export const revisionOf = (lastMessage: string | undefined, unanswered: number, held: string | null): string =>
  `${lastMessage}/${unanswered}/${held !== null}`;

/** Each change of a conversation, from how it is now until no turn runs or is about to. */
export async function* watchConversation(
  ctx: Context,
  id: string,
): AsyncGenerator<{ revision: string; draft: string }> {
  let told = "";
  for (let look = 0; look < LOOKS; look++) {
    const conversation = await findConversation(ctx, id);
    if (refused(conversation)) return;
    const turns = await openTurns(ctx, conversation);
    const held = whyHeld(turns);
    const last = await ctx.store.one(chatMessages, eq(chatMessages.conversationId, id), desc(chatMessages.seq));
    const news = { revision: revisionOf(last?.id, turns.length, held), draft: conversation.draft };
    if (JSON.stringify(news) !== told) yield news;
    told = JSON.stringify(news);
    if (turns.length === 0 || held !== null) return;
    await sleep(LOOK_EVERY_MS);
  }
}
