import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { chatFiles } from "../../../d1/schema/chat.ts";
import { among } from "../../../d1/store.ts";
import { SYSTEM } from "../../base/actor.ts";
import { KEPT_FILES, type ShellResult } from "../../base/boxes.ts";
import { checked } from "../../base/input-faults.ts";
import { logError } from "../../base/log.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { MINUTE } from "../../base/time.ts";
import { remark } from "../messages.ts";
import type { Chat, ChatTool, Turn } from "../turns/turn.ts";
import { BAD_NAME, fileKey, isPlainName, type SavedFile, savedFiles, saveFile, TOO_LARGE } from "./files.ts";
import { closeSandbox, keepSandbox, keptSandbox, newSandboxId } from "./sandbox.ts";

/** The sandbox ends itself this long after the tick should have. */
const GRACE_MS = 5 * MINUTE;
const TIMED_OUT = 124;

type Finished = Extract<ShellResult, { ended: "finished" }>;

/** Runs a command with the saved files that the sandbox lacks. If the turn is ended meanwhile, so is the sandbox. */
async function execute(
  { ctx, conversation, signal }: Turn,
  box: string,
  command: string,
  missing: SavedFile[],
): Promise<ShellResult> {
  const { commandSeconds, idleMinutes } = ctx.settings.chat;
  const files = missing.map((file) => ({ name: file.name, key: ctx.files.locate(fileKey(file)) }));
  const close = () =>
    void closeSandbox(ctx.as(SYSTEM), { id: conversation.id, box }).catch((error: unknown) => logError("shell", error));
  if (signal.aborted) return { ended: "lost", reason: "the turn was ended", begun: false };
  signal.addEventListener("abort", close);
  return ctx.ports.boxes
    .shell(box, { command, files, seconds: commandSeconds, idleMs: idleMinutes * MINUTE + GRACE_MS })
    .catch((error: unknown): ShellResult => ({ ended: "lost", reason: messageOf(error), begun: true }))
    .finally(() => signal.removeEventListener("abort", close));
}

/** Saves the files that a command made or changed, and says which it could not. */
async function saveChanges(
  { ctx, conversation }: Turn,
  box: string,
  before: SavedFile[],
  { files }: Finished,
): Promise<object> {
  const changed = files.filter(({ name, hash }) => !before.some((file) => file.name === name && file.hash === hash));
  async function save(name: string): Promise<Refusal | undefined> {
    if (!isPlainName(name)) return BAD_NAME;
    const content = await ctx.ports.boxes.read(box, name);
    return content ? saveFile(ctx, conversation, { name, content, box }) : TOO_LARGE;
  }
  const saved: string[] = [];
  const notSaved = changed.length > KEPT_FILES.count ? [`All but the first ${KEPT_FILES.count} files.`] : [];
  for (const { name } of changed.slice(0, KEPT_FILES.count)) {
    const no = await save(name);
    if (no) notSaved.push(`${name}: ${no.message}`);
    else saved.push(name);
  }
  return { saved, notSaved };
}

async function runCommand(turn: Turn, command: string): Promise<object | Refusal> {
  const { ctx, conversation } = turn;
  const kept = await keptSandbox(ctx, conversation);
  const box = kept ?? newSandboxId(ctx, conversation);
  const no = await ctx.commit(keepSandbox(ctx, conversation, box, ctx.settings.chat.commandSeconds));
  if (no) return no;

  const before = await savedFiles(ctx, conversation);
  const missing = before.filter((file) => file.box !== box);
  const result = await execute(turn, box, command, missing);
  if (result.ended === "lost") {
    await closeSandbox(ctx.as(SYSTEM), { id: conversation.id, box });
    const words = `The sandbox was lost (${result.reason}). Saved files come back in the next one; all else in it is gone.`;
    const over = await ctx.commit(remark(ctx, conversation, box, words));
    return over ?? (kept && !result.begun ? runCommand(turn, command) : refusal("SANDBOX_LOST", words));
  }

  const placed = and(
    eq(chatFiles.conversationId, conversation.id),
    among(
      chatFiles.hash,
      missing.map(({ hash }) => hash),
    ),
  );
  const over = await ctx.commit(keepSandbox(ctx, conversation, box, 0), ctx.store.update(chatFiles, { box }, placed));
  if (over) return over;
  const { exitCode, output } = result;
  return {
    exitCode,
    output,
    timedOut: exitCode === TIMED_OUT,
    newSandbox: !kept,
    ...(await saveChanges(turn, box, before, result)),
  };
}

const input = z.strictObject({ command: z.string().min(1).max(100_000).describe("A bash script") });

const shell: ChatTool = {
  name: "shell",
  summary:
    "Run a script in /work, and get its exit code and output. Files directly in /work are then saved for the person to download.",
  input,
  reach: "none",
  async call(turn, raw) {
    const data = checked(input, raw);
    return refused(data) ? data : runCommand(turn, data.command);
  },
};

export const workChat: Chat = {
  kind: "work",
  summary: "Answers one message of a work chat, with a shell that holds only what its person uploaded.",
  tools: [shell],
  async situation({ ctx, conversation }) {
    const files = (await savedFiles(ctx, conversation)).map(({ name, bytes }) => ({ name, bytes }));
    return [`Files: ${JSON.stringify(files)}`];
  },
};
