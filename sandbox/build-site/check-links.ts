import { unescape } from "node:querystring";
import { decodeHTMLAttribute } from "entities";
import { Parser } from "htmlparser2";
import { targetOf } from "../../core/editorial/format/link-targets.ts";

/** The site's addresses that a page links to or loads, and its internal links, assets and same-page anchors that lead nowhere. */
export function checkLinks(html: string, siteUrl: string, served: Set<string>): { links: string[]; broken: string[] } {
  const { addresses, anchors } = scan(html);
  const links = new Set<string>();
  const broken = [...addresses.difference(anchors)].filter((address) => {
    const target = served.has(address) ? ({ kind: "internal", path: address } as const) : targetOf(address, siteUrl);
    if (target.kind !== "internal") return target.kind !== "external";
    const path = unescape(target.path);
    links.add(path);
    return !served.has(path);
  });
  return { links: [...links], broken };
}

function scan(html: string) {
  const addresses = new Set<string>();
  const anchors = new Set<string>();
  const onattribute = (name: string, value: string) => {
    if (name === "href" || name === "src") addresses.add(decodeHTMLAttribute(value));
    if (name === "id") anchors.add(`#${decodeHTMLAttribute(value)}`);
  };
  // Only without decoding does the parser skip over text.
  new Parser({ onattribute }, { decodeEntities: false }).end(html);
  return { addresses, anchors };
}
