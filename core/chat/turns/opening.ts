import { and, desc, eq, gt, lt, ne, or } from "drizzle-orm";
import { type ChatMessage, type Conversation, chatMessages } from "../../../d1/schema/chat.ts";
import { runs } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import { localTime } from "../../base/time.ts";
import { section } from "../../runs/playbooks/brief.ts";
import { answeredBy } from "../conversations.ts";
import { canGoOn, type History, recapOf, withCallsClosed } from "./history.ts";
import { DECLINED } from "./reply.ts";

const RECALLED = 80;

interface Opening {
  conversation: Conversation;
  message: ChatMessage;
  frame: string;
  /** How things stand now, a line each. */
  situation: string[];
}

/** The messages whose turns the model declined. Put to it again, they or what was read for them would fail each later turn. */
async function declinedIn(ctx: Context, conversation: Conversation): Promise<string[]> {
  const where = and(eq(runs.subject, conversation.id), eq(runs.code, DECLINED));
  const found = await ctx.store.pick(runs, { id: runs.id, task: runs.task }, { where });
  return found.map(answeredBy);
}

/** What the model has not seen: the desk's remarks since its last turn or, in a new history, the conversation so far. */
async function unseen(ctx: Context, message: ChatMessage, history: History | undefined): Promise<ChatMessage[]> {
  const { conversationId, author, seq } = chatMessages;
  const which = history
    ? and(eq(author, "desk"), gt(seq, history.told))
    : or(ne(author, "person"), lt(seq, message.seq));
  const where = and(eq(conversationId, message.conversationId), which);
  return (await ctx.store.all(chatMessages, { where, orderBy: desc(seq), limit: RECALLED })).toReversed();
}

/** The history that a turn works from: with its person's message added, unless the turn is being picked up again. */
export async function openHistory(
  ctx: Context,
  { conversation, message, frame, situation }: Opening,
): Promise<History> {
  const stored = conversation.historyKey
    ? await (await ctx.files.get(conversation.historyKey))?.json<History>()
    : undefined;
  if (stored?.turn === message.id && stored.frame === frame)
    return { ...stored, messages: withCallsClosed(stored.messages) };

  const declined = await declinedIn(ctx, conversation);
  const history = stored && canGoOn(stored, frame) && !declined.includes(stored.turn) ? stored : undefined;
  const news = (await unseen(ctx, message, history)).filter(({ id }) => !declined.includes(id));
  const { day, clock } = localTime(ctx.now(), ctx.settings.timeZone);
  const context = [
    section(history ? "meanwhile" : "earlier", recapOf(news)),
    section("now", [`It is ${day}, ${clock} in ${ctx.settings.timeZone}.`, ...situation]),
  ];
  const content = [context.join("\n\n").trim(), message.text].map((text) => ({ type: "text" as const, text }));
  return {
    frame,
    turn: message.id,
    told: news.at(-1)?.seq ?? history?.told ?? 0,
    messages: [...withCallsClosed(history?.messages ?? []), { role: "user", content }],
  };
}
