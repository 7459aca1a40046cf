import type { Nodes } from "mdast";
import { oneLine } from "../../base/one-line.ts";
import { limitFinding } from "../format/body-limits.ts";
import { linksOf } from "../format/link-targets.ts";
import { lineOf, nodesOf, wordingOf } from "../format/syntax-tree.ts";
import { byLine, excerpt, type Finding, findingsOf } from "./finding.ts";
import { movedFindings } from "./polish-moves.ts";
import { numbersAsWritten, surplus, type Version, versionOf } from "./polish-version.ts";

/** Something that polishing must leave as it is, and its line in the file. */
interface Fixed {
  text: string;
  line: number;
}

const finding = findingsOf("polish");
const textOf = ({ text }: Fixed) => text;

const FIXED: { code: string; name: string; ordered?: boolean; of: (version: Version) => Fixed[] }[] = [
  { code: "FIELD_CHANGED", name: "the field", of: fields },
  { code: "REFERENCE_CHANGED", name: "the reference", ordered: true, of: references },
  { code: "HEADING_CHANGED", name: "the heading", ordered: true, of: headings },
  { code: "CITATION_CHANGED", name: "the citation", of: citations },
  { code: "LINK_CHANGED", name: "the link to", of: links },
  { code: "TABLE_CHANGED", name: "the table row", ordered: true, of: tableRows },
  { code: "ASSESSMENT_CHANGED", name: "the assessment", ordered: true, of: assessments },
  { code: "CODE_CHANGED", name: "the code", of: codes },
  { code: "NUMBER_CHANGED", name: "the number", of: numbers },
];

/**
 * What a polisher changed besides prose. Takes two article files or two bare bodies.
 * Something new is reported at its line in `after`, something lost at its line in `before`.
 */
export function polishFindings(before: string, after: string): Finding[] {
  const [earlier, later] = [versionOf(before), versionOf(after)];
  const overLimit = limitFinding(earlier.body) ?? limitFinding(later.body);
  if (overLimit) return [finding("NOT_COMPARED", 1, `the versions cannot be compared: ${overLimit.message}`)];

  const findings = FIXED.flatMap(({ code, name, ordered, of }) => {
    const [was, is] = [of(earlier), of(later)];
    const report = ({ line, text }: Fixed, what: string) => finding(code, line, `${name} ${excerpt(text)} ${what}`);
    const changes = [
      ...surplus(was, is, textOf).map((lost) => report(lost, "of the earlier version is gone; restore it")),
      ...surplus(is, was, textOf).map((added) => report(added, "is new; change prose only")),
    ];
    const moved = ordered && changes.length === 0 && is.find(({ text }, index) => text !== was[index]?.text);
    return moved ? [report(moved, "has moved; keep the order")] : changes;
  });
  // What is lost or new would also look as if it had moved.
  return byLine(findings.length > 0 ? findings : movedFindings(earlier, later));
}

function at({ bodyOffset }: Version, node: Nodes, text: string): Fixed {
  return { text, line: bodyOffset + lineOf(node) };
}

function fields({ meta, fields, lineOf }: Version): Fixed[] {
  return Object.entries(meta ?? fields)
    .filter(([name]) => name !== "sources" && name !== "description")
    .map(([name, value]) => ({ text: `${name}: ${JSON.stringify(value)}`, line: lineOf([name]) }));
}

function references({ meta, fields, lineOf }: Version): Fixed[] {
  const sources = [(meta ?? fields).sources ?? []].flat();
  return sources.map((source, index) => ({ text: JSON.stringify(source), line: lineOf(["sources", index]) }));
}

function headings(version: Version): Fixed[] {
  return nodesOf(version.tree, "heading").map((node) =>
    at(version, node, `${"#".repeat(node.depth)} ${wordingOf(node)}`),
  );
}

function citations(version: Version): Fixed[] {
  return nodesOf(version.tree, "citation").flatMap((node) => node.keys.map((key) => at(version, node, `[${key}]`)));
}

function links(version: Version): Fixed[] {
  return linksOf(version.tree).map(({ node, url }) => at(version, node, url));
}

function tableRows(version: Version): Fixed[] {
  const cellText = (cell: Nodes) =>
    wordingOf(cell) +
    nodesOf(cell, "citation")
      .map(({ value }) => value)
      .join("");
  return nodesOf(version.tree, "tableRow").map((row) => at(version, row, row.children.map(cellText).join(" | ")));
}

function assessments(version: Version): Fixed[] {
  return nodesOf(version.tree, "assessment").map((node) =>
    at(version, node, `${node.certainty}: ${oneLine(wordingOf(node))}`),
  );
}

function codes(version: Version): Fixed[] {
  return nodesOf(version.tree, "code", "inlineCode").map((node) => at(version, node, node.value));
}

function numbers(version: Version): Fixed[] {
  const { description } = version.fields;
  const passages = [
    { text: typeof description === "string" ? description : "", line: version.lineOf(["description"]) },
    ...nodesOf(version.tree, "paragraph").map((node) => at(version, node, wordingOf(node))),
  ];
  return passages
    .flatMap(({ text, line }) => text.split("\n").map((text, index) => ({ text, line: line + index })))
    .flatMap(({ text, line }) => numbersAsWritten(text, version).map((found) => ({ text: found, line })));
}
