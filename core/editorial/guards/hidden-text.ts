import type { Root } from "mdast";
import { linksOf } from "../format/link-targets.ts";
import { lineOf, nodesOf } from "../format/syntax-tree.ts";
import { excerpt, type Finding, findingsOf } from "./finding.ts";

/** Words that go out in an address or in the Markdown, but that no claim covers because a reader does not see them. */
export function hiddenTexts(tree: Root, siteUrl: string): { line: number; text: string; cure: string }[] {
  return [
    ...nodesOf(tree, "code").map((node) => ({
      line: lineOf(node),
      text: [node.lang, node.meta].join(" ").trim(),
      cure: "write nothing after the opening fence",
    })),
    ...nodesOf(tree, "definition").map((node) => ({
      line: lineOf(node),
      text: `[${node.label}]: ${node.url}`,
      cure: "write a link as [text](address)",
    })),
    ...linksOf(tree, siteUrl).map(({ node, url, target }) => ({
      line: lineOf(node),
      text:
        target.kind === "internal" && ![target.path, `${siteUrl}${target.path}`].some((plain) => plain.startsWith(url))
          ? url
          : "",
      cure: "link to the page's plain path",
    })),
  ].filter(({ text }) => text);
}

/** A model may write none. Those of a token are shown at the gate. */
export function hiddenTextFindings(tree: Root, siteUrl: string): Finding[] {
  return hiddenTexts(tree, siteUrl).map(({ line, text, cure }) =>
    findingsOf("contract")("HIDDEN_TEXT", line, `${excerpt(text)} cannot be fact-checked; ${cure}`),
  );
}
