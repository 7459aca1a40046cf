import { rename, writeFile } from "node:fs/promises";

/** Writes under a temporary name and renames, so that no reader ever sees half a file. */
export async function writeWhole(path: string, text: string): Promise<void> {
  const partial = `${path}.${process.pid}.${process.hrtime.bigint()}`;
  await writeFile(partial, text);
  await rename(partial, path);
}
