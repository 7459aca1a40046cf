import type { ElementContent } from "hast";
import { toHtml } from "hast-util-to-html";
import type { Heading, Nodes, Root, Text } from "mdast";
import { type Handler, toHast } from "mdast-util-to-hast";
import { oneLine } from "../../base/one-line.ts";
import { articleWords } from "./article-words.ts";
import { citationMarks, closeToWord, setMarksClose } from "./citation-marks.ts";
import type { Citation } from "./citation-syntax.ts";
import type { FrontMatter } from "./front-matter.ts";
import { element, text } from "./markup.ts";
import { type Stretch, standingsIn } from "./overruled.ts";
import { handlersFor } from "./render.ts";
import { nodesOf, wordingOf } from "./syntax-tree.ts";
import { firstUses } from "./terms.ts";

/** A heading of the second level, for the table of contents. */
export interface Section {
  id: string;
  title: string;
  overruled: boolean;
}

/** The ids that the page around the body uses. */
const RESERVED = /^(|content|contents|sources|terms|corrections|updates|unconfirmed|related|(ref|quote|term)-\d+)$/;

function anchorsOf(headings: Heading[]): Map<Heading, string> {
  const used = new Set<string>();
  return new Map(
    headings.map((heading, index) => {
      const words =
        wordingOf(heading)
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu) ?? [];
      const plain = words.join("-");
      // No wording gives an underscore.
      const id = RESERVED.test(plain) || used.has(plain) ? `${plain}_${index + 1}` : plain;
      used.add(id);
      return [heading, id];
    }),
  );
}

type Wrapping = Stretch & { wrap: (words: ElementContent) => ElementContent[] };

function wrapped({ value }: Text, wrappings: Wrapping[]): ElementContent[] {
  const parts: ElementContent[] = [];
  let position = 0;
  for (const { start, end, wrap } of wrappings.toSorted((a, b) => a.start - b.start)) {
    if (start < position) continue;
    parts.push(text(value.slice(position, start)), ...wrap(text(value.slice(start, end))));
    position = end;
  }
  return [...parts, text(value.slice(position))];
}

/**
 * An article's body for its own page, where each kind of statement looks different. A citation opens the popover
 * `quote-N` of the Nth statement in its evidence, and a term `term-N` of its reference N.
 */
export function renderPage(
  tree: Root,
  meta: FrontMatter,
  { siteUrl, signed }: { siteUrl: string; signed?: string },
): { html: string; sections: Section[] } {
  const words = articleWords(meta.language);
  const standings = standingsIn(tree, meta);
  const overruled = standings.flatMap(({ stretches }) => stretches);
  const flagged = new Set(standings.map(({ citation, stretches }) => citation ?? stretches.at(-1)));
  const flagAfter = (end: Citation | Stretch) =>
    flagged.has(end) ? [text(" "), element("small", { className: ["flag"] }, [text(words.unconfirmed)])] : [];

  const wrappings = Map.groupBy<Nodes, Wrapping>(
    [
      ...overruled.map((stretch): Wrapping => {
        return { ...stretch, wrap: (said) => [element("mark", {}, [said]), ...flagAfter(stretch)] };
      }),
      ...firstUses(tree, meta, overruled).map((use): Wrapping => {
        const button = { className: ["term"], type: "button", popoverTarget: `term-${use.n}` };
        return { ...use, wrap: (said) => [element("button", button, [said])] };
      }),
    ],
    ({ node }) => node,
  );
  const marks = citationMarks(tree, meta);
  const anchors = anchorsOf(nodesOf(tree, "heading"));

  const own = {
    text: (_, node: Text) => marks.get(node) ?? wrapped(node, wrappings.get(node) ?? []),
    citation(_, node: Citation) {
      const mark = marks.get(node) ?? [];
      return mark.length > 0 ? closeToWord([...mark, ...flagAfter(node)]) : [];
    },
    heading(state, node: Heading) {
      const id = anchors.get(node);
      const anchor = element("a", { className: ["anchor"], href: `#${id}`, ariaLabel: words.linkToSection }, []);
      return element(`h${node.depth}`, { id }, [...state.all(node), anchor]);
    },
  } satisfies Record<string, Handler>;
  const marked = new Set<Nodes>(overruled.map(({ node }) => node));
  const page = toHast(tree, {
    handlers: { ...handlersFor(tree, { siteUrl, language: meta.language, signed, overruled: marked }), ...own },
  });
  if (page.type === "root") for (const block of page.children) if (block.type === "element") setMarksClose(block);

  const sections = [...anchors]
    .filter(([{ depth }]) => depth === 2)
    .map(([heading, id]) => ({
      id,
      title: oneLine(wordingOf(heading)),
      overruled: nodesOf(heading, "text").some((node) => marked.has(node)),
    }));
  return { html: toHtml(page), sections };
}
