import { and, count, eq, lt, ne, not } from "drizzle-orm";
import { z } from "zod";
import { type Conversation, chatFiles } from "../../../d1/schema/chat.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { KEPT_FILES } from "../../base/boxes.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, said } from "../../base/shapes.ts";
import { anUpload, consumeUpload } from "../../base/uploads.ts";
import { type Naming, these } from "../../transfer/backup/lost-files.ts";
import { findConversation } from "../conversations.ts";
import { closeSandbox, expireSandbox } from "./sandbox.ts";

export type SavedFile = typeof chatFiles.$inferSelect;

const MAX_NAME_BYTES = 200;

/** Whether a name stands for one visible file, in the working folder and in a download. */
export function isPlainName(name: string): boolean {
  return (
    /^[^.\p{C}/\\][^\p{C}/\\]*$/u.test(name) && name !== "node_modules" && Buffer.byteLength(name) <= MAX_NAME_BYTES
  );
}

export function fileKey({ conversationId, name, hash }: Pick<SavedFile, "conversationId" | "name" | "hash">): string {
  return `chats/${conversationId}/files/${hashOf(`${name}/${hash}`)}`;
}

export const savedFileNaming: Naming<typeof chatFiles> = {
  name: "chat files",
  table: chatFiles,
  keyOf: fileKey,
  mend: (ctx, rows) => ctx.store.delete(chatFiles, these(chatFiles, rows)),
};

export function savedFiles(ctx: Context, { id }: Conversation): Promise<SavedFile[]> {
  return ctx.store.all(chatFiles, { where: eq(chatFiles.conversationId, id), orderBy: chatFiles.name });
}

export const TOO_LARGE: Refusal = refusal(
  "TOO_LARGE",
  `It is over the limit of ${KEPT_FILES.megabytes} MB for a work chat's file.`,
);
export const BAD_NAME: Refusal = refusal(
  "INVALID_INPUT",
  "Give it a short name without slashes that does not begin with a dot.",
);

/** Saves a file, in place of the one with its name. `box` is the sandbox that it came from, if any. */
export async function saveFile(
  ctx: Context,
  conversation: Conversation,
  { name, content, box }: { name: string; content: Uint8Array; box: string | null },
): Promise<Refusal | undefined> {
  const own = eq(chatFiles.conversationId, conversation.id);
  const set = { hash: hashOf(content), bytes: content.length, box, savedAt: ctx.now() };
  const file = { conversationId: conversation.id, name, ...set };
  const before = await ctx.store.one(chatFiles, and(own, eq(chatFiles.name, name)));
  await ctx.files.put(fileKey(file), content, "application/octet-stream");
  const others = ctx.store.select(chatFiles, count(), and(own, ne(chatFiles.name, name)));
  const no = await ctx.commit(
    onlyIf(
      lt(others, KEPT_FILES.count),
      "TOO_MANY_FILES",
      `A work chat keeps ${KEPT_FILES.count} files. Begin another.`,
    ),
    ctx.store.insert(chatFiles, file, { key: [chatFiles.conversationId, chatFiles.name], set }),
  );
  const spare = no ? file : before;
  if (spare && before?.hash !== file.hash) await ctx.files.delete([fileKey(spare)]);
  return no;
}

/** A saved file of one of the caller's conversations. */
async function findFile(
  ctx: Context,
  id: string,
  name: string,
): Promise<{ conversation: Conversation; file: SavedFile } | Refusal> {
  const conversation = await findConversation(ctx, id);
  if (refused(conversation)) return conversation;
  const file = await ctx.store.one(chatFiles, and(eq(chatFiles.conversationId, id), eq(chatFiles.name, name)));
  return file ? { conversation, file } : notFound("file", name);
}

export async function openFile(ctx: Context, id: string, name: string): Promise<R2ObjectBody | Refusal> {
  const found = await findFile(ctx, id, name);
  return refused(found) ? found : ((await ctx.files.get(fileKey(found.file))) ?? notFound("file", name));
}

export const attachFile = operation({
  name: "chat_attach",
  summary: "Give a work chat a file. One with the same name is replaced.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { id, file }) {
    const conversation = await findConversation(ctx, id);
    if (refused(conversation)) return conversation;
    const same = (await savedFiles(ctx, conversation)).filter(({ name }) => name === file.name.normalize());
    return same.map(({ name }) => `The present ${name}, which this file replaces.`);
  },
  input: z.object({ id: anId, file: anUpload }),
  output: said,
  async run(ctx, { id, file }) {
    const conversation = await findConversation(ctx, id);
    if (refused(conversation)) return conversation;
    if (conversation.kind !== "work")
      return refusal("NOT_A_WORK_CHAT", "Only a work chat has files. For the library, add a source.");
    const name = file.name.normalize();
    const no = await consumeUpload(ctx, file, async (object) => {
      if (!isPlainName(name)) return BAD_NAME;
      if (object.size > KEPT_FILES.megabytes * 1e6) return TOO_LARGE;
      return saveFile(ctx, conversation, { name, content: await object.bytes(), box: null });
    });
    return no ?? { message: `${name} is there for your next message.` };
  },
});

export const deleteFile = operation({
  name: "chat_detach",
  summary: "Delete a file of a work chat, for good. Its sandbox is ended, and the next one has the other files.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { id, name }) {
    const found = await findFile(ctx, id, name);
    if (refused(found)) return found;
    const sandbox = "The chat's sandbox, which has a copy. The other files come back in the next one.";
    return [`The file ${name}.`, ...(found.conversation.box ? [sandbox] : [])];
  },
  input: z.object({ id: anId, name: z.string().min(1).max(255) }),
  output: said,
  async run(ctx, { id, name }) {
    const found = await findFile(ctx, id, name);
    if (refused(found)) return found;
    const { conversation, file } = found;
    const no = await ctx.commit(
      // A turn would save the file again from its sandbox.
      onlyIf(
        not(ctx.store.exists(runs, and(eq(runs.subject, id), eq(runs.state, "running")))),
        "BUSY",
        "The agent is at work. Stop it, or wait for its answer.",
      ),
      ctx.store.delete(chatFiles, eq(chatFiles.seq, file.seq)),
      expireSandbox(ctx, conversation),
    );
    if (no) return no;
    await Promise.all([ctx.files.delete([fileKey(file)]), closeSandbox(ctx, conversation)]);
    return { message: `${name} is deleted.` };
  },
});
