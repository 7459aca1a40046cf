import type { FrontMatter, Reference } from "./front-matter.ts";

/** The sources as a reader counts them, by the number that the body cites. Entries of the glossary take no number. */
export function listedSources({ sources }: FrontMatter): Map<number, Reference> {
  return new Map(sources.filter(({ term }) => !term).map((source, index) => [source.n, { ...source, n: index + 1 }]));
}

export function termsOf({ sources }: FrontMatter): Reference[] {
  return sources.filter(({ term }) => term);
}
