import { SERVICES, type Search } from "../../../d1/schema/literature.ts";
import { stemmed } from "../../corpus/literature/terms.ts";

export interface CitedPaper {
  id: string;
  title: string;
}

/** A standing search, with the sources that were among its hits. */
export interface Finder extends Pick<Search, "terms" | "since" | "watches"> {
  found: Set<string>;
}

/**
 * Gives the function that says when standing searches had last looked for papers like an article's. A search covers an article
 * if it finds more than half of the cited papers, has left no gap since the day of writing, and both services have answered it.
 */
export function lastSearchedBy(finders: Finder[]): (papers: CitedPaper[], writtenOn: string) => Date | undefined {
  const newestFirst = finders
    .flatMap(({ terms, watches, ...finder }) => {
      const at = Math.min(...SERVICES.map((name) => watches[name].searched?.at ?? 0));
      return terms && at > 0 ? { ...finder, at, concepts: terms.map((concept) => concept.map(stemmed)) } : [];
    })
    .sort((a, b) => b.at - a.at);
  return (papers, writtenOn) => {
    const titles = papers.map(({ id, title }) => ({ id, stems: stemmed(title) }));
    const covering = newestFirst.find(({ since, found, concepts }) => {
      const own = titles.filter(
        ({ id, stems }) => found.has(id) || concepts.every((concept) => concept.some((one) => stems.includes(one))),
      );
      return since <= writtenOn && own.length > papers.length / 2;
    });
    return covering && new Date(covering.at);
  };
}
