import { newId } from "../../../core/base/ids.ts";
import { messageOf } from "../../../core/base/refusal.ts";
import type { proposePosts } from "../../../core/transfer/posts/approval.ts";
import { MAX_IMPORT_CHARACTERS, POSTS_AT_ONCE, servedPath } from "../../../core/transfer/posts/format.ts";
import type { Incoming, stagePosts } from "../../../core/transfer/posts/staging.ts";
import type { Client, ResultOf } from "../../client.ts";
import { CommandError } from "../../output.ts";
import { inParallel } from "../in-parallel.ts";
import type { Entry } from "./post.ts";
import { type KeptImages, type Prepared, prepare } from "./prepare.ts";

export type MovedLine = ResultOf<typeof stagePosts>["posts"][number] & { file: string; url?: string };

/** Well within what one request may carry. */
const PART_CHARACTERS = 400_000;
/** These are no fault of one image. */
const ENDS_THE_IMPORT = ["UNAUTHENTICATED", "FORBIDDEN"];

/** Reads and cleans all posts before anything is sent, so that a blog with a broken post stays out whole. */
function prepareAll(entries: Entry[], report: (line: MovedLine) => void): (Prepared & { file: string })[] {
  const moving = new Set(entries.map((entry) => ("post" in entry ? servedPath(new URL(entry.post.url).pathname) : "")));
  const broken: MovedLine[] = [];
  const prepared = entries.flatMap(({ file, ...entry }) => {
    try {
      if ("post" in entry) return { file, ...prepare(entry.post, moving) };
      if ("error" in entry) throw new Error(entry.error);
      report({ file, state: "skipped", note: entry.skipped });
    } catch (error) {
      broken.push({ file, state: "failed", note: messageOf(error) });
    }
    return [];
  });
  broken.forEach(report);
  if (broken[0])
    throw new CommandError(
      `Nothing was imported, since ${broken.length} of the posts cannot be read. ${broken[0].file}: ${broken[0].note}`,
      "BROKEN_FILE",
    );
  if (prepared.length === 0) throw new CommandError("It holds no published, public post.", "NOT_FOUND");
  const characters = prepared.reduce((sum, one) => sum + one.characters, 0);
  if (characters > MAX_IMPORT_CHARACTERS)
    throw new CommandError(
      `The posts have ${characters} characters, and one import takes ${MAX_IMPORT_CHARACTERS}. Import them in parts, such as by year.`,
      "TOO_LARGE",
    );
  return prepared;
}

async function imageInput(client: Client, origin: string): Promise<object> {
  if (/^https?:/.test(origin)) return { url: origin };
  if (!origin.startsWith("data:")) return { file: await client.upload(origin) };
  return { file: await client.uploadBytes("image", new Blob([Buffer.from(origin.split(",")[1] ?? "", "base64")])) };
}

async function keepImages(client: Client, origins: string[]): Promise<KeptImages> {
  const kept: KeptImages = new Map();
  await inParallel("images", origins, async (origin) => {
    try {
      kept.set(origin, await client.call("post_image", await imageInput(client, origin)));
    } catch (error) {
      if (!(error instanceof CommandError) || ENDS_THE_IMPORT.includes(error.code)) throw error;
      kept.set(origin, { fault: error.message });
    }
  });
  return kept;
}

function* partsOf<Item extends { post: Incoming }>(items: Item[]): Generator<Item[]> {
  let [part, size]: [Item[], number] = [[], 0];
  for (const item of items) {
    part.push(item);
    size += item.post.html.length + item.post.text.length;
    if (part.length < POSTS_AT_ONCE && size < PART_CHARACTERS) continue;
    yield part;
    [part, size] = [[], 0];
  }
  if (part.length > 0) yield part;
}

/** Hands in a blog's posts and images. Gives the approval that publishes them, unless the site has them all as they are. */
export async function moveIn(
  client: Client,
  entries: Entry[],
  report: (line: MovedLine) => void,
): Promise<ResultOf<typeof proposePosts> | undefined> {
  const prepared = prepareAll(entries, report);
  const kept = await keepImages(client, [...new Set(prepared.flatMap(({ images }) => images))]);
  const id = newId("change");
  let staged = 0;
  for (const part of partsOf(prepared.map((one) => ({ file: one.file, ...one.finish(kept) })))) {
    const { posts } = await client.call<ResultOf<typeof stagePosts>>("post_stage", {
      id,
      posts: part.map(({ post }) => post),
    });
    for (const [n, { file, post, notes }] of part.entries()) {
      const { state = "failed", path, note } = posts[n] ?? {};
      if (state === "new" || state === "changed") staged++;
      report({ file, url: post.url, state, path, note: [note, ...notes].filter(Boolean).join(" ") || undefined });
    }
  }
  return staged > 0 ? client.call("post_propose", { id, posts: staged }) : undefined;
}
