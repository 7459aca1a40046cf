import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Answerer, Reply } from "./answerer.ts";
import { relayPage } from "./relay-page.ts";

const POLL_MS = 100;

const replyShape = z.strictObject({
  content: z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("text"), text: z.string() }),
      z.object({ type: z.literal("tool_use"), name: z.string(), input: z.record(z.string(), z.unknown()) }),
      z.object({
        type: z.literal("web_search"),
        query: z.string(),
        results: z.array(z.object({ url: z.string(), title: z.string() })),
      }),
    ]),
  ),
  stopReason: z.string().optional(),
  outputTokens: z.int().positive().optional(),
});

/** Lets someone outside answer: writes each request into a folder and waits there for `NNN.reply.json`. */
export function relayAnswerer(dir: string): Answerer {
  mkdirSync(dir, { recursive: true });
  let count = readdirSync(dir).reduce((highest, name) => Math.max(highest, Number(/^(\d+)\./.exec(name)?.[1] ?? 0)), 0);

  return (request) => {
    count += 1;
    const number = String(count).padStart(3, "0");
    const stem = join(dir, number);
    writeFileSync(`${stem}.request.json`, JSON.stringify(request, null, 2));
    writeFileSync(`${stem}.request.md`, relayPage(request, number));
    return awaitReply(stem);
  };
}

async function awaitReply(stem: string): Promise<Reply> {
  let rejected: string | undefined;
  for (;;) {
    // The wait alone keeps no process alive: whoever asked may be long gone.
    await sleep(POLL_MS, undefined, { ref: false });
    const text = await readFile(`${stem}.reply.json`).then(
      (bytes) => new TextDecoder().decode(bytes),
      () => undefined,
    );
    if (text === undefined || text === rejected) continue;

    const reply = parseReply(text);
    if (typeof reply !== "string") {
      await rm(`${stem}.error.txt`, { force: true });
      return reply;
    }
    rejected = text;
    await writeFile(`${stem}.error.txt`, `${reply}\nMend the reply and save it again. The request is still waiting.\n`);
  }
}

/** The reply, or what is wrong with it. */
function parseReply(text: string): Reply | string {
  try {
    const json: unknown = JSON.parse(text);
    const { data, error } = replyShape.safeParse(Array.isArray(json) ? { content: json } : json);
    return error ? z.prettifyError(error) : data;
  } catch (error) {
    return String(error);
  }
}
