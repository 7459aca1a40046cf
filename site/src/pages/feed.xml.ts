import rss from "@astrojs/rss";
import { categoryOf, hasPosts, site, stories, words } from "../edition.ts";

const FEED_LENGTH = 30;

export function GET(): Promise<Response> {
  const notice = site.rehearsal ? words.rehearsal : `${words.byline}.`;
  return rss({
    site: site.url,
    title: xmlText(site.name),
    description: xmlText(
      `${site.tagline} (${hasPosts && !site.rehearsal ? words.aboutSiteWithPosts(site.name) : notice})`,
    ),
    customData: `<language>${site.language}</language>`,
    items: stories.slice(0, FEED_LENGTH).map(({ path, meta }) => ({
      link: path,
      title: xmlText(meta.title),
      description: htmlText(xmlText(meta.imported ? meta.description : `${meta.description} (${notice})`)),
      pubDate: new Date(meta.published),
      categories: meta.category ? [xmlText(categoryOf(meta.category)?.name ?? meta.category)] : [],
    })),
  });
}

// XML has no way to write most control characters, and a single one makes the whole feed unreadable.
function xmlText(text: string): string {
  return text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
}

// Feed readers take an item's description as HTML.
function htmlText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
