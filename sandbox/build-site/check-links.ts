import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { decodeHTMLAttribute } from "entities";
import { Parser } from "htmlparser2";
import { sitePath, targetOf } from "../../core/editorial/format/link-targets.ts";
import type { BuildResult } from "../../core/publish/snapshot-format.ts";

/** Every file below a folder, by its path from there. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => `/${relative(folder, join(entry.parentPath, entry.name))}`);
}

/** Internal links, assets and same-page anchors of the built pages that lead nowhere, by the page that holds them. */
export function brokenLinks(siteDir: string, siteUrl: string, redirected: string[]): BuildResult["problems"] {
  const files = filesIn(siteDir);
  const served = new Set([...files.map(sitePath), ...redirected]);

  const leadsSomewhere = (address: string) => {
    if (served.has(address)) return true;
    const target = targetOf(address, siteUrl);
    return target.kind === "external" || (target.kind === "internal" && served.has(target.path));
  };

  return files
    .filter((file) => file.endsWith(".html"))
    .flatMap((file) => {
      const { addresses, anchors } = scan(readFileSync(join(siteDir, file), "utf8"));
      const broken = [...addresses].filter((address) => !anchors.has(address) && !leadsSomewhere(address));
      return broken.map((address) => ({
        path: sitePath(file),
        message: `links to ${address}, which is not on the site`,
      }));
    });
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
