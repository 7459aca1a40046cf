import { and, between, eq, isNotNull, isNull, lte, not, or, type SQL, sql } from "drizzle-orm";
import { chatFiles, chatMessages, conversations } from "../../d1/schema/chat.ts";
import { outbox } from "../../d1/schema/outbox.ts";
import { runs } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { ERASED_MARK, mentionOf } from "../base/mentions.ts";
import type { Sweep } from "../base/parts.ts";
import { after, HOUR } from "../base/time.ts";
import type { Person } from "../directory/erasure/person.ts";
import { type Holding, purge } from "../directory/privacy.ts";
import { historyEnd } from "../mail/transcripts.ts";
import { outboxId } from "../outbox/effect.ts";
import type { RunEnding } from "../runs/conclude.ts";
import { conversationIdOf } from "./conversations.ts";
import { matrixMessage } from "./matrix/send.ts";
import { fileKey, type SavedFile } from "./work/files.ts";

const EXPIRED_AT_ONCE = 100;

const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

function isAnswering(ctx: Context): SQL {
  return ctx.store.exists(runs, and(eq(runs.subject, conversations.id), eq(runs.state, "running")));
}

/** The model's next turn begins a new history, with a recap of the messages. */
async function forgetHistories(ctx: Context, ids: string[]): Promise<Write> {
  const where = among(conversations.id, ids);
  // By folder, since a turn that was cut off leaves a history that no row names.
  for (const id of ids) await ctx.files.delete((await ctx.files.list(`chats/${id}/history`)).map(({ key }) => key));
  return ctx.store.update(conversations, { historyKey: null, historyPurgeAt: null }, where);
}

async function filesNaming(ctx: Context, person: Person): Promise<SavedFile[]> {
  const naming: SavedFile[] = [];
  for (const file of await ctx.store.all(chatFiles)) {
    const text = await (await ctx.files.get(fileKey(file)))?.text();
    // A file that is gone was deleted by an erasure that stopped before its row.
    if (text === undefined || person.mustLeave(`${file.name}\n${text}`)) naming.push(file);
  }
  return naming;
}

/** What the model said in these runs, which may quote a mail without naming its sender. */
function saidIn(ctx: Context, runIds: string[]): SQL | undefined {
  const during = between(chatMessages.at, runs.at, sql`coalesce(${runs.endedAt}, ${ctx.now().getTime()})`);
  const inTurn = and(among(runs.id, runIds), eq(runs.subject, chatMessages.conversationId), during);
  return and(eq(chatMessages.author, "model"), ctx.store.exists(runs, inTurn));
}

/** The messages and files that have their address. The conversations stay, without those and without what the model saw there. */
export async function chatHolding(ctx: Context, person: Person): Promise<Holding> {
  const { store } = ctx;
  const found = await store.all(chatMessages, {
    where: sql`instr(lower(${chatMessages.text}), ${mentionOf(person.address)})`,
  });
  const messages = found.filter(({ text }) => person.hasAddress(text));
  const files = await filesNaming(ctx, person);
  const naming = [...messages, ...files].map(({ conversationId }) => conversationId);

  async function scrub(runIds: string[]): Promise<Write> {
    const about = or(among(chatMessages.id, idsOf(messages)), saidIn(ctx, runIds));
    const blanked = await store.pick(chatMessages, { id: chatMessages.id }, { where: about });
    const sawThem = store.exists(runs, and(among(runs.id, runIds), eq(runs.subject, conversations.id)));
    const touched = idsOf(await store.all(conversations, { where: or(among(conversations.id, naming), sawThem) }));
    const inRoom = blanked.map(({ id }) => outboxId(matrixMessage, id));
    const isTouched = among(conversations.id, touched);
    return [
      await forgetHistories(ctx, touched),
      await purge(ctx, touched, files.map(fileKey)),
      store.update(chatMessages, { text: ERASED_MARK }, among(chatMessages.id, idsOf(blanked))),
      store.update(
        outbox,
        { payload: sql`json_set(${outbox.payload}, '$.text', ${ERASED_MARK})` },
        among(outbox.id, inRoom),
      ),
      store.delete(
        chatFiles,
        among(
          chatFiles.seq,
          files.map(({ seq }) => seq),
        ),
      ),
      store.update(conversations, { title: "" }, and(among(conversations.id, naming), isNull(conversations.room))),
      store.update(conversations, { boxDueAt: ctx.now() }, and(isTouched, isNotNull(conversations.box))),
    ];
  }

  const records = {
    chatMessages: messages.map(({ at, author, text }) => ({ at, author, text })),
    chatFiles: files.map(({ conversationId, name }) => ({ conversationId, name })),
  };
  return { records, readers: naming, removed: { "chat messages": messages.length, "chat files": files.length }, scrub };
}

/** A history holds what the model's tools read, mail among it. Its retention runs from the end of its first turn. */
export const historyBegun: RunEnding = async (ctx, run) => {
  const id = conversationIdOf(run);
  if (!id) return undefined;
  const isNew = and(eq(conversations.id, id), isNull(conversations.historyPurgeAt));
  return ctx.store.update(conversations, { historyPurgeAt: historyEnd(ctx) }, isNew);
};

export const historyRetention: Sweep = {
  due: conversations.historyPurgeAt,
  async advance(ctx) {
    const due = lte(conversations.historyPurgeAt, ctx.now());
    const quiet = await ctx.store.all(conversations, {
      where: and(due, not(isAnswering(ctx))),
      limit: EXPIRED_AT_ONCE,
    });
    const answering = ctx.store.exists(conversations, and(among(conversations.id, idsOf(quiet)), isAnswering(ctx)));
    await ctx.commit(
      onlyIf(not(answering), "BUSY", "A turn has begun meanwhile."),
      await forgetHistories(ctx, idsOf(quiet)),
      ctx.store.update(conversations, { historyPurgeAt: after(ctx.now(), HOUR) }, and(due, isAnswering(ctx))),
    );
  },
};
