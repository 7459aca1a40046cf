import { createHash, hash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../local/cache.ts";
import { root } from "./toolchain.js";

const ENGINE = ["cli", "core", "d1", "r2-assets", "workers"];

function engineHash(): string {
  const files = ENGINE.flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const sum = createHash("sha256");
  for (const file of [join(root, "package.json"), ...files]) sum.update(readFileSync(file));
  return sum.digest("hex");
}

/**
 * An answer that depends on nothing but the question and the engine's source. Loading the engine takes longer than most
 * commands do, so the answer is kept on disk, as JSON, until that source changes.
 */
export async function remembered<Answer>(question: unknown, ask: () => Promise<Answer>): Promise<Answer> {
  const folder = cacheFolder("answers");
  if (!folder) return ask();
  const file = join(folder, `${hash("sha256", JSON.stringify(question))}.json`);
  const engine = engineHash();
  try {
    const kept: { engine: string; answer: Answer } = JSON.parse(readFileSync(file, "utf8"));
    if (kept.engine === engine) return kept.answer;
  } catch {
    // It has not been asked yet.
  }
  const answer = await ask();
  writeFileSync(`${file}.${process.pid}`, JSON.stringify({ engine, answer }));
  renameSync(`${file}.${process.pid}`, file);
  return answer;
}
