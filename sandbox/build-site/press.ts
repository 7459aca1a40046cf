// All that turns a snapshot into pages, with the site's templates. It runs only as compiled by `compile/press.ts`:
// compiling the templates takes Astro longer than rendering a small site does.
export { editionOf } from "./edition.ts";
export { PageReader } from "./page-reader.ts";
export { writeRedirects } from "./redirects.ts";
export { trySample } from "./theme-sample.ts";
export { writePages } from "./write-pages.ts";
