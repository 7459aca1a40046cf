import { repeating } from "../d1/repeat.ts";
import { Files } from "./files.ts";
import { keysBelow } from "./listing.ts";

const PASSING = /^(backups|batches|uploads)\//;

interface StoredFile {
  key: string;
  bytes: number;
  md5: string;
  type: string;
}

/** Where the pieces of a backup lie among the owner's files. `files/` holds what was uploaded with it, until it is restored. */
export const backupKeys = {
  folder: (backup: string): string => `backups/${backup}/`,
  manifest: (backup: string): string => `backups/${backup}/manifest.json`,
  part: (backup: string, part: number): string => `backups/${backup}/rows-${part}.json`,
  files: (backup: string): string => `backups/${backup}/files/`,
};

/** An owner's files in bulk, as only backups need them. */
export class BackupFiles {
  readonly #bucket: R2Bucket;
  readonly #files: Files;

  constructor(bucket: R2Bucket, owner: string) {
    this.#bucket = bucket;
    this.#files = new Files(bucket, owner);
  }

  async #list(prefix: string, options: R2ListOptions): Promise<{ files: StoredFile[]; next: string | null }> {
    const page = await repeating(() =>
      this.#bucket.list({ ...options, prefix: this.#files.locate(prefix), include: ["httpMetadata"] }),
    );
    const files = page.objects.map(({ key, size, etag, httpMetadata }) => ({
      key: key.slice(this.#files.locate("").length),
      bytes: size,
      // Nothing is uploaded in parts, so an etag is the MD5 of the content.
      md5: etag,
      type: httpMetadata?.contentType ?? "application/octet-stream",
    }));
    return { files, next: page.truncated ? page.cursor : null };
  }

  /** One page of the files that belong in a backup. */
  async page(cursor?: string): Promise<{ files: StoredFile[]; next: string | null }> {
    const { files, next } = await this.#list("", { cursor });
    return { files: files.filter(({ key }) => !PASSING.test(key)), next };
  }

  async count(prefix: string): Promise<number> {
    let total = 0;
    for await (const _ of keysBelow(this.#bucket, this.#files.locate(prefix))) total++;
    return total;
  }

  /** R2 refuses a body that does not have this MD5. */
  async receive({ key, bytes, md5, type }: StoredFile, body: ReadableStream): Promise<void> {
    const options = { md5, httpMetadata: { contentType: type } };
    await this.#bucket.put(this.#files.locate(key), body.pipeThrough(new FixedLengthStream(bytes)), options);
  }

  /** Moves some of a backup's files to their places, never over a file that is there. False once none is left. */
  async moveSomeIn(backup: string, limit: number): Promise<boolean> {
    const prefix = backupKeys.files(backup);
    const { files, next } = await this.#list(prefix, { limit });
    for (const { key } of files) {
      const place = key.slice(prefix.length);
      if (!PASSING.test(place) && !(await this.#files.has(place))) await this.#files.copy(key, place);
    }
    await this.#files.delete(files.map(({ key }) => key));
    return files.length > 0 || next !== null;
  }

  /** Deletes some of a backup. False once nothing is left. */
  async deleteSome(backup: string): Promise<boolean> {
    const { files, next } = await this.#list(backupKeys.folder(backup), {});
    await this.#files.delete(files.map(({ key }) => key));
    return next !== null;
  }
}
