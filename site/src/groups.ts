import { slugOf } from "../../core/base/slug.ts";
import type { Profile } from "./edition-format.ts";

/** Fewer would make a page that says no more than the profiles do. */
const LEAST_MEMBERS = 3;

/** What profiles can have in common: their category, their city, or one of the owner's fields. */
export interface Facet {
  name: string;
  label: string;
}

/** The profiles that share one value. */
export interface Group {
  path: string;
  facet: Facet;
  value: string;
  members: Profile[];
}

function valuesIn(profile: Profile, { name }: Facet): string[] {
  const value = name === "category" || name === "city" ? profile[name] : profile.fields[name];
  return [value ?? []]
    .flat()
    .map((one) => `${one}`.trim())
    .filter(Boolean);
}

/** Spellings such as Zürich and zurich are one value. */
const keyOf = (value: string) =>
  value
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/\s+/g, " ");

/** The groups that get a page, by facet and then by value. */
export function groupsOf(profiles: Profile[], facets: Facet[]): Group[] {
  const taken = new Set<string>();
  function pathFor(facet: Facet, value: string): string {
    const start = `/directory/${slugOf(facet.name.replace(/(?<=[a-z])(?=[A-Z])/g, "-")) || "field"}/${slugOf(value) || "group"}`;
    let path = `${start}/`;
    for (let number = 2; taken.has(path); number++) path = `${start}-${number}/`;
    taken.add(path);
    return path;
  }
  return facets.flatMap((facet) => {
    const uses = profiles.flatMap((profile) => valuesIn(profile, facet).map((value) => ({ profile, value })));
    return [...Map.groupBy(uses, ({ value }) => keyOf(value))]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([, same]) => {
        const members = [...new Set(same.map(({ profile }) => profile))];
        const value = same[0]?.value ?? "";
        // A link or a paragraph is nothing to browse by.
        const isTerm = value.length <= 60 && !value.includes("://");
        return isTerm && members.length >= LEAST_MEMBERS ? { path: pathFor(facet, value), facet, value, members } : [];
      });
  });
}
