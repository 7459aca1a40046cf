import type { List, Nodes, Root, Table } from "mdast";
import type { Place } from "../../../d1/schema/fact-check.ts";
import { oneLine } from "../../base/one-line.ts";
import type { Certainty } from "../format/assessment.ts";
import type { Citation } from "../format/citation-syntax.ts";
import { lineOf, nodesOf, parseBody, spanOf } from "../format/syntax-tree.ts";
import { sentenceEnds } from "./sentences.ts";

/** A piece of an article that gets its own verdict. */
export interface Claim {
  place: Place;
  /** Counts from the start of the body; 0 for what stands in the front matter. */
  line: number;
  /** Plain text, without markers. */
  text: string;
  /** The numbers of the references that its own markers name. */
  cites: number[];
  /** What "it", "the rise" or a cell may refer to: its heading, and what leads up to it or the head of its table. */
  context: string;
  isTableHead?: true;
  /** That of the assessment in which it stands. */
  certainty?: Certainty;
  /** The positions of its markers among all the citation nodes of the body, from 0. */
  markers: number[];
  /** The offset in the body of the paragraph, heading or row in which it stands. */
  block?: number;
}

/** A block's wording on one line, and where in it the file's lines start and the markers stood. */
interface Passage {
  text: string;
  lines: { offset: number; line: number }[];
  citations: { offset: number; node: Citation }[];
}

interface Piece extends Pick<Claim, "place" | "line" | "text" | "isTableHead" | "certainty" | "block"> {
  citations: Citation[];
  /** The sentences before it in its paragraph, or the head of its table. */
  leadUp?: string[];
}

/** So many sentences before one are its context: in its own paragraph, and at the start of a paragraph. */
const LEAD_UP = { within: 8, across: 2 };

/** Splits an article so that each word a reader sees is in exactly one claim. */
export function splitClaims(article: {
  meta: { title: string; searchTitle?: string; description: string; language: string };
  body: string;
}): Claim[] {
  const { meta } = article;
  const tree = parseBody(article.body);
  const positions = new Map(nodesOf(tree, "citation").map((node, index) => [node, index]));
  const pieces = [
    uncited("title", 0, meta.title),
    uncited("searchTitle", 0, meta.searchTitle ?? ""),
    uncited("description", 0, meta.description),
    ...[...blockPieces(tree, meta.language), ...labelPieces(tree)].toSorted((a, b) => a.line - b.line),
  ].filter(({ text }) => text);

  const contexts = contextsOf(pieces, oneLine(meta.title));
  return pieces.map(({ place, line, text, isTableHead, certainty, block, citations }, index) => ({
    place,
    line,
    text,
    isTableHead,
    certainty,
    block,
    cites: [...new Set(citations.flatMap(({ keys }) => keys.filter((key) => /^\d+$/.test(key)).map(Number)))],
    context: contexts[index] ?? "",
    markers: citations.flatMap((node) => positions.get(node) ?? []),
  }));
}

function contextsOf(pieces: Piece[], title: string): string[] {
  let heading: string[] = [];
  let earlier = [title];
  return pieces.map(({ place, text, leadUp }) => {
    if (place === "heading") [heading, earlier] = [[`${text}:`], []];
    if (place !== "body" && place !== "table") return place === "description" ? title : "";
    const context = [...heading, ...(leadUp?.length ? leadUp : earlier)].join(" ");
    earlier = [...earlier, text].slice(-LEAD_UP.across);
    return context.trim();
  });
}

function blockPieces(node: Nodes, language: string): Piece[] {
  if (node.type === "paragraph")
    return sentences(passageOf(node), language).map((piece) => ({ ...piece, block: spanOf(node).start }));
  if (node.type === "heading") return [whole("heading", node)];
  if (node.type === "table") return rows(node);
  if (node.type === "list" && node.ordered && node.start !== 1) return numberedItems(node, language);
  if ("value" in node) return [uncited("body", lineOf(node), node.value)];
  const pieces = "children" in node ? node.children.flatMap((child) => blockPieces(child, language)) : [];
  return node.type === "assessment" ? pieces.map((piece) => ({ ...piece, certainty: node.certainty })) : pieces;
}

