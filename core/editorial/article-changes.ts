import { changesIn } from "../governance/approvals/changes.ts";
import type { ShownChange } from "../governance/approvals/view.ts";
import { claimsOf } from "./fact-check/claims.ts";
import type { Article } from "./format/article-file.ts";
import { rewriteCitations } from "./format/citations.ts";
import type { FrontMatter } from "./format/front-matter.ts";
import { listedSources } from "./format/references.ts";
import type { PlacedClaim } from "./preview.ts";

const FIELDS = {
  title: "Title",
  description: "Description",
  searchTitle: "Title for search engines",
  category: "Category",
  keyword: "Keyword",
  slug: "Slug",
} as const;

/** A body that cites by the numbers that readers of `later` see, so that a new source does not change every citation after it. */
function citingAs({ meta, body }: Article, later: FrontMatter): string {
  const numbers = new Map([...listedSources(later).values()].map(({ id, n }) => [id, n]));
  const marks = new Map(meta.sources.map(({ n, id, title }) => [`${n}`, numbers.get(id) ?? title.slice(0, 40)]));
  return rewriteCitations(body, ({ keys }) => keys.map((key) => `[${marks.get(key) ?? key}]`).join(""));
}

const titlesOnlyIn = ({ sources }: FrontMatter, other: FrontMatter) =>
  sources.flatMap(({ id, title }) => (other.sources.some((one) => one.id === id) ? [] : title)).join("; ");
const authorsOf = ({ authors = [] }: FrontMatter) => authors.map(({ name }) => name).join(", ");
const saying = (text: string, sources: string[]) => `${text} ${sources.join()}`;

/** All that differs between two wordings. `claims` are those of the later one, and a change has the new ones that it holds. */
export function changesBetween(earlier: Article, later: Article, claims: PlacedClaim[] = []): ShownChange[] {
  const old = new Set(claims.length > 0 ? claimsOf(earlier).map(({ text, sources }) => saying(text, sources)) : []);
  const fresh = claims.filter(({ claim, sources }) => !old.has(saying(claim, sources)));
  const [was, is] = [earlier.meta, later.meta];
  const fields = (Object.keys(FIELDS) as (keyof typeof FIELDS)[]).map((field) => ({
    place: FIELDS[field],
    before: was[field] ?? "",
    after: is[field] ?? "",
    claims: fresh.filter(({ at }) => at.place === field),
  }));
  const inBody = changesIn(citingAs(earlier, is), citingAs(later, is)).map(
    ({ before, after, firstLine, lastLine }) => ({
      before,
      after,
      claims: after ? fresh.filter(({ line }) => line >= firstLine && line <= lastLine) : [],
    }),
  );
  return [
    ...fields,
    { place: "Authors", before: authorsOf(was), after: authorsOf(is) },
    ...inBody,
    { place: "Sources", before: titlesOnlyIn(was, is), after: titlesOnlyIn(is, was) },
  ].filter(({ before, after }) => before !== after);
}
