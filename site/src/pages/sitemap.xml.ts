import { groups } from "../directory.ts";
import { pages, profiles, reports, sections, site, stories } from "../edition.ts";

/** Paths are made of slugs and dates are validated, so nothing here needs escaping. */
export function GET(): Response {
  const lists = [
    ...sections.filter((path) => path.endsWith("/") && path !== "/search/"),
    ...[...pages, ...profiles, ...groups, ...reports].map(({ path }) => path),
  ].map((path) => `<url><loc>${site.url}${path}</loc></url>`);
  const articles = stories.map(
    ({ path, meta }) =>
      `<url><loc>${site.url}${encodeURI(path)}</loc><lastmod>${meta.updated ?? meta.published}</lastmod></url>`,
  );
  const opening = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
  ];
  return new Response([...opening, ...lists, ...articles, "</urlset>\n"].join("\n"));
}
