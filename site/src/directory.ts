import { imageName } from "../../core/editorial/format/hero-sizes.ts";
import { profiles, site, storyAt, words } from "./edition.ts";
import type { Profile, Story } from "./edition-format.ts";
import { type Facet, groupsOf } from "./groups.ts";

export const PROFILES_PER_PAGE = 60;

/** Thousands are marked from 10,000 on, so that a year stays a year. */
const NUMBERS = { useGrouping: "min2", maximumFractionDigits: 10 } as const;

const { compare } = new Intl.Collator(site.language);
const byInterview = new Map(profiles.map((profile) => [storyAt(profile.interviewPath), profile]));

// A profile keeps the spelling that it was published with, so two of them may differ in case.
const categories = new Map(profiles.flatMap(({ category }) => (category ? [[category.toLowerCase(), category]] : [])));

export const alphabetical: Profile[] = profiles
  .map((profile) => ({ ...profile, category: categories.get(profile.category?.toLowerCase() ?? "") ?? null }))
  .sort((a, b) => compare(a.name, b.name));

export const facets: Facet[] = [
  { name: "category", label: words.category },
  { name: "city", label: words.city },
  ...(site.directory?.fields ?? []),
];

export const groups = groupsOf(alphabetical, facets);

/** The values that a filter offers. */
export function valuesOf(field: "category" | "city"): string[] {
  return [...new Set(alphabetical.flatMap((profile) => profile[field] ?? []))].sort(compare);
}

/** A profile's values of the owner's public fields, in the order of the settings. */
export function ownFacts({ fields }: Profile): { label: string; text: string }[] {
  const textOf = (value: string | number) =>
    typeof value === "number" ? value.toLocaleString(site.language, NUMBERS) : value;
  return (site.directory?.fields ?? [])
    .map(({ name, label }) => ({ label, text: [fields[name] ?? []].flat().map(textOf).join(", ") }))
    .filter(({ text }) => text);
}

/** The organisation whose interview this is. */
export function profileOf(story: Story): Profile | undefined {
  return byInterview.get(story);
}

export function logoOf({ logo }: Profile): string | undefined {
  const base = site.directory?.logosUrl;
  return base && logo ? `${base}/${imageName(logo, 640)}` : undefined;
}
