import type { SnapshotHead } from "../../core/publish/snapshot-format.ts";

const ALWAYS = ["/", "/interviews/", "/search/", "/privacy/", "/feed.xml", "/sitemap.xml"];
const TRANSPARENCY = ["/system/", "/system/constitution/", "/system/changelog/", "/agent-activity/"];

export function categoryPath(slug: string): string {
  return `/category/${slug}/`;
}

/** The pages that a site with these settings has, whatever is published on it. */
export function sectionPaths({ site, system }: SnapshotHead): string[] {
  return [
    ...ALWAYS,
    ...site.categories.map(({ slug }) => categoryPath(slug)),
    ...(site.imprint?.trim() ? ["/imprint/"] : []),
    ...(site.directory ? ["/directory/"] : []),
    ...(site.proposals ? ["/propose/"] : []),
    ...(system ? TRANSPARENCY : []),
  ];
}
