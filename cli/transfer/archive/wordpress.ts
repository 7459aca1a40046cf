import { decodeHTML } from "entities";
import { DomUtils } from "htmlparser2";
import { refused } from "../../../core/base/refusal.ts";
import { childrenOf, parseXml, type XmlNode } from "../../../core/corpus/readers/xml-tree.ts";
import { type Entry, momentOf } from "./post.ts";

/** What the plugins for members and subscribers leave on a post, unless it is open to all. */
const RESTRICTING_FIELD =
  /^_?(members_access_role|is_paid|rcp_(user_level|subscription_level|access_level)|jetpack_newsletter_access|wpmem_block|wpmem_products|s2member_ccaps_req|wppb-content-restrict-user-(role|status)|pms-content-restrict-(user-status|subscription-plan))$/;
const OPEN_TO_ALL = /^(|0|all|any|everybody|none|a:0:\{\})$/i;
const RESTRICTING_MARKUP =
  /<!-- wp:(jetpack\/paywall|premium-content|pmpro)|\[(members?|membership|members_\w+|restrict|private|mepr-\w+|wcm_restrict|s2If|wpmem_logged_in|logged_in)[\s\]]/i;
const BLOCK = /^<\/?(h\d|p|div|ul|ol|li|dl|table|thead|tbody|tr|td|th|blockquote|pre|figure|hr|section|details)\b/i;
/** With attributes, or one of WordPress's own. Anything else in square brackets is the author's text. */
const SHORTCODE = /\[([a-z][\w-]*)\s+[\w-]+=[^[\]]*\]|\[(gallery|playlist|audio|video|embed)\]|\[\/([a-z][\w-]*)\]/g;

const textAt = (parent: XmlNode, name: string) => DomUtils.textContent(childrenOf([parent], name).slice(0, 1)).trim();

/** The classic editor stores no paragraphs. WordPress makes them of empty lines when it shows a post. */
function withParagraphs(content: string): string {
  if (content.includes("<!-- wp:")) return content;
  const paragraphs = (text: string) =>
    text
      .split(/\n\s*\n/)
      .map((part) => part.trim())
      .map((part) => (!part || BLOCK.test(part) ? part : `<p>${part.replace(/(<br\s*\/?>)?\n/g, "<br>")}</p>`))
      .join("\n");
  return content
    .split(/(<pre\b[\s\S]*?(?:<\/pre>|$))/i)
    .map((part, n) => (n % 2 ? part : paragraphs(part)))
    .join("");
}

function bodyOf(content: string): { html: string; notes: string[] } {
  const lost = new Set<string>();
  const withoutShortcodes = (text: string) =>
    text
      .replace(/\[caption[^[\]]*\]\s*((?:<a [^<>]*>)?<img (?:"[^"]*"|[^"<>])*>(?:<\/a>)?)/g, "<figure>$1<figcaption>")
      .replaceAll("[/caption]", "</figcaption></figure>")
      .replace(SHORTCODE, (_all, ...names: string[]) => {
        lost.add(`The shortcode [${names.find(Boolean)}] is left out.`);
        return "";
      });
  const html = content
    .split(/(<(?:pre|code)\b[\s\S]*?(?:<\/(?:pre|code)>|$))/i)
    .map((part, n) => (n % 2 ? part : withoutShortcodes(part)))
    .join("");
  for (const [, name] of content.matchAll(/<!-- wp:([\w/-]+) (?:\{[^\n]{0,2000}?\} )?\/-->/g))
    lost.add(`The block ${name}, which WordPress fills in, is left out.`);
  return { html: withParagraphs(html), notes: [...lost] };
}

function fieldsOf(item: XmlNode): Map<string, string> {
  return new Map(
    childrenOf([item], "wp:postmeta").map((one) => [textAt(one, "wp:meta_key"), textAt(one, "wp:meta_value")]),
  );
}