/** "4711. Workers were hurt" is a list to Markdown and a figure to a reader. Only a count from 1 says nothing. */
function numberedItems({ start, children }: List, language: string): Piece[] {
  return children.flatMap((item, n) => {
    const [first = uncited("body", lineOf(item), ""), ...rest] = blockPieces(item, language);
    return [{ ...first, text: `${(start ?? 0) + n}. ${first.text}`.trim() }, ...rest];
  });
}

function labelPieces(tree: Root): Piece[] {
  return nodesOf(tree, "link", "image", "imageReference", "definition").flatMap((node) =>
    ["alt" in node && node.alt, "title" in node && node.title].map((text) => uncited("body", lineOf(node), text || "")),
  );
}

function uncited(place: Claim["place"], line: number, text: string): Piece {
  return { place, line, text: oneLine(text), citations: [] };
}

function whole(place: Claim["place"], node: Nodes): Piece {
  return {
    ...uncited(place, lineOf(node), passageOf(node).text),
    citations: nodesOf(node, "citation"),
    block: spanOf(node).start,
  };
}

function rows(table: Table): Piece[] {
  const pieces = table.children.map((row) => whole("table", row));
  return pieces.map((piece, index) =>
    index === 0 ? { ...piece, isTableHead: true } : { ...piece, leadUp: [pieces[0]?.text ?? ""] },
  );
}

function sentences({ text, lines, citations }: Passage, language: string): Piece[] {
  const ends = sentenceEnds(
    text,
    language,
    citations.map(({ offset }) => offset),
  );
  const held = Map.groupBy(citations, ({ offset }) => ends.find((end) => offset <= end));
  const wordings = ends.map((end, index) => oneLine(text.slice(ends[index - 1] ?? 0, end)));
  return ends.map((end, index) => {
    const start = ends[index - 1] ?? 0;
    const line = lines.findLast(({ offset }) => offset <= start)?.line ?? 1;
    return {
      ...uncited("body", line, wordings[index] ?? ""),
      leadUp: wordings.slice(Math.max(0, index - LEAD_UP.within), index),
      citations: (held.get(end) ?? []).map(({ node }) => node),
    };
  });
}

function passageOf(block: Nodes): Passage {
  const passage: Passage = { text: "", lines: [{ offset: 0, line: lineOf(block) }], citations: [] };
  const append = (words: string) => {
    const followsMarker = passage.citations.at(-1)?.offset === passage.text.length;
    const spaced = (followsMarker && /^[\p{L}\p{N}]/u.test(words) ? ` ${words}` : words).replace(/\s+/g, " ");
    passage.text += passage.text === "" || passage.text.endsWith(" ") ? spaced.trimStart() : spaced;
  };
  const leaves = nodesOf(
    block,
    "text",
    "inlineCode",
    "html",
    "break",
    "image",
    "imageReference",
    "citation",
    "tableCell",
  );
  for (const [index, node] of leaves.entries()) {
    if (node.type === "citation") {
      passage.text = passage.text.trimEnd();
      passage.citations.push({ offset: passage.text.length, node });
    } else if (node.type === "tableCell") append(index === 0 ? "" : " | ");
    else if (!("value" in node)) append(" ");
    else if (!separatesMarkers(node.value, leaves[index - 1], leaves[index + 1])) {
      for (const [down, words] of node.value.split(/\r\n?|\n/).entries()) {
        if (down > 0) append(" ");
        passage.lines.push({ offset: passage.text.length, line: lineOf(node) + down });
        append(words);
      }
    }
  }
  return passage;
}

function separatesMarkers(text: string, previous?: Nodes, next?: Nodes): boolean {
  return previous?.type === "citation" && next?.type === "citation" && /^[\s,;]*$/.test(text);
}
