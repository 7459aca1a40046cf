import { Parser } from "htmlparser2";
import { MAX_NESTING } from "../../corpus/readers/limits.ts";
import { webUrl } from "../../corpus/readers/links.ts";
import { badgePath } from "../../directory/profiles/publish.ts";
import { belongsTo, hostOf } from "../sites.ts";

/** The pages on which an organisation tends to show who wrote about it. */
const LIKELY = /partner|press|medi(a|en)|news|aktuell|about|ueber|referen|links/i;
const INERT = ["template", "noscript"];

interface PageLinks {
  /** How the page links to us, if it does. A badge is our image inside such a link. */
  kind?: "link" | "badge";
  /** Its own site's pages that are worth a look. */
  likely: string[];
}

/** Reads a page's real links. An address in a comment, a script or plain text is none. */
export function pageLinks(html: string, url: string, site: string): PageLinks {
  const found: PageLinks = { likely: [] };
  const isOurs = (address: string | null) => address !== null && hostOf(address) === hostOf(site);
  let [depth, inert, inOurLink] = [0, 0, false];
  const parser = new Parser({
    onopentag(tag, { href, src }) {
      if (++depth > MAX_NESTING) parser.pause();
      if (INERT.includes(tag)) inert++;
      const target = inert === 0 ? webUrl(tag === "a" ? href : src, url) : null;
      if (tag === "a") inOurLink = isOurs(target);
      if (tag === "a" && inOurLink) found.kind ??= "link";
      if (tag === "img" && inOurLink && isOurs(target) && target?.endsWith(badgePath)) found.kind = "badge";
      if (tag === "a" && target && belongsTo(url, target) && LIKELY.test(new URL(target).pathname))
        found.likely.push(target.replace(/#.*/, ""));
    },
    onclosetag(tag) {
      depth--;
      if (INERT.includes(tag)) inert--;
      if (tag === "a") inOurLink = false;
    },
  });
  parser.end(html);
  return found;
}
