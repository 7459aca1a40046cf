import { DAY } from "../../core/base/time.ts";
import type { WebStandIn } from "../stand-ins/web.ts";
import { STORIES, type Story } from "./stories.ts";

const SITE = "https://sample-news.example";
const NAME = "Sampleton Sample News";
const NOTICE = "This is a sample. Sampleton is a made-up town, and every figure here is invented.";

export const SAMPLE_FEED = `${SITE}/feed.xml`;

export const storyUrl = ({ slug }: Story): string => `${SITE}/news/${slug}`;

export type Entry = Story & { url: string; published: Date };

/** Puts the sample news site on the web stand-in. Its stories are dated to the three days before `now`. */
export function serveSample(web: Pick<WebStandIn, "set">, now: Date = new Date()): void {
  const midnight = new Date(now).setUTCHours(0, 0, 0, 0);
  const entries = STORIES.map((story, index) => ({
    ...story,
    url: storyUrl(story),
    published: new Date(midnight - (index + 1) * DAY),
  }));

  web.set(`${SITE}/robots.txt`, "User-agent: *\nDisallow: /account/\n");
  web.set(SAMPLE_FEED, { headers: { "content-type": "application/rss+xml; charset=utf-8" }, body: feed(entries) });
  web.set(`${SITE}/`, page(NAME, "", `<h1>${NAME}</h1><ul>${entries.map(teaser).join("\n")}</ul>`));
  for (const entry of entries) web.set(entry.url, storyPage(entry));
}

export function feed(entries: Entry[]): string {
  const items = entries.map(
    ({ title, url, summary, published }) => `<item>
  <title>${title}</title>
  <link>${url}</link>
  <guid>${url}</guid>
  <pubDate>${published.toUTCString()}</pubDate>
  <description>${summary}</description>
</item>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel>
<title>${NAME}</title>
<link>${SITE}/</link>
<description>${NOTICE}</description>
<language>en</language>
${items.join("\n")}
</channel></rss>
`;
}

function teaser({ url, title, summary }: Entry): string {
  return `<li><a href="${url}">${title}</a><p>${summary}</p></li>`;
}

export function storyPage({ title, summary, url, published, sections }: Entry): string {
  const head = `<meta name="description" content="${summary}">
<meta property="og:title" content="${title}">
<meta property="article:published_time" content="${published.toISOString()}">
<link rel="canonical" href="${url}">`;
  const body = sections.flatMap(({ heading, paragraphs }) => [
    ...(heading ? [`<h2>${heading}</h2>`] : []),
    ...paragraphs.map((paragraph) => `<p>${paragraph.replace(/\s+/g, " ")}</p>`),
  ]);
  return page(
    `${title} | ${NAME}`,
    head,
    `<article>\n<h1>${title}</h1>\n${body.join("\n")}\n<p>${NOTICE}</p>\n</article>`,
  );
}

function page(title: string, head: string, main: string): string {
  const links = STORIES.map(({ slug }) => `<a href="/news/${slug}">${slug.replace("-", " ")}</a>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<meta property="og:site_name" content="${NAME}">
<link rel="alternate" type="application/rss+xml" href="${SAMPLE_FEED}">
${head}
</head>
<body>
<header><nav><a href="/">${NAME}</a> ${links.join(" ")} <a href="/account/">Sign in</a></nav></header>
<main>
${main}
</main>
<aside class="sidebar"><h2>Stay informed</h2><p><a href="/account/">Subscribe to the weekly newsletter</a></p></aside>
<footer><p>${NAME}, a sample site for trying Nightdesk.</p><a href="/feed.xml">RSS feed</a></footer>
</body>
</html>
`;
}
