import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { GATEWAY_HOST } from "../../core/base/boxes.ts";
import { refusal, refused } from "../../core/base/refusal.ts";
import { inParts, MAX_PART_MB, type readingResult } from "../../core/corpus/import/parts.ts";
import { type Origin, readSource } from "../../core/corpus/readers/read-source.ts";
import { writeWhole } from "../write-whole.ts";

/** Reads the file in the working directory. Its text is too much for `result.json`, so that goes to the gateway. */
async function read(): Promise<z.infer<typeof readingResult>> {
  const origin: Origin & { name: string } = JSON.parse(await readFile("job.json", "utf8"));
  const reading = await readSource(await readFile("original"), origin);
  const parts = refused(reading) ? reading : inParts(reading, origin.name);
  if (refused(parts)) return parts;

  for (const [number, part] of parts.entries()) {
    const body = JSON.stringify(part);
    if (Buffer.byteLength(body) > MAX_PART_MB * 2 ** 20)
      return refusal("TOO_LARGE", `${origin.name} holds over ${MAX_PART_MB} MB of text. Split it into parts.`);
    const headers = { authorization: `Bearer ${process.env.RUN_TOKEN}` };
    const response = await fetch(`http://${GATEWAY_HOST}/import/parts/${number}`, { method: "PUT", headers, body });
    if (!response.ok) throw new Error(`The gateway answered ${response.status}: ${await response.text()}`);
  }
  return { parts: parts.length };
}

await writeWhole("result.json", JSON.stringify(await read()));
