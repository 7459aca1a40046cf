import type { AliasPage } from "../../core/publish/page-formats.ts";

interface Addresses {
  /** Where each renamed article is served, by its first path. */
  servedAt: Map<string, string>;
  /** From every other path that an article has had, straight to the present one. */
  redirects: Record<string, string>;
  /** The aliases of articles that are gone. */
  orphans: Set<string>;
}

export function addressesOf(articles: { path: string }[], aliases: (AliasPage & { path: string })[]): Addresses {
  const present = new Set(articles.map(({ path }) => path));
  const { kept = [], gone = [] } = Object.groupBy(aliases, ({ of }) => (present.has(of) ? "kept" : "gone"));
  const servedAt = new Map(kept.filter(({ current }) => current).map(({ of, path }) => [of, path]));
  const moves = kept.flatMap(({ of, path }) => [of, path].map((from) => [from, servedAt.get(of) ?? of]));
  return {
    servedAt,
    redirects: Object.fromEntries(moves.filter(([from, to]) => from !== to)),
    orphans: new Set(gone.map(({ path }) => path)),
  };
}
