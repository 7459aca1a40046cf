// What a project's theme imports as `nightdesk/theme`. docs/themes.md describes each name, and an upgrade keeps them.
export { logoOf, ownFacts } from "./directory.ts";
export { categoryOf, categoryPath, dayOf, heroOf, logoUrl, pages, profiles, site, stories, words } from "./edition.ts";
export type { FullStory, Page, Profile, Story } from "./edition-format.ts";
export type { MenuEntry } from "./menus.ts";
export type { ListPage } from "./paging.ts";