function whyNotPublic(item: XmlNode): string | undefined {
  const [type, status] = [textAt(item, "wp:post_type"), textAt(item, "wp:status")];
  if (status !== "publish") return `It is not published: its status is ${status || "missing"}.`;
  if (textAt(item, "wp:post_password")) return "It has a password.";
  const restricted = fieldsOf(item)
    .entries()
    .some(([name, value]) => RESTRICTING_FIELD.test(name) && !OPEN_TO_ALL.test(value));
  if (restricted || RESTRICTING_MARKUP.test(textAt(item, "content:encoded"))) return "It is for members.";
  if (type === "page") return "It is a page. Write it as pages/NAME.md.";
  if (type !== "post") return `It is no post, but of the type ${type}.`;
}

/** The entries of a WordPress export (WXR). `givenSite` takes the place of the address that it names. */
export function wordpressEntries(xml: string, givenSite?: string): Entry[] {
  const top = parseXml(xml);
  if (refused(top)) throw new Error(`it ${top.message.replace(/\.$/, "")}`);
  const channels = childrenOf(
    top.filter(({ name }) => name === "rss"),
    "channel",
  );
  const [channel] = channels;
  if (channels.length > 1) throw new Error("it holds several exports. Import one at a time");
  if (!channel || !textAt(channel, "wp:wxr_version")) throw new Error("it is XML, but no export of WordPress");
  const site = givenSite ?? (textAt(channel, "wp:base_blog_url") || textAt(channel, "link"));
  if (!URL.canParse(site)) throw new Error("it does not say where the blog is. Give --site https://blog.example.org");
  const names = new Map(
    childrenOf([channel], "wp:author").map((one) => [
      textAt(one, "wp:author_login"),
      textAt(one, "wp:author_display_name"),
    ]),
  );
  const { files = [], items = [] } = Object.groupBy(childrenOf([channel], "item"), (item) =>
    textAt(item, "wp:post_type") === "attachment" ? "files" : "items",
  );
  const attachments = new Map(files.map((item) => [textAt(item, "wp:post_id"), item]));

  return items.map((item): Entry => {
    const text = (name: string) => textAt(item, name);
    const terms = (domain: string) =>
      childrenOf([item], "category")
        .filter(({ attribs }) => attribs.domain === domain)
        .map((term) => DomUtils.textContent(term).trim());
    const slug = text("wp:post_name") || text("wp:post_id");
    const file = slug || text("title");
    const skipped = whyNotPublic(item);
    if (skipped) return { file, skipped };
    const published = momentOf(text("wp:post_date_gmt")) ?? momentOf(text("pubDate")) ?? momentOf(text("wp:post_date"));
    if (!published) return { file, error: "It has no date." };

    const { html, notes } = bodyOf(text("content:encoded"));
    const link = URL.parse(text("link"));
    if (link?.search) notes.push(`Its address ${link.search} cannot be kept, since Pages reads no query.`);
    const comments = childrenOf([item], "wp:comment").length;
    if (comments > 0) notes.push(`Its comments (${comments}) are left out.`);
    const fields = fieldsOf(item);
    const picture = attachments.get(fields.get("_thumbnail_id") ?? "none");
    if (!picture && Number(fields.get("_thumbnail_id")) > 0) notes.push("Its featured image is not in the export.");
    const logins = terms("author").length > 0 ? terms("author") : [text("dc:creator")];
    const post = {
      key: `${new URL(site).host} ${text("wp:post_id") || slug}`,
      url:
        link && !link.search ? new URL(link.pathname, givenSite ?? link).href : `${site.replace(/\/$/, "")}/${slug}/`,
      title: decodeHTML(text("title")),
      description: text("excerpt:encoded") || fields.get("_yoast_wpseo_metadesc"),
      published,
      updated: momentOf(text("wp:post_modified_gmt")),
      authors: logins.map((login) => decodeHTML(names.get(login) || login)),
      categories: terms("category").map((name) => decodeHTML(name)),
      image: picture && {
        src: textAt(picture, "wp:attachment_url"),
        alt: fieldsOf(picture).get("_wp_attachment_image_alt"),
      },
    };
    return { file, post: { ...post, html, notes } };
  });
}
