import { DomHandler, DomUtils, Parser } from "htmlparser2";
import { oneLine } from "../../base/one-line.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { MAX_NESTING } from "./limits.ts";
import { NestedTooDeep } from "./visible-html.ts";

export type XmlNode = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/**
 * The elements at the top of a document. One that is not closed is how a damaged file shows.
 * Only XML's own entities are known, so none can fetch or multiply anything.
 */
export function parseXml(xml: string): XmlNode[] | Refusal {
  let [depth, ended] = [0, false];
  let fault: string | undefined;
  const handler = new (class extends DomHandler {
    override onopentag(name: string, attributes: Record<string, string>): void {
      if (++depth > MAX_NESTING) throw new NestedTooDeep();
      super.onopentag(name, attributes);
    }
    override onclosetag(name?: string, isImplied?: boolean): void {
      depth -= 1;
      super.onclosetag();
      if (ended) fault ??= `is cut off inside <${name}>`;
      else if (isImplied && !xml.startsWith("/>", parser.endIndex - 1))
        fault ??= `is damaged: <${name}> is not closed by line ${xml.slice(0, parser.endIndex).split("\n").length}`;
    }
  })(undefined, { xmlMode: true });
  const parser: Parser = new Parser(handler, { xmlMode: true });
  parser.write(xml);
  ended = true;
  parser.end();
  return fault ? refusal("BROKEN_FILE", `${fault}. Save it again.`) : handler.dom.filter((node) => "attribs" in node);
}

export function childrenOf(parents: XmlNode[], ...names: string[]): XmlNode[] {
  return parents.flatMap(({ children }) =>
    children.flatMap((child) => ("attribs" in child && names.includes(child.name) ? child : [])),
  );
}

/** The elements at a path such as `front/article-meta`, where each step may lie at any depth. */
export function elementsAt(from: XmlNode[], path: string): XmlNode[] {
  return path.split("/").reduce((found, name) => DomUtils.getElementsByTagName(name, found), from);
}

export function textsAt(from: XmlNode[], path: string): string[] {
  return elementsAt(from, path).flatMap((element) => oneLine(DomUtils.textContent(element)) || []);
}
