import { and, eq, isNull, or, type SQL, sql } from "drizzle-orm";
import { type Conversation, conversations } from "../../d1/schema/chat.ts";
import { type Run, runs } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import { hasRole } from "../base/actor.ts";
import type { Context } from "../base/context.ts";
import { notFound } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { trashableRows } from "../governance/trash.ts";
import type { TranscriptRule } from "../runs/transcript-access.ts";
import { connectedRoom } from "./matrix/room.ts";

export const CONVERSATION_PREFIX = "chat";

/** The playbook that answers in a conversation. */
export const chatTask = ({ kind }: Pick<Conversation, "kind">): string => `${kind}-chat`;

/** The person who is calling, or whose token is. */
export function callerId({ actor }: Context): string {
  if (!("id" in actor)) throw new Error("only a person or a token takes part in a conversation");
  return actor.id;
}

export function visibleTo(ctx: Context): SQL | undefined {
  const { trashedAt, personId } = conversations;
  const own = or(isNull(personId), eq(personId, callerId(ctx)));
  return hasRole(ctx.actor, "editor") ? and(isNull(trashedAt), own) : sql`false`;
}

/** One of the caller's conversations. Somebody else's does not exist for them. */
export async function findConversation(ctx: Context, id: string): Promise<Conversation | Refusal> {
  return (
    (await ctx.store.one(conversations, and(eq(conversations.id, id), visibleTo(ctx)))) ?? notFound("conversation", id)
  );
}

export function conversationById(ctx: Context, id: string): Promise<Conversation | undefined> {
  return ctx.store.one(conversations, eq(conversations.id, id));
}

/** The id of the conversation in which a run is a turn, if it is one. */
export function conversationIdOf({ subject }: Pick<Run, "subject">): string | undefined {
  return subject?.startsWith(`${CONVERSATION_PREFIX}_`) ? subject : undefined;
}

/** The id of the message that a turn answers. */
export const answeredBy = ({ id, task }: Pick<Run, "id" | "task">): string => id.slice(task.length + 1);

/** A turn's transcript is as private as its conversation. */
export const ownTurnsOnly: TranscriptRule = async (ctx, run) => {
  const id = conversationIdOf(run);
  const hidden = id !== undefined && refused(await findConversation(ctx, id));
  return hidden ? "What was said is shown only to those who can open the conversation." : undefined;
};

/** The turn that is running and those that wait, in their order. */
export function openTurns(ctx: Context, conversation: Conversation): Promise<Run[]> {
  return ctx.store.all(runs, {
    where: and(
      eq(runs.task, chatTask(conversation)),
      among(runs.state, ["queued", "running"]),
      eq(runs.subject, conversation.id),
    ),
    orderBy: runs.seq,
  });
}

/** Why the first of these turns has to wait; null if it runs or is about to. */
export function whyHeld([first]: Run[]): string | null {
  return first?.state === "queued" ? first.summary : null;
}

export const trashableConversation = trashableRows(conversations, {
  kind: "conversation",
  role: "editor",
  label: ({ kind }) => `A ${kind} chat`,
  async also(ctx, { id }) {
    const found = await findConversation(ctx, id);
    if (refused(found)) return found;
    const inUse = (await connectedRoom(ctx))?.conversationId === id;
    return inUse && refusal("IN_USE", "This is the connected Matrix room. Remove matrix.room from the settings first.");
  },
});
