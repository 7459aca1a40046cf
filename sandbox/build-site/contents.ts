import { CONTENTS_AT_ONCE, type PageContent, type SnapshotPage } from "../../core/publish/snapshot-format.ts";
import type { Call } from "./gateway.ts";
import type { Spool } from "./spool.ts";

export interface Contents {
  /** Empty for a page that has been erased meanwhile. */
  of(page: SnapshotPage): Promise<string>;
  /** Throws if a fetch has failed, whoever caught that. */
  check(): Promise<void>;
}

/** Fetches a page's content when it is first needed, together with that of its neighbours in the snapshot. */
export function openContents(pages: SnapshotPage[], call: Call, spool: Spool): Contents {
  const stored = pages.filter(({ content }) => content === undefined);
  // Kind by kind, since that is how they are read.
  const seqs = [...Map.groupBy(stored, ({ kind }) => kind).values()].flat().map(({ seq }) => seq);
  const places = new Map(seqs.map((seq, at) => [seq, at]));
  const batches = new Map<number, Promise<Map<number, () => string>>>();

  async function fetchBatch(n: number): Promise<Map<number, () => string>> {
    const some = seqs.slice(n * CONTENTS_AT_ONCE, (n + 1) * CONTENTS_AT_ONCE);
    const rows = some.length > 0 ? await call<PageContent[]>("contents", { seqs: some }) : [];
    return new Map(rows.map(({ seq, content }) => [seq, spool(content ?? "")]));
  }

  function batch(n: number): Promise<Map<number, () => string>> {
    const fetched = batches.get(n) ?? fetchBatch(n);
    batches.set(n, fetched);
    return fetched;
  }

  return {
    async of({ seq, content }) {
      if (content !== undefined) return content;
      const n = Math.floor((places.get(seq) ?? 0) / CONTENTS_AT_ONCE);
      const wanted = batch(n);
      // Whoever reads on in order finds the next batch there.
      if (batches.has(n - 1)) batch(n + 1).catch(() => {});
      return (await wanted).get(seq)?.() ?? "";
    },
    async check() {
      await Promise.all(batches.values());
    },
  };
}
