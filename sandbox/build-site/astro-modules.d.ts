// Astro declares this in `astro/client`, together with the DOM's types, which clash with the Worker's.
declare module "astro:static-paths" {
  export { StaticPaths } from "astro/runtime/prerender/static-paths.js";
}
