import { Parser } from "htmlparser2";

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: XmlElement[];
}

/** The elements at the top of a document. Throws for one that is not closed, which is how a damaged file shows. */
export function readXml(xml: string): XmlElement[] {
  const root: XmlElement = { name: "", attributes: {}, text: "", children: [] };
  const open = [root];
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = { name, attributes, text: "", children: [] };
        open.at(-1)?.children.push(element);
        open.push(element);
      },
      ontext(text) {
        (open.at(-1) ?? root).text += text;
      },
      onclosetag(name, isImplied) {
        open.pop();
        if (!isImplied || (xml.startsWith("/>", parser.endIndex - 1) && open.length > 0 && !ended)) return;
        const line = xml.slice(0, parser.endIndex).split("\n").length;
        throw new Error(
          ended ? `it ends inside <${name}>, so it was cut off` : `<${name}> is not closed by line ${line}`,
        );
      },
    },
    { xmlMode: true },
  );
  let ended = false;
  parser.write(xml);
  ended = true;
  parser.end();
  return root.children;
}

export const childrenOf = (parent: XmlElement, name: string): XmlElement[] =>
  parent.children.filter((child) => child.name === name);

export const textAt = (parent: XmlElement, name: string): string => childrenOf(parent, name)[0]?.text.trim() ?? "";
