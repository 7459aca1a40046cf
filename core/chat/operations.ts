import { and, eq, isNotNull, not } from "drizzle-orm";
import { z } from "zod";
import {
  AUTHORS,
  CHAT_KINDS,
  type Conversation,
  chatJobs,
  chatMessages,
  conversations,
  JOB_STATES,
} from "../../d1/schema/chat.ts";
import { among } from "../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { operation } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { anId, pageOf, paging, said } from "../base/shapes.ts";
import { switchRefusal } from "../base/switches.ts";
import { switchesOf } from "../runs/admit.ts";
import { playbookPath } from "../runs/playbooks/playbook.ts";
import { queueRun } from "../runs/queue-run.ts";
import { taskOf } from "../runs/tasks.ts";
import { obey } from "./commands.ts";
import {
  CONVERSATION_PREFIX,
  callerId,
  chatTask,
  findConversation,
  openTurns,
  visibleTo,
  whyHeld,
} from "./conversations.ts";
import { jobsOf } from "./jobs.ts";
import { messageId, post, remark, wasPosted } from "./messages.ts";
import { readCommand } from "./read-command.ts";
import { savedFiles } from "./work/files.ts";

const MAX_CHARACTERS = 20_000;
const MAX_WAITING = 20;
const TITLE_CHARACTERS = 80;

const summary = z.object({ id: z.string(), kind: z.enum(CHAT_KINDS), title: z.string(), createdAt: z.date() });

export const openChat = operation({
  name: "chat_open",
  summary: "Begin a conversation: a desk chat about the publication, or a work chat with a shell and your own files.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ kind: z.enum(CHAT_KINDS).default("desk") }),
  output: said.extend({ id: z.string() }),
  async run(ctx, { kind }) {
    const row = { id: newId(CONVERSATION_PREFIX), kind, title: "", personId: callerId(ctx), createdAt: ctx.now() };
    return (
      (await ctx.commit(ctx.store.insert(conversations, row))) ?? { id: row.id, message: `A ${kind} chat is open.` }
    );
  },
});

export const listChats = operation({
  name: "chat_list",
  summary: "List your conversations, newest first.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object(paging),
  output: pageOf(summary),
  run: (ctx, page) => ctx.store.page(conversations, page, visibleTo(ctx)),
});

/** Queues the turn that answers a message, and says so if a switch will keep it waiting. */
async function queueTurn(
  ctx: Context,
  conversation: Conversation,
  key: string,
  text: string,
): Promise<Write | Refusal> {
  const name = chatTask(conversation);
  const task = await taskOf(ctx, name);
  if (!task) return refusal("NO_TASK", `There is no ${playbookPath(name)} to answer with. Add it with: nightdesk push`);
  if ((await openTurns(ctx, conversation)).length >= MAX_WAITING)
    return refusal(
      "TOO_MANY_WAITING",
      `${MAX_WAITING} messages wait for an answer. Wait, or discard them with !cancel.`,
    );
  const off = await switchRefusal(ctx, await switchesOf(ctx, task));
  const title = text.replace(/\s+/g, " ").slice(0, TITLE_CHARACTERS).toWellFormed();
  return [
    ctx.store.update(conversations, { title }, and(eq(conversations.id, conversation.id), eq(conversations.title, ""))),
    queueRun(ctx, name, messageId(conversation, key), { subject: conversation.id }),
    off && remark(ctx, conversation, `held:${key}`, `Your message waits. ${off.message}`),
  ];
}

export const sendChat = operation({
  name: "chat_send",
  summary: "Say something in a conversation. A message that opens with ! is a command; see !help.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({
    id: anId,
    text: z.string().trim().min(1).max(MAX_CHARACTERS),
    key: z.string().max(300).optional().describe("The same text with the same key is taken once"),
  }),
  output: said.extend({ id: z.string() }),
  async run(ctx, { id, text, key: given = newId("key") }) {
    const conversation = await findConversation(ctx, id);
    if (refused(conversation)) return conversation;
    const key = JSON.stringify([given, text]);
    const sent = { id: messageId(conversation, key), message: "Sent." };
    if (await wasPosted(ctx, conversation, key)) return sent;

    const record = [
      onlyIf(not(ctx.store.exists(chatMessages, eq(chatMessages.id, sent.id))), "TAKEN", "It was taken a moment ago."),
      post(ctx, conversation, key, { author: "person", personId: callerId(ctx), text }),
    ];
    const order = readCommand(text);
    if (order) return obey(ctx, conversation, order, { key, record }).then(() => sent);
    const turn = await queueTurn(ctx, conversation, key, text);
    return refused(turn) ? turn : ctx.commit(record, turn).then(() => sent);
  },
});

const message = z.object({
  id: z.string(),
  author: z.enum(AUTHORS),
  text: z.string(),
  at: z.date(),
  approvalId: z.string().nullable(),
  version: z.string().nullable(),
  job: z.object({ id: z.string(), state: z.enum(JOB_STATES) }).optional(),
});

export const showChat = operation({
  name: "chat_show",
  summary: "Show a conversation's latest messages in order, the answer that is being written, and its files.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object({ id: anId, ...paging }),
  output: summary.extend({
    ...pageOf(message).shape,
    room: z.string().nullable(),
    unanswered: z.int(),
    held: z.string().nullable().describe("Why the next answer waits, if a switch or a limit holds it"),
    draft: z.string(),
    following: z.boolean().describe("Whether a job is under way, on which the desk will report"),
    files: z.array(z.object({ name: z.string(), bytes: z.int(), savedAt: z.date() })),
  }),
  async run(ctx, { id, ...page }) {
    const conversation = await findConversation(ctx, id);
    if (refused(conversation)) return conversation;
    // The turns are read first, so that a turn that has ended is never shown without its answer.
    const turns = await openTurns(ctx, conversation);
    const [{ items, next }, followed, files] = await Promise.all([
      ctx.store.page(chatMessages, page, eq(chatMessages.conversationId, id)),
      jobsOf(ctx, conversation, isNotNull(chatJobs.dueAt)),
      savedFiles(ctx, conversation),
    ]);
    const proposed = items.flatMap(({ jobId }) => jobId ?? []);
    const jobs = proposed.length > 0 ? await ctx.store.all(chatJobs, { where: among(chatJobs.id, proposed) }) : [];
    return {
      ...conversation,
      items: items.toReversed().map((one) => ({ ...one, job: jobs.find((job) => job.id === one.jobId) })),
      next,
      unanswered: turns.length,
      held: whyHeld(turns),
      following: followed.length > 0,
      files,
    };
  },
});
