import type { Root } from "mdast";
import type { Article } from "../editorial/format/article-file.ts";
import { articleWords } from "../editorial/format/article-words.ts";
import type { Reference } from "../editorial/format/front-matter.ts";
import { listedSources } from "../editorial/format/references.ts";
import { type Edit, nodesOf, parseBody, spanOf } from "../editorial/format/syntax-tree.ts";

const WORD_JOINER = "\u2060";

/** Somebody's words as Markdown that shows just those words, on one line. */
export function asText(words: string): string {
  return words.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&!#|~$]/g, (sign) => (sign === "<" ? "&lt;" : `\\${sign}`));
}

export function addressOf({ url, doi }: Pick<Reference, "url" | "doi">): string | undefined {
  const address = url ?? (doi && `https://doi.org/${encodeURI(doi)}`);
  return (
    address &&
    new URL(address).href.replace(/[()<>\\|&]/g, (sign) =>
      sign === "&" ? "&amp;" : `%${sign.charCodeAt(0).toString(16)}`,
    )
  );
}

export function referenceLine(source: Reference): string {
  const address = addressOf(source);
  const title = address ? `[${asText(source.title)}](${address})` : asText(source.title);
  const details = [source.authors?.join("; "), source.publisher, source.year].filter(Boolean).join(", ");
  return `${source.n}. ${title}${details && ` (${asText(details)})`}`;
}

/** Turns each citation into an ordinary link to its source, or into a plain number where the source has no address. */
export function plainCitations(tree: Root, { meta, body }: Article): Edit[] {
  const listed = listedSources(meta);
  const inLinks = new Set(nodesOf(tree, "link", "linkReference").flatMap((link) => nodesOf(link, "citation")));
  return nodesOf(tree, "citation").map((node) => {
    const marks = node.keys.map((key) => {
      const source = listed.get(Number(key));
      const label = `\\[${source?.n ?? articleWords(meta.language).glossary}\\]`;
      const address = source && !inLinks.has(node) && addressOf(source);
      return address ? `[${label}](${address})` : label;
    });
    // Right after an exclamation mark, a link would be read as an image.
    return { ...spanOf(node), text: (body[spanOf(node).start - 1] === "!" ? WORD_JOINER : "") + marks.join("") };
  });
}

/**
 * Liquid, Hugo's shortcodes and kramdown's attributes all start with a brace, and would run as part of the site's build.
 * Code knows no entities, so there an invisible character parts the brace from what follows.
 */
export function withoutTemplates(markdown: string): string {
  const inText = (text: string) => text.replace(/\\[\s\S]|\{/g, (found) => (found.endsWith("{") ? "&#123;" : found));
  let result = "";
  let position = 0;
  for (const { start, end } of nodesOf(parseBody(markdown), "code", "inlineCode").map(spanOf)) {
    result +=
      inText(markdown.slice(position, start)) + markdown.slice(start, end).replace(/\{(?=[{%:])/g, `{${WORD_JOINER}`);
    position = end;
  }
  return result + inText(markdown.slice(position));
}
