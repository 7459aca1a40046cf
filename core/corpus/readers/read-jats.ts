import { decodeHTMLStrict } from "entities/decode";
import { escapeUTF8 } from "entities/escape";
import { DomUtils } from "htmlparser2";
import { type Refusal, refused } from "../../base/refusal.ts";
import { yearIn } from "./dates.ts";
import { normaliseDoi } from "./doi.ts";
import { readHtml } from "./html-text.ts";
import { webUrl } from "./links.ts";
import { type Origin, type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";
import { childrenOf, elementsAt, parseXml, textsAt, type XmlNode } from "./xml-tree.ts";

const LEFT_OUT = /^(ref-list|object-id|tex-math|mml:annotation|sub-article|response|colgroup|hr)$/;
const SAME_IN_HTML = /^(p|table|thead|tbody|tfoot|tr|th|td|sup|strike)$/;
const BLOCK =
  /^(sec|title|caption|abstract|fig|table-wrap(-foot)?|fn|list(-item)?|def-item|boxed-text|disp-(quote|formula)|app|ack|notes|supplementary-material)$/;

function htmlOf(node: XmlNode["children"][number]): string {
  // A DTD's named entities are those of HTML.
  if (!("attribs" in node)) return escapeUTF8(decodeHTMLStrict(DomUtils.textContent(node)));
  const { name, attribs, children } = node;
  if (LEFT_OUT.test(name)) return "";
  if (name === "break") return "<br>";
  const inner = children.map(htmlOf).join("");
  if (name === "label" || name === "term") return `${inner} `;
  // A citation's number would otherwise become part of the figure before it.
  if (name === "xref" && attribs["ref-type"] === "bibr") return `<sup>${inner}</sup>`;
  // A table may lie in a paragraph, which HTML's `p` does not allow.
  const tag = name === "p" || BLOCK.test(name) ? "div" : SAME_IN_HTML.test(name) && name;
  const spans = ["rowspan", "colspan"].map((span) => (attribs[span] ? ` ${span}="${Number(attribs[span])}"` : ""));
  const align = attribs.align === "right" ? ' align="right"' : "";
  return tag ? `<${tag}${spans.join("")}${align}>${inner}</${tag}>` : inner;
}

function authorOf(contributor: XmlNode): string {
  const [name] = childrenOf([contributor], "collab", "string-name");
  if (name)
    return readHtml(
      name.children
        .filter((part) => !("name" in part && part.name === "contrib-group"))
        .map(htmlOf)
        .join(""),
    ).text;
  return ["surname", "given-names"].flatMap((part) => textsAt([contributor], part)[0] ?? []).join(", ");
}

function recordOf(article: XmlNode, origin: Origin): SourceRecord {
  const front = childrenOf([article], "front");
  const meta = childrenOf(front, "article-meta");
  const parts = [
    ...childrenOf(meta, "abstract"),
    ...childrenOf([article], "body", "back", "floats-group", "floats-wrap"),
  ];
  const dois = childrenOf(meta, "article-id").filter(({ attribs }) => attribs["pub-id-type"] === "doi");
  const years = textsAt(childrenOf(meta, "pub-date"), "year").flatMap((year) => yearIn(year) ?? []);
  return sourceRecord({
    title: readHtml(elementsAt(childrenOf(meta, "title-group"), "article-title").map(htmlOf).join("")).text,
    doi: normaliseDoi(textsAt(dois, "article-id")[0]),
    year: years.toSorted((a, b) => a - b)[0],
    url: webUrl(origin.url),
    text: readHtml(parts.map((part) => `<div>${htmlOf(part)}</div>`).join("")).text,
    authors: childrenOf(childrenOf(meta, "contrib-group"), "contrib")
      .filter(({ attribs }) => (attribs["contrib-type"] ?? "author") === "author")
      .map(authorOf),
    publisher: textsAt(front, "journal-meta/journal-title")[0],
    language: article.attribs["xml:lang"],
  });
}

/** Papers in JATS, the XML of PubMed Central and most publishers: abstract, body, tables and notes, without the references. */
export function readJats(xml: string, origin: Origin): Reading | Refusal {
  const top = parseXml(xml);
  if (refused(top)) return top;
  const articles = [...top.filter(({ name }) => name === "article"), ...childrenOf(top, "article")];
  return { format: "jats", title: null, records: articles.map((article) => recordOf(article, origin)) };
}
