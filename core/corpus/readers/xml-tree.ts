import { DomHandler, DomUtils, Parser } from "htmlparser2";
import { oneLine } from "../../base/one-line.ts";
import { MAX_NESTING } from "./limits.ts";
import { NestedTooDeep } from "./visible-html.ts";

export type XmlNode = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** The elements at the top of a document. Only XML's own entities are known, so none can fetch or multiply anything. */
export function parseXml(xml: string): XmlNode[] {
  let depth = 0;
  const handler = new (class extends DomHandler {
    override onopentag(name: string, attributes: Record<string, string>): void {
      if (++depth > MAX_NESTING) throw new NestedTooDeep();
      super.onopentag(name, attributes);
    }
    override onclosetag(): void {
      depth -= 1;
      super.onclosetag();
    }
  })(undefined, { xmlMode: true });
  new Parser(handler, { xmlMode: true }).end(xml);
  return handler.dom.filter((node) => "attribs" in node);
}

/** The elements at a path such as `front/article-meta`, where each step may lie at any depth. */
export function elementsAt(from: XmlNode[], path: string): XmlNode[] {
  return path.split("/").reduce((found, name) => DomUtils.getElementsByTagName(name, found), from);
}

export function textsAt(from: XmlNode[], path: string): string[] {
  return elementsAt(from, path).flatMap((element) => oneLine(DomUtils.textContent(element)) || []);
}
