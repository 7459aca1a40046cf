import { decodeHTMLStrict } from "entities/decode";
import { escapeUTF8 } from "entities/escape";
import { type AnyFeed, type AtomFeed, type JsonFeed, parseFeed, type RdfFeed, type RssFeed } from "feedsmith";
import { oneLine } from "../../base/one-line.ts";
import { messageOf, type Refusal, refusal } from "../../base/refusal.ts";
import { isoDate } from "./dates.ts";
import { doiOfLink, normaliseDoi } from "./doi.ts";
import { readHtml, withoutInlineTags } from "./html-text.ts";
import { webLinks, webUrl } from "./links.ts";
import { type Origin, type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";

/** What the feed formats have in common. Addresses may still be relative. */
interface Entry {
  title?: string;
  link?: string;
  otherLinks?: (string | undefined)[];
  base?: string;
  html?: string;
  id?: string;
  doi?: string;
  date?: string;
  authors?: (string | undefined)[];
  journal?: string;
}

interface Channel {
  title?: string;
  home?: string;
  base?: string;
  language?: string;
  entries: Entry[];
}

/** An RSS, Atom or JSON feed, a record for each entry. Entities that a feed declares itself are never expanded. */
export function readFeed(text: string, origin: Origin): Reading | Refusal {
  let parsed: AnyFeed;
  try {
    parsed = parseFeed(text);
  } catch (error) {
    return refusal("BROKEN_FILE", `is a damaged feed (${messageOf(error)}). Fetch it again, or tell its publisher.`);
  }
  const channel = channelOf(parsed);
  const title = oneLine(channel.title ?? "") || null;
  const base = webUrl(channel.base, origin.url) ?? webUrl(origin.url) ?? webUrl(channel.home);
  const records = channel.entries.map((entry) => recordOf(entry, channel, webUrl(entry.base, base) ?? base));
  return { format: "feed", title, records };
}

function recordOf(entry: Entry, channel: Channel, base: string | null): SourceRecord {
  const url = webUrl(entry.link, base);
  const { text, hrefs } = readHtml(entry.html ?? "");
  const linksInText = webLinks(hrefs, entry.base ? base : (url ?? base));
  return sourceRecord({
    title: entry.title,
    doi: normaliseDoi(entry.doi) ?? doiOfLink(url),
    url,
    text,
    authors: entry.authors?.map((name) => name ?? ""),
    publisher: entry.journal ?? channel.title,
    published: isoDate(entry.date),
    language: channel.language,
    links: webLinks([url, ...(entry.otherLinks ?? []), ...linksInText], base),
    id: entry.id,
  });
}

function channelOf({ format, feed }: AnyFeed): Channel {
  if (format === "json") {
    const entries = feed.items?.map(jsonEntry) ?? [];
    return { title: feed.title, home: feed.feed_url ?? feed.home_page_url, language: feed.language, entries };
  }
  const language = feed.dc?.languages?.[0] ?? feed.xml?.lang;
  if (format === "atom") {
    const entries = feed.entries?.map((entry) => atomEntry({ authors: feed.authors, ...entry })) ?? [];
    return { title: atomTitle(feed.title), home: alternate(feed.links), base: feed.xml?.base, language, entries };
  }
  return {
    title: rssTitle(feed.title),
    home: feed.link,
    base: feed.xml?.base,
    language: (format === "rss" && feed.language) || language,
    entries: feed.items?.map(rssEntry) ?? [],
  };
}

function rssEntry(item: RssFeed.Item<string> & RdfFeed.Item<string>): Entry {
  const permalink = item.guid?.isPermaLink === false ? null : webUrl(item.guid?.value);
  return {
    title: rssTitle(item.title),
    link: item.link ?? permalink ?? alternate(item.atom?.links),
    otherLinks: item.enclosures?.map(({ url }) => url),
    base: item.xml?.base,
    html: item.content?.encoded ?? item.description ?? item.dc?.descriptions?.[0],
    id: item.guid?.value ?? item.rdf?.about,
    doi: item.prism?.doi ?? item.dc?.identifiers?.find(normaliseDoi),
    date: item.pubDate ?? item.dc?.dates?.[0] ?? item.atom?.updated,
    authors: item.dc?.creators ?? item.authors?.map(({ name }) => name),
    journal: item.prism?.publicationName,
  };
}

function atomEntry(entry: AtomFeed.Entry<string>): Entry {
  const body = entry.content?.value ? entry.content : entry.summary;
  const caption = (entry.media?.groups?.[0] ?? entry.media)?.description?.value;
  return {
    title: atomTitle(entry.title),
    link: alternate(entry.links),
    otherLinks: entry.links?.filter(({ rel }) => /^(related|enclosure|via)$/.test(rel ?? "")).map(({ href }) => href),
    base: entry.xml?.base ?? body?.xml?.base,
    html: body?.type?.includes("html") ? body.value : asHtml(body?.value ?? caption),
    id: entry.id,
    doi: entry.prism?.doi ?? entry.arxiv?.doi,
    date: entry.published ?? entry.updated,
    authors: entry.authors?.map(({ name }) => name),
  };
}

function jsonEntry(item: JsonFeed.Item<string>): Entry {
  return {
    title: item.title,
    link: item.url ?? item.external_url,
    otherLinks: [item.external_url],
    html: item.content_html ?? asHtml(item.content_text ?? item.summary),
    id: item.id,
    date: item.date_published ?? item.date_modified,
    authors: item.authors?.map(({ name }) => name),
  };
}

function alternate(links: AtomFeed.Link<string>[] | undefined): string | undefined {
  return links?.find(({ rel = "alternate" }) => rel === "alternate")?.href;
}

/** RSS does not say whether a title is HTML, and publishers write both. */
function rssTitle(title = ""): string {
  return decodeHTMLStrict(withoutInlineTags(title));
}

function atomTitle(title: Partial<AtomFeed.Text> | undefined): string | undefined {
  return title?.type?.includes("html") ? readHtml(title.value ?? "").text : title?.value;
}

function asHtml(plain = ""): string {
  return escapeUTF8(plain).replace(/\n[ \t\r]*\n/g, "<p>");
}
