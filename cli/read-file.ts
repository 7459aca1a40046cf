import { readFile, stat } from "node:fs/promises";
import { messageOf, type Refusal, refusal } from "../core/base/refusal.ts";

/** The bytes of a file that is to be inspected, unless it is missing or too large. */
export async function readFileUpTo(file: string, maxBytes: number): Promise<Uint8Array | Refusal> {
  try {
    const { size } = await stat(file);
    if (size > maxBytes) return refusal("TOO_LARGE", `${file} is larger than ${maxBytes / 2 ** 20} MB. Split it.`);
    return await readFile(file);
  } catch (error) {
    return refusal("UNREADABLE", `${file} cannot be opened (${messageOf(error)}). Give the path of a file.`);
  }
}
