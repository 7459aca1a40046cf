import { categoryPath, pages, profiles, sections, site, systemWords, words } from "./edition.ts";
import { interviews } from "./lists.ts";

export interface MenuEntry {
  href: string;
  name: string;
}

const ownPagesIn = (place: "header" | "footer"): MenuEntry[] =>
  pages.filter(({ menu }) => menu === place).map(({ path, title, label }) => ({ href: path, name: label ?? title }));

const hasInterviews = interviews.front.items.length > 0 && !site.categories.some(({ slug }) => slug === "interviews");

export const headerMenu: MenuEntry[] = [
  ...site.categories.map(({ slug, name }) => ({ href: categoryPath(slug), name })),
  ...(hasInterviews ? [{ href: "/interviews/", name: words.interviews }] : []),
  ...(profiles.length > 0 ? [{ href: "/directory/", name: words.directory }] : []),
  ...ownPagesIn("header"),
  { href: "/search/", name: words.search },
];

export const footerMenu: MenuEntry[] = [
  ...ownPagesIn("footer"),
  ...[
    { href: "/system/", name: systemWords.system },
    { href: "/agent-activity/", name: systemWords.activity },
    { href: "/propose/", name: words.propose },
    { href: "/imprint/", name: words.imprint },
    { href: "/privacy/", name: words.privacy },
    { href: "/feed.xml", name: words.feed },
  ].filter(({ href }) => sections.includes(href)),
];
