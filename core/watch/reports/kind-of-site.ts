import { and, count, eq, isNull } from "drizzle-orm";
import { feeds, sources } from "../../../d1/schema/corpus.ts";
import { listings, organisations } from "../../../d1/schema/directory.ts";
import type { Context } from "../../base/context.ts";

const NEWS = "Short articles on what is new or useful in the site's field, from pages on the web";
const STUDIES = "Long articles that answer a reader's question from scientific studies";

/** What an idea has to suit: what the site is about, and the desks that it has material for. */
export async function kindOfSite(ctx: Context): Promise<{ site: object; desks: { news?: string; studies?: string } }> {
  const { store, settings } = ctx;
  const isListed = store.exists(listings, and(eq(listings.id, organisations.id), eq(listings.state, "listed")));
  const [feedCount, papers, listed] = await Promise.all([
    store.count(feeds, isNull(feeds.trashedAt)),
    store.count(sources, and(eq(sources.kind, "paper"), isNull(sources.trashedAt))),
    store.pick(
      organisations,
      { category: organisations.category, listed: count() },
      { where: isListed, groupBy: [organisations.category], limit: 50 },
    ),
  ]);
  const { tagline, categories } = settings.site;
  const hasNews = feedCount > 0 || (settings.directory.enabled && (listed.length > 0 || papers === 0));
  return {
    site: { tagline, categories: categories.map(({ name }) => name), directory: settings.directory.enabled && listed },
    desks: { ...(hasNews && { news: NEWS }), ...((papers > 0 || !hasNews) && { studies: STUDIES }) },
  };
}
