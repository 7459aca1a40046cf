import { articleParts } from "../format/article-file.ts";
import { limitFinding } from "../format/body-limits.ts";
import { parseBody } from "../format/syntax-tree.ts";
import { assessmentFindings, citationFindings, fieldFindings, markupFindings, sourceFindings } from "./contract.ts";
import { byLine, type Finding } from "./finding.ts";
import { type Inventory, linkFindings } from "./links.ts";

/** What an article is checked against. What is left out is not judged. */
interface Known extends Inventory {
  categories?: string[];
}

/** Everything that the contract guard and the links guard find in an article file, by the file's line numbers. */
export function checkArticle(text: string, known: Known = {}): Finding[] {
  const parts = articleParts(text);
  const inHead = [...parts.findings, ...fieldFindings(parts, known.categories)];
  const inFile = (finding: Finding) => ({ ...finding, line: finding.line + parts.bodyOffset });

  const overLimit = limitFinding(parts.body);
  if (overLimit) return byLine([...inHead, inFile(overLimit)]);

  const tree = parseBody(parts.body);
  const inBody = [
    ...markupFindings(tree),
    ...assessmentFindings(tree),
    ...citationFindings(tree, parts),
    ...linkFindings(tree, known),
  ];
  return byLine([...inHead, ...sourceFindings(tree, parts), ...inBody.map(inFile)]);
}
