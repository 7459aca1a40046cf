import { repeating } from "../d1/repeat.ts";

const KEYS_PER_DELETE = 1000;

/** One owner's part of the bucket. Keys are relative to it. */
export class Files {
  readonly #bucket: R2Bucket;
  readonly #prefix: string;

  constructor(bucket: R2Bucket, owner: string) {
    this.#bucket = bucket;
    this.#prefix = `owners/${owner}/`;
  }

  /** The key in the bucket as a whole, for a sandbox's job. */
  locate(key: string): string {
    return this.#prefix + key;
  }

  async put(key: string, body: string | Uint8Array | ReadableStream, contentType: string): Promise<void> {
    const put = () => this.#bucket.put(this.locate(key), body, { httpMetadata: { contentType } });
    // A stream can be read only once, so whoever sends it has to send it again.
    await (body instanceof ReadableStream ? put() : repeating(put));
  }

  async copy(from: string, to: string): Promise<void> {
    await repeating(async () => {
      const object = await this.#bucket.get(this.locate(from));
      if (!object) throw new Error(`${from} is missing from the bucket`);
      await this.#bucket.put(this.locate(to), object.body, { httpMetadata: object.httpMetadata });
    });
  }

  putJson(key: string, value: unknown): Promise<void> {
    return this.put(key, JSON.stringify(value), "application/json");
  }

  /** For what must never change: whatever the key holds already stays. */
  async putJsonOnce(key: string, value: unknown): Promise<void> {
    const options = { httpMetadata: { contentType: "application/json" }, onlyIf: { etagDoesNotMatch: "*" } };
    await repeating(() => this.#bucket.put(this.locate(key), JSON.stringify(value), options));
  }

  get(key: string): Promise<R2ObjectBody | null> {
    return repeating(() => this.#bucket.get(this.locate(key)));
  }

  /** For a key that a row names: bytes are stored before their row, so a missing one is a fault. */
  async json<T>(key: string): Promise<T> {
    const object = await this.get(key);
    if (!object) throw new Error(`${key} is missing from the bucket`);
    return object.json<T>();
  }

  async size(key: string): Promise<number | undefined> {
    return (await repeating(() => this.#bucket.head(this.locate(key))))?.size;
  }

  async has(key: string): Promise<boolean> {
    return (await this.size(key)) !== undefined;
  }

  /** The first 1,000 files in a folder. */
  async list(folder: string): Promise<{ key: string; uploaded: Date }[]> {
    const { objects } = await repeating(() => this.#bucket.list({ prefix: this.locate(folder) }));
    return objects.map(({ key, uploaded }) => ({ key: key.slice(this.#prefix.length), uploaded }));
  }

  async delete(keys: string[]): Promise<void> {
    const left = keys.map((key) => this.locate(key));
    while (left.length > 0) {
      const some = left.splice(0, KEYS_PER_DELETE);
      await repeating(() => this.#bucket.delete(some));
    }
  }
}
