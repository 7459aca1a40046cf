import type { Root } from "mdast";
import type { Article } from "../editorial/format/article-file.ts";
import { articleWords } from "../editorial/format/article-words.ts";
import { type Stretch, standingsIn } from "../editorial/format/overruled.ts";
import { applyEdits, type Edit, nodesOf, parseBody, spanOf, wordingOf } from "../editorial/format/syntax-tree.ts";
import { asText, plainCitations } from "./plain-markdown.ts";

const PIECE = /\\[!-/:-@[-`{-~]|&#?\w+;|[\s\S]/g;

/** Where a stretch ends in the body, which also has escapes, entities and the indentation of further lines. */
function endOf({ node, end }: Stretch, body: string): number {
  const span = spanOf(node);
  let read = 0;
  for (const { 0: piece, index } of body.slice(span.start, span.end).matchAll(PIECE)) {
    const meant = piece.length > 1 ? wordingOf(parseBody(piece)) : piece;
    if (node.value.startsWith(meant, read)) read += meant.length;
    if (read >= end) return span.start + index + piece.length;
  }
  return span.end;
}

function overruledMarks(tree: Root, { meta, body }: Article): Edit[] {
  const text = ` (${articleWords(meta.language).unconfirmed})`;
  return standingsIn(tree, meta).flatMap(({ citation, stretches }) => {
    const ends = citation ? [spanOf(citation).end] : stretches.slice(-1).map((last) => endOf(last, body));
    return ends.map((end) => ({ start: end, end, text }));
  });
}

function assessmentLines(tree: Root, { meta, body }: Article): Edit[] {
  const words = articleWords(meta.language);
  const signed = meta.signature && asText(words.signed(meta.signature.name, meta.signature.date.slice(0, 10)));
  return nodesOf(tree, "assessment").flatMap((node) => {
    const { start, end } = spanOf(node);
    const closing = [words.certainty[node.certainty].join(" "), ...(signed ? [signed] : [])];
    return [
      { start, end: body.indexOf("]", start) + 1, text: `> **${words.assessment}**\n>` },
      { start: end, end, text: closing.map((line) => `\n>\n> *${line}*`).join("") },
    ];
  });
}

/** A body in Markdown that any site can show, in which a reader can still tell each kind of statement. */
export function plainBody(article: Article): string {
  const tree = parseBody(article.body);
  const edits = [...plainCitations(tree, article), ...overruledMarks(tree, article), ...assessmentLines(tree, article)];
  return applyEdits(
    article.body,
    edits.toSorted((a, b) => a.start - b.start || a.end - b.end),
  );
}
