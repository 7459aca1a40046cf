/** A reference, as far as its number depends on it. */
export interface Cited {
  n: number;
  term?: unknown;
}

/** The sources as a reader counts them, by the number that the body cites. Entries of the glossary take no number. */
export function listedSources<Source extends Cited>({ sources }: { sources: Source[] }): Map<number, Source> {
  return new Map(sources.filter(({ term }) => !term).map((source, index) => [source.n, { ...source, n: index + 1 }]));
}

export function termsOf<Source extends Cited>({ sources }: { sources: Source[] }): Source[] {
  return sources.filter(({ term }) => term);
}
