import { and, eq } from "drizzle-orm";
import { conversations } from "../../../d1/schema/chat.ts";
import { sources } from "../../../d1/schema/corpus.ts";
import type { FileSearch, Remainder } from "../../../d1/schema/directory.ts";
import { inboundMails } from "../../../d1/schema/mail.ts";
import { steps } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import { filesAfter } from "../../../r2-assets/browse.ts";
import { chunksOf } from "../../base/chunks.ts";
import type { Context, Write } from "../../base/context.ts";
import { BATCH_FOLDER } from "../../model/batches/files.ts";
import { redactSource } from "./library.ts";
import type { Person } from "./person.ts";
import { chatPlace, mailPlace, sourcePlace } from "./rows.ts";

// No row says which names a file holds, so the bucket is read through, a part at a time.

const FILES_PER_PASS = 500;
const CHANGES_PER_PASS = 50;
const READ_TOGETHER = 6;
const MAX_BYTES = 4 * 2 ** 20;
const MAX_HITS = 200;

/** Backups and pictures are reported apart, and a release's files hold only what its pages do. */
const SKIPPED = ["backups", "images", "posts", "releases"];

type Fate = "clean" | "changed" | "stays";

async function deleteFile(ctx: Context, key: string, mend?: Write): Promise<Fate> {
  await ctx.files.delete([key]);
  await ctx.commit(mend);
  return "changed";
}

async function clearRawMail(ctx: Context, key: string, id: string): Promise<Fate> {
  const isThis = eq(inboundMails.id, id);
  const isOpen = await ctx.store.count(
    inboundMails,
    and(isThis, among(inboundMails.state, ["stored", "waiting", "person"])),
  );
  return isOpen > 0
    ? "stays"
    : deleteFile(ctx, key, ctx.store.update(inboundMails, { purgeAt: null, mentions: null }, isThis));
}

async function clearFile(ctx: Context, key: string, text: string, person: Person): Promise<Fate> {
  const { store } = ctx;
  const [folder, id = "", name = ""] = key.replace(/\.eml$/, "").split("/");
  const rewrite = async (): Promise<Fate> => {
    await ctx.files.put(key, person.removedFrom(text, true), "application/json");
    return "changed";
  };
  if (folder === "uploads") return deleteFile(ctx, key);
  // What a batch holds is a copy of something that is reported in its own place.
  if (folder === BATCH_FOLDER) return person.mustLeave(text) ? deleteFile(ctx, key) : "clean";
  if (folder === "transcripts")
    return person.hasAddress(text)
      ? deleteFile(ctx, key, store.delete(steps, and(eq(steps.runId, id), eq(steps.key, key))))
      : rewrite();
  if (folder === "chats" && name.startsWith("history"))
    return deleteFile(
      ctx,
      key,
      store.update(conversations, { historyKey: null, historyPurgeAt: null }, eq(conversations.historyKey, key)),
    );
  if (!person.mustLeave(text)) return "stays";
  if (folder === "mail") return clearRawMail(ctx, key, id);
  if (folder === "imports")
    return deleteFile(ctx, key, store.update(sources, { original: null }, eq(sources.original, id)));
  if (folder === "evaluations") return rewrite();
  return folder === "sources" && (await redactSource(ctx, id, person)) ? "changed" : "stays";
}

function placeOf(key: string): Pick<Remainder, "what" | "page"> {
  const [folder = "", id = ""] = key.replace(/\.eml$/, "").split("/");
  const places = { mail: mailPlace, sources: sourcePlace, chats: chatPlace };
  const place = Object.entries(places).find(([name]) => name === folder)?.[1];
  return place?.(id) ?? { what: `the file ${key}`, page: folder === "imports" ? "library/imports" : undefined };
}

export const NEW_SEARCH: FileSearch = { after: null, since: 0, began: 0, newest: 0, hits: [] };

/** Looks again at the files that named them, and goes on through the bucket. The search is over when `after` is null. */
export async function clearFiles(
  ctx: Context,
  person: Person,
  before: FileSearch,
): Promise<{ search: FileSearch; changed: number; left: Pick<Remainder, "what" | "page">[] }> {
  const search =
    before.after === null ? { ...before, after: "" as string | null, began: ctx.now().getTime() } : { ...before };
  const hits = new Set<string>();
  let [read, changed] = [0, 0];
  async function look(keys: string[]): Promise<void> {
    const texts = await Promise.all(keys.map(async (key) => (await ctx.files.get(key))?.text()));
    read += keys.length;
    for (const [n, key] of keys.entries()) {
      const text = texts[n] ?? "";
      const fate = person.isIn(text) ? await clearFile(ctx, key, text, person) : "clean";
      changed += Number(fate === "changed");
      if (fate === "stays" && hits.size < MAX_HITS) hits.add(key);
    }
  }
  const hasRoom = () => read < FILES_PER_PASS && changed < CHANGES_PER_PASS;

  for (const keys of chunksOf(before.hits, READ_TOGETHER)) {
    if (changed < CHANGES_PER_PASS) await look(keys);
    else for (const key of keys) hits.add(key);
  }
  while (search.after !== null && hasRoom()) {
    const files = await filesAfter(ctx.ports.bucket, ctx.files, search.after);
    for (const some of chunksOf(files, READ_TOGETHER)) {
      if (!hasRoom()) break;
      const isDue = ({ key, size, uploaded }: (typeof some)[number]) =>
        size <= MAX_BYTES && uploaded.getTime() >= search.since && !SKIPPED.includes(key.split("/")[0] ?? "");
      await look(some.filter(isDue).map(({ key }) => key));
      search.newest = Math.max(search.newest, ...some.map(({ uploaded }) => uploaded.getTime()));
      search.after = some.at(-1)?.key ?? null;
    }
    if (files.length === 0) Object.assign(search, { after: null, since: Math.min(search.began, search.newest) });
  }
  return { search: { ...search, hits: [...hits] }, changed, left: [...hits].map(placeOf) };
}
