import { z } from "zod";
import { type Problem, readYaml } from "../base/yaml-document.ts";
import { limitFinding } from "../editorial/format/body-limits.ts";
import { type LinkUse, linksOf } from "../editorial/format/link-targets.ts";
import { lineOf, parseBody, spanOf, wordingOf } from "../editorial/format/syntax-tree.ts";
import { markupFindings } from "../editorial/guards/contract.ts";
import { excerpt } from "../editorial/guards/finding.ts";
import { PAGE_IMAGE } from "../governance/documents/site-files.ts";
import { type OwnPage, ownPage } from "../publish/page-formats.ts";

const front = z.strictObject(ownPage.omit({ markdown: true }).partial({ title: true }).shape);

/** The document that an image of a page names, as in `![The team](team.jpg)`. */
export function imageOf({ url, image }: LinkUse): string | undefined {
  const path = `pages/${url.replace(/^\.\//, "")}`;
  return image && PAGE_IMAGE.test(path) ? path : undefined;
}

function linkProblem(use: LinkUse): Problem | [] {
  const { node, url, image, target } = use;
  if (imageOf(use) || target.kind === "internal" || (target.kind === "external" && !image)) return [];
  const cure = image
    ? "Put the image into pages/ as PNG, JPEG, WebP or GIF, and name it as in ![The team](team.jpg)."
    : "Start a link with /, https:// or mailto:.";
  return { line: lineOf(node), message: `${excerpt(url)} cannot be used here. ${cure}` };
}

/** A page's file as a page, or what is wrong with it. Its title is that of its front matter, or else its first heading. */
export function readOwnPage(text: string): { page?: OwnPage; problems: Problem[]; images: string[] } {
  // The opening `---` stays in the YAML, and the body keeps its place, so that lines count from the top of the file.
  const [head = "", yaml = ""] = /^(---[ \t]*\n[\s\S]*?)^---[ \t]*$/m.exec(text.startsWith("---") ? text : "") ?? [];
  const { value, problems } = readYaml(yaml, front);
  const body = head.replace(/[^\n]/g, "") + text.slice(head.length);
  const tooMuch = limitFinding(body);
  if (!value || tooMuch) return { problems: tooMuch ? [tooMuch] : problems, images: [] };

  const tree = parseBody(body);
  const [first] = tree.children;
  const heading = first?.type === "heading" && first.depth === 1 ? first : undefined;
  const title = value.title ?? (heading && wordingOf(heading).trim());
  const uses = linksOf(tree);
  const faults = [
    ...(title ? [] : [{ line: 1, message: 'Start the page with its title, such as "# About us".' }]),
    ...markupFindings(tree).filter(({ code }) => code === "RAW_HTML"),
    ...uses.flatMap(linkProblem),
  ].map(({ line, message }) => ({ line, message }));
  const markdown = body.slice(heading ? spanOf(heading).end : 0).trim();
  const page = title && faults.length === 0 ? { ...value, title, markdown } : undefined;
  return { page, problems: faults, images: uses.flatMap((use) => imageOf(use) ?? []) };
}
