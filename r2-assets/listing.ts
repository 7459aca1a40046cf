import { repeating } from "../d1/repeat.ts";

/** The key of every object below a prefix, however many pages that takes. */
export async function* keysBelow(bucket: R2Bucket, prefix: string): AsyncGenerator<string> {
  let cursor: string | undefined;
  do {
    const page = await repeating(() => bucket.list({ prefix, cursor }));
    yield* page.objects.map(({ key }) => key);
    cursor = page.truncated ? page.cursor : undefined;
  } while (cursor);
}
