export const SAMPLE_BLOG = "https://old-blog.example";

interface SampleItem {
  path: string;
  html?: string;
  /** Elements that take the place of the usual ones. */
  first?: string;
}

/** An invented export of WordPress, for tests and benchmarks. */
export function sampleWxr(items: SampleItem[]): string {
  const item = ({ path, html = "A sample post.", first = "" }: SampleItem, n: number) => `<item>${first}
    <title>Sample post ${n}</title><link>${SAMPLE_BLOG}${path}</link><dc:creator>ada</dc:creator>
    <content:encoded><![CDATA[${html}]]></content:encoded><excerpt:encoded/><category domain="category">News</category>
    <wp:post_id>${n}</wp:post_id><wp:post_name>post-${n}</wp:post_name><wp:post_date_gmt>2020-03-04 10:00:00</wp:post_date_gmt>
    <wp:status>publish</wp:status><wp:post_type>post</wp:post_type></item>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
  <rss><channel><link>${SAMPLE_BLOG}</link><wp:wxr_version>1.2</wp:wxr_version>
  <wp:author><wp:author_login>ada</wp:author_login><wp:author_email>ada@old-blog.example</wp:author_email>
  <wp:author_display_name>Ada Sample</wp:author_display_name></wp:author>
  ${items.map(item).join("\n")}</channel></rss>\n`;
}
