import type { Root } from "mdast";
import { z } from "zod";
import type { ArticleParts } from "../format/article-file.ts";
import { CERTAINTIES } from "../format/assessment.ts";
import { isCitationLabel } from "../format/citation-syntax.ts";
import { lineOf, nodesOf, wordingOf } from "../format/syntax-tree.ts";
import { excerpt, type Finding, findingsOf } from "./finding.ts";

const finding = findingsOf("contract");
const numberedSources = z.array(z.object({ n: z.int(), id: z.unknown().optional() })).catch([]);

/** What is wrong with valid-looking fields, given the categories that exist. */
export function fieldFindings({ fields, lineOf }: ArticleParts, categories?: string[]): Finding[] {
  const findings = ["title", "searchTitle", "description"]
    .filter((name) => typeof fields[name] === "string" && fields[name].includes("[@"))
    .map((name) =>
      finding("CITATION_UNRESOLVED", lineOf([name]), `the ${name} cannot hold a citation; cite in the body`),
    );
  const { category } = fields;
  if (categories && typeof category === "string" && !categories.includes(category.trim())) {
    const message = `there is no category ${excerpt(category)}; choose one of: ${categories.join(", ")}`;
    findings.push(finding("UNKNOWN_CATEGORY", lineOf(["category"]), message));
  }
  return findings;
}

/** Markdown that an article may not use. */
export function markupFindings(tree: Root): Finding[] {
  const empty = wordingOf(tree).trim() === "";
  return [
    ...(empty ? [finding("EMPTY_BODY", 1, "the article has no text")] : []),
    ...nodesOf(tree, "heading")
      .filter(({ depth }) => depth === 1)
      .map((node) =>
        finding("H1_IN_BODY", lineOf(node), "the title is the only top-level heading; start sections with ##"),
      ),
    ...nodesOf(tree, "html").map((node) =>
      finding("RAW_HTML", lineOf(node), `${excerpt(node.value)} is HTML; use Markdown, or put it in backticks`),
    ),
  ];
}

/** Blocks that are meant as an assessment and are none, or that say nothing. */
export function assessmentFindings(tree: Root): Finding[] {
  const how = `write "> [!assessment STEP]" on a line of its own, outside lists, with one of ${CERTAINTIES.join(", ")}, and the verdict in "> " lines below it`;
  return [
    ...nodesOf(tree, "paragraph").filter((node) => /^\[! *assessment/i.test(wordingOf(node))),
    ...nodesOf(tree, "assessment").filter((node) => wordingOf(node).trim() === ""),
  ].map((node) => finding("ASSESSMENT_FORMAT", lineOf(node), how));
}

/** Citations that are malformed or have no source. */
export function citationFindings(tree: Root, { fields }: ArticleParts): Finding[] {
  const listed = new Set(numberedSources.parse(fields.sources).map(({ n }) => String(n)));
  const unresolved = (line: number, text: string) =>
    finding(
      "CITATION_UNRESOLVED",
      line,
      `${excerpt(text)} is no usable citation; write [@source-id] with no "(" right after it`,
    );
  return [
    ...nodesOf(tree, "citation").flatMap((node) => {
      if (!node.keys.every((key) => /^\d+$/.test(key))) return [unresolved(lineOf(node), node.value)];
      const unlisted = node.keys.filter((key) => !listed.has(key));
      return unlisted.map((key) =>
        finding("CITATION_WITHOUT_SOURCE", lineOf(node), `[${key}] is not among the sources`),
      );
    }),
    ...nodesOf(tree, "text", "image", "imageReference").flatMap((node) =>
      wordingOf(node)
        .split("\n")
        .flatMap(
          (line, index) =>
            line.match(/\[@.*|@s_[0-9a-f]{12}/)?.map((rest) => unresolved(lineOf(node) + index, rest)) ?? [],
        ),
    ),
    ...nodesOf(tree, "definition")
      .filter(({ identifier }) => isCitationLabel(identifier))
      .map((node) =>
        finding(
          "CITATION_REDEFINED",
          lineOf(node),
          `remove "[${node.identifier}]: …"; references come from the sources`,
        ),
      ),
  ];
}

/** Sources that are out of sequence, listed twice or never cited. */
export function sourceFindings(tree: Root, { fields, lineOf }: ArticleParts): Finding[] {
  const cited = new Set(nodesOf(tree, "citation").flatMap(({ keys }) => keys));
  const sources = numberedSources.parse(fields.sources);
  return sources.flatMap(({ n, id }, index) => {
    const line = lineOf(["sources", index]);
    const repeated = id !== undefined && sources.findIndex((other) => other.id === id) < index;
    return [
      n !== index + 1 &&
        finding("CITATION_GAP", line, `source ${n} must be number ${index + 1}: count from 1 without gaps`),
      repeated && finding("SOURCE_REPEATED", line, `source ${n} has the id of an earlier source; list each once`),
      !cited.has(String(n)) && finding("SOURCE_NOT_CITED", line, `source ${n} is never cited; cite it or remove it`),
    ].filter((found) => found !== false);
  });
}
