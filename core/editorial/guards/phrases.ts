import type { Nodes } from "mdast";
import { lineOf, nodesOf, parseBody, wordingOf } from "../format/syntax-tree.ts";
import { byLine, excerpt, type Finding, findingsOf } from "./finding.ts";

interface Word {
  text: string;
  line: number;
}

const finding = findingsOf("phrases");
const FIELDS = ["title", "searchTitle", "description", "keyword", "slug"] as const;
const SPELLED_OUT: Record<string, string> = { ä: "ae", ö: "oe", ü: "ue", ß: "ss", æ: "ae", œ: "oe" };
// A full stop counts as a word, so that no phrase is pieced together from two sentences.
const WORD = /[\p{L}\p{N}]+|[%\p{Sc}]|\.(?= |$)/gu;
const PHRASE_WORD = /[\p{L}\p{N}]+\*?|[%\p{Sc}]|\.(?= +\S)/gu;

/**
 * Each use of a forbidden phrase, as whole words however they are typeset. A `*` after a word allows any ending.
 * Lines count from the start of the body, and are 0 for the fields.
 */
export function phraseFindings(
  article: { meta: Partial<Record<(typeof FIELDS)[number], string>>; body: string },
  phrases: string[],
): Finding[] {
  const passages = [
    ...FIELDS.map((name) => ({ place: `the ${name}`, words: wordsOf(article.meta[name] ?? "", () => 0) })),
    ...bodyPassages(article.body).map(({ node, text }) => ({
      place: "the text",
      words: wordsOf(text, (down) => lineOf(node) + down),
    })),
  ];
  const findings = [...new Set(phrases)].flatMap((phrase) => {
    const wanted = folded(phrase).match(PHRASE_WORD) ?? [];
    return passages.flatMap(({ place, words }) =>
      words
        .filter((_, start) => wanted.length > 0 && wanted.every((word, index) => fits(words[start + index], word)))
        .map(({ line }) =>
          finding("FORBIDDEN_PHRASE", line, `${place} uses the forbidden phrase ${excerpt(phrase)}; reword it`),
        ),
    );
  });
  return byLine(findings);
}

function bodyPassages(body: string): { node: Nodes; text: string }[] {
  const tree = parseBody(body);
  const blocks = nodesOf(tree, "root", "assessment", "blockquote", "listItem").flatMap(
    ({ children }): Nodes[] => children,
  );
  const labelled = nodesOf(tree, "link", "image", "definition");
  return [
    ...blocks.filter(({ type }) => type === "html").map((node) => ({ node, text: wordingOf(node) })),
    ...nodesOf(tree, "paragraph", "heading", "tableRow").map((node) => ({ node, text: linesOf(node) })),
    ...nodesOf(tree, "code").map((node) => ({ node, text: isFenced(node) ? `\n${node.value}` : node.value })),
    ...labelled.map((node) => ({ node, text: node.title ?? "" })),
  ];
}

function isFenced(node: Nodes): boolean {
  return (node.position?.end.line ?? 1) - lineOf(node) >= wordingOf(node).split("\n").length;
}

/** What a reader sees, with the line breaks of the file. */
function linesOf(node: Nodes): string {
  if (node.type === "break") return "\n";
  if ("children" in node) return node.children.map(linesOf).join(node.type === "tableRow" ? " " : "");
  return "alt" in node ? ` ${node.alt} ` : wordingOf(node);
}

function wordsOf(text: string, lineAt: (down: number) => number): Word[] {
  return folded(text)
    .split(/\r\n?|\n/)
    .flatMap((line, down) => (line.match(WORD) ?? []).map((word) => ({ text: word, line: lineAt(down) })));
}

function folded(text: string): string {
  return text
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, "")
    .replace(/[™℠]/g, " ")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[äöüßæœ]/g, (letter) => SPELLED_OUT[letter] ?? letter)
    .normalize("NFD")
    .replace(/\p{M}/gu, "");
}

function fits(word: Word | undefined, wanted: string): boolean {
  return wanted.endsWith("*") ? word?.text.startsWith(wanted.slice(0, -1)) === true : word?.text === wanted;
}
