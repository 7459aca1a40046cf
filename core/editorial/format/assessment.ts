import type { Blockquote, Parent, Root } from "mdast";

/** GRADE's steps, from the top: it does, it probably does, it may, it is very uncertain. */
export const CERTAINTIES = ["high", "moderate", "low", "very-low"] as const;
export type Certainty = (typeof CERTAINTIES)[number];

/** A verdict that a person signs: a quotation block, outside any other, whose first line is such as `[!assessment low]`. */
export interface Assessment extends Parent {
  type: "assessment";
  certainty: Certainty;
  children: Blockquote["children"];
}

declare module "mdast" {
  interface BlockContentMap {
    assessment: Assessment;
  }
  interface RootContentMap {
    assessment: Assessment;
  }
}

const OPENING = /^ *> ?\[!assessment ([a-z-]+)\][ \t]*(?:\n|$)/;

function assessmentOf(quote: Blockquote, body: string): Assessment | undefined {
  const written = body.slice(quote.position?.start.offset, quote.position?.end.offset);
  const opening = OPENING.exec(written);
  const certainty = CERTAINTIES.find((step) => step === opening?.[1]);
  const [first, ...rest] = quote.children;
  if (!opening || !certainty || first?.type !== "paragraph") return undefined;
  const [mark, ...words] = first.children;
  if (mark?.type !== "text" || !mark.position || !first.position) return undefined;

  const below = mark.value.replace(/^.*\n?/, "");
  const indent = /^[> \t]*/.exec(written.slice(opening[0].length))?.[0].length ?? 0;
  const offset = (quote.position?.start.offset ?? 0) + opening[0].length + indent;
  const start = { line: mark.position.start.line + 1, column: indent + 1, offset };
  const children = below
    ? [{ ...mark, value: below, position: { ...mark.position, start } }, ...words]
    : words.slice(words[0]?.type === "break" ? 1 : 0);
  const paragraph = { ...first, children, position: { ...first.position, start } };
  return { ...quote, type: "assessment", certainty, children: children.length > 0 ? [paragraph, ...rest] : rest };
}

/** The tree of `body` with its assessments as nodes of their own, which no longer hold their first line. */
export function withAssessments(tree: Root, body: string): Root {
  const children = tree.children.map((node) => (node.type === "blockquote" && assessmentOf(node, body)) || node);
  return { ...tree, children };
}
