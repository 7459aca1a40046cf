import type { Nodes, Root, Text } from "mdast";
import { articleWords } from "./article-words.ts";
import type { Citation } from "./citation-syntax.ts";
import type { FrontMatter } from "./front-matter.ts";
import type { Statement } from "./statements.ts";
import { nodesOf } from "./syntax-tree.ts";

export function overruledIn({ evidence = [] }: FrontMatter): Statement[] {
  return evidence.filter(({ overruled }) => overruled);
}

export function overruledAt(meta: Pick<FrontMatter, "evidence">, place: string): Statement | undefined {
  return meta.evidence?.find(({ overruled }) => overruled?.place === place);
}

/** The fields as they may leave Nightdesk. One that was overruled says so itself, since it travels without its page. */
export function withMarks(meta: FrontMatter): FrontMatter {
  const marked = (place: string, text: string) =>
    overruledAt(meta, place) ? `${text} (${articleWords(meta.language).unconfirmed})` : text;
  return {
    ...meta,
    title: marked("title", meta.title),
    searchTitle: meta.searchTitle && marked("searchTitle", meta.searchTitle),
    description: marked("description", meta.description),
    keyword: marked("keyword", meta.keyword),
  };
}

/** Some of the characters of a text node. */
export interface Stretch {
  node: Text;
  start: number;
  end: number;
}

/** Where an overruled statement stands. Its mark follows its last citation, or without one its last stretch. */
export interface Standing {
  stretches: Stretch[];
  citation?: Citation;
}

/** A block by its letters and digits alone, which neither markup nor spacing changes. */
interface Spelling {
  letters: string;
  /** For each UTF-16 unit of `letters`. */
  from: { node: Nodes; at: number }[];
  citations: { node: Citation; after: number }[];
}

export const LETTERS = /[\p{L}\p{N}]+/gu;
const BLOCKS = { body: "paragraph", heading: "heading", table: "tableRow" } as const;

export function spellingOf(block: Nodes): Spelling {
  const spelling: Spelling = { letters: "", from: [], citations: [] };
  for (const node of nodesOf(block, "text", "inlineCode", "citation")) {
    if (node.type === "citation") spelling.citations.push({ node, after: spelling.letters.length });
    else
      for (const { 0: word, index } of node.value.matchAll(LETTERS)) {
        spelling.letters += word;
        for (let at = index; at < index + word.length; at++) spelling.from.push({ node, at });
      }
  }
  return spelling;
}

export function stretchesOf(letters: Spelling["from"]): Stretch[] {
  return [...Map.groupBy(letters, ({ node }) => node)].flatMap(([node, own], index, all) => {
    if (node.type !== "text") return [];
    const last = (own.at(-1)?.at ?? 0) + 1;
    const closing = /^(?:\s?[^\s\p{L}\p{N}(["„«]+)?/u.exec(node.value.slice(last))?.[0] ?? "";
    const end = index === all.length - 1 ? last + closing.length : node.value.length;
    return [{ node, start: index === 0 ? (own[0]?.at ?? 0) : 0, end }];
  });
}

/** Each place in a block that reads as `wanted` and has these very citations. Only a paragraph holds more than one claim. */
function matchesIn(
  { letters, from, citations }: Spelling,
  wanted: string,
  own: Citation[],
  whole: boolean,
): Stretch[][] {
  const matches: Stretch[][] = [];
  if (whole && letters !== wanted) return matches;
  for (let start = letters.indexOf(wanted); start >= 0; start = letters.indexOf(wanted, start + wanted.length)) {
    const end = start + wanted.length;
    const held = citations.filter(({ after }) => (after > start || start === 0) && after <= end);
    if (held.at(-1)?.node === own.at(-1)) matches.push(stretchesOf(from.slice(start, end)));
  }
  return matches;
}

/** Finds overruled statements by their wording, since taking a link out of a cleared article moves every offset. */
export function standingsIn(tree: Root, meta: FrontMatter): Standing[] {
  const overruled = overruledIn(meta);
  if (overruled.length === 0) return [];
  const citations = nodesOf(tree, "citation");
  const blocks = Object.entries(BLOCKS).flatMap(([place, type]) =>
    nodesOf(tree, type).map((block) => ({ place, spelling: spellingOf(block) })),
  );
  return overruled.flatMap(({ markers, overruled: claim }): Standing[] => {
    const own = markers.flatMap((marker) => citations[marker] ?? []);
    const wanted = claim?.text?.match(LETTERS)?.join("");
    const matches = blocks.flatMap(({ place, spelling }) =>
      wanted && place === claim?.place ? matchesIn(spelling, wanted, own, place !== "body") : [],
    );
    return own.length > 0
      ? [{ stretches: matches[0] ?? [], citation: own.at(-1) }]
      : matches.map((stretches) => ({ stretches }));
  });
}
