import { repeating } from "../d1/repeat.ts";
import { keysBelow } from "./listing.ts";

/**
 * What must never come back: takedowns, opt-outs, erasures.
 * They lie outside the owner's files and outside D1, so that no rollback or restore reaches them.
 */
export class Tombstones {
  readonly #bucket: R2Bucket;
  readonly #prefix: string;

  constructor(bucket: R2Bucket, owner: string) {
    this.#bucket = bucket;
    this.#prefix = `tombstones/${owner}/`;
  }

  #key(kind: string, name: string): string {
    return `${this.#prefix}${kind}/${encodeURIComponent(name)}`;
  }

  async add(kind: string, name: string): Promise<void> {
    await repeating(() => this.#bucket.put(this.#key(kind, name), ""));
  }

  async has(kind: string, name: string): Promise<boolean> {
    return (await repeating(() => this.#bucket.head(this.#key(kind, name)))) !== null;
  }

  list(kind: string): Promise<string[]> {
    return this.#below(this.#key(kind, ""));
  }

  /** Of every kind, each as `kind/name`. */
  all(): Promise<string[]> {
    return this.#below(this.#prefix);
  }

  #below(prefix: string): Promise<string[]> {
    return Array.fromAsync(keysBelow(this.#bucket, prefix), (key) => decodeURIComponent(key.slice(prefix.length)));
  }
}
