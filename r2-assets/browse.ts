import type { Files } from "./files.ts";

/** The next of an owner's files after a key, in the order of their keys. */
export async function filesAfter(
  bucket: R2Bucket,
  files: Files,
  after: string,
): Promise<{ key: string; size: number; uploaded: Date }[]> {
  const prefix = files.locate("");
  for (let cursor: string | undefined; ; ) {
    const page = await bucket.list({ prefix, cursor, startAfter: prefix + after });
    if (page.objects.length > 0 || !page.truncated)
      return page.objects.map(({ key, size, uploaded }) => ({ key: key.slice(prefix.length), size, uploaded }));
    cursor = page.cursor;
  }
}
