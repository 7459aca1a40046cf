interface Kept {
  bytes: Uint8Array<ArrayBuffer>;
  httpMetadata?: R2PutOptions["httpMetadata"];
}

/** A bucket that reads as the original does, and keeps in memory what is put into it or deleted from it. A listing is the original's. */
export function bucketCopy(original: Pick<R2Bucket, "get" | "head" | "list">): R2Bucket {
  const changed = new Map<string, Kept | null>();

  function objectAt(key: string): object | null {
    const kept = changed.get(key);
    if (!kept) return null;
    return Object.assign(new Response(kept.bytes), { key, size: kept.bytes.length, httpMetadata: kept.httpMetadata });
  }

  const bucket = {
    get: async (key: string, options?: R2GetOptions) => (changed.has(key) ? objectAt(key) : original.get(key, options)),
    head: async (key: string) => (changed.has(key) ? objectAt(key) : original.head(key)),
    list: (options?: R2ListOptions) => original.list(options),
    async put(key: string, body: BodyInit, { httpMetadata, onlyIf }: R2PutOptions = {}) {
      // The one condition in use is that the key is new.
      if (onlyIf && (await bucket.head(key))) return null;
      changed.set(key, { bytes: new Uint8Array(await new Response(body).arrayBuffer()), httpMetadata });
      return objectAt(key);
    },
    async delete(keys: string | string[]) {
      for (const key of [keys].flat()) changed.set(key, null);
    },
  };
  return bucket as unknown as R2Bucket;
}
