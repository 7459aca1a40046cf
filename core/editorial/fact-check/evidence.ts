import type { CheckedClaim } from "../../../d1/schema/editorial.ts";
import type { Article } from "../format/article-file.ts";
import type { Evidence } from "../format/front-matter.ts";
import { nodesOf, parseBody } from "../format/syntax-tree.ts";
import { phraseFindings } from "../guards/phrases.ts";

export { stands } from "./standing.ts";

/** The site quotes no more than this of a passage. */
const SHORT_QUOTE = 320;

function shortened(quote: string): string {
  return quote.length <= SHORT_QUOTE ? quote : `${quote.slice(0, SHORT_QUOTE).replace(/\s+\S*$/, "")} …`.toWellFormed();
}

/**
 * What each citation of the body opens on the site. An overruled claim shows no quote, since none bore it out.
 * A quote with a forbidden phrase still counts as evidence, but stays off the site.
 */
export function evidenceOf({ meta, body }: Article, checked: CheckedClaim[], forbidden: string[] = []): Evidence[] {
  const isAllowed = ({ text }: { text: string }) =>
    phraseFindings({ meta: { description: text }, body: "" }, forbidden).length === 0;
  const claimAt = new Map(checked.flatMap((claim) => claim.markers.map((marker) => [marker, claim])));
  return nodesOf(parseBody(body), "citation").map(({ keys }, marker) => {
    const n = Number(keys[0]);
    const claim = claimAt.get(marker);
    if (claim?.overruledBy) return { n, quotes: [], overruled: true };
    const own = claim?.quotes.filter(({ source }) => source === meta.sources[n - 1]?.id) ?? [];
    return {
      n,
      quotes: own.map(({ quote, page }) => ({ text: shortened(quote), page: page ?? undefined })).filter(isAllowed),
    };
  });
}
