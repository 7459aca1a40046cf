import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import { withAssessments } from "./assessment.ts";
import { limitFinding } from "./body-limits.ts";
import { citationNodes, citationSyntax } from "./citation-syntax.ts";

/** New text for the characters from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The row below a table's head has one of these. Looking for tables reads every line once more. */
const MAY_HOLD_TABLE = /\||:-|-:/;
const HOLDS_BLOCKS = ["root", "assessment", "blockquote", "list", "listItem", "table", "tableRow"];

/**
 * The one parser behind guards and pages: CommonMark with tables, citations and assessments.
 * A body past the limits becomes one inert code block; `limitFinding` says why.
 */
export function parseBody(body: string): Root {
  if (limitFinding(body)) return { type: "root", children: [{ type: "code", value: body }] };
  // The parser would drop a byte order mark and shift every offset by one.
  const tree = fromMarkdown(body.replace(/^\uFEFF/, " "), {
    extensions: MAY_HOLD_TABLE.test(body) ? [gfmTable(), citationSyntax] : [citationSyntax],
    mdastExtensions: [gfmTableFromMarkdown(), citationNodes],
  });
  return withAssessments(tree, body);
}

/** Every node of the given types, in reading order. */
export function nodesOf<Type extends Nodes["type"]>(tree: Nodes, ...types: Type[]): Extract<Nodes, { type: Type }>[] {
  const all: Nodes[] = [];
  const collect = (node: Nodes) => {
    all.push(node);
    if ("children" in node) node.children.forEach(collect);
  };
  collect(tree);
  return all.filter((node): node is Extract<Nodes, { type: Type }> => types.some((type) => type === node.type));
}

export function lineOf(node: Nodes): number {
  return node.position?.start.line ?? 1;
}

export function spanOf(node: Nodes): { start: number; end: number } {
  return { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
}

/** What a reader sees, without citation markers, and with a line break between blocks and between cells. */
export function wordingOf(node: Nodes): string {
  if (node.type === "citation" || node.type === "break") return " ";
  if ("value" in node) return node.value;
  if ("alt" in node) return node.alt ?? "";
  if (!("children" in node)) return "";
  return node.children.map(wordingOf).join(HOLDS_BLOCKS.includes(node.type) ? "\n" : "");
}

/** Applies edits given in reading order and leaves every other character as it is. An edit inside another is skipped. */
export function applyEdits(body: string, edits: Edit[]): string {
  let result = "";
  let position = 0;
  for (const { start, end, text } of edits) {
    if (start < position) continue;
    result += body.slice(position, start) + text;
    position = end;
  }
  return result + body.slice(position);
}
