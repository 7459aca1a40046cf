// What the build and the Worker agree on about a site on Pages.

/** Pages heeds this many redirects of single addresses. */
export const MAX_RULES = 2000;
/** Of those, the build leaves these for pages that were removed. */
export const SPARE_RULES = 200;
/** Where a removed page leads. No site has a file there, so it answers 404. */
export const REMOVED_PATH = "/_removed/";
export const SEARCH_FOLDER = "/pagefind/";

/** Each takedown moves the search index, so that one rule can close all that was there before. */
export const searchFolder = (lastTakedown: string | undefined): string => `${SEARCH_FOLDER}${lastTakedown ?? "first"}/`;
