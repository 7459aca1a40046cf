import { and, eq, isNull, ne } from "drizzle-orm";
import { articles } from "../../../d1/schema/editorial.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among, holds } from "../../../d1/store.ts";
import { refused } from "../../base/refusal.ts";
import type { RetractionWatcher } from "../../corpus/retractions/watcher.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import { ARTICLE } from "../articles.ts";
import { articlePath, readArticle } from "../format/article-file.ts";

/** Tells the operator of each article on the site, or on its way there, that cites a retracted source. The guards stop all others. */
export const citingArticles: RetractionWatcher = {
  async retracted(ctx, source) {
    const { id, slug, title } = articles;
    const where = and(holds(articles.cites, source.id), ne(articles.state, "down"), isNull(articles.trashedAt));
    const candidates = await ctx.store.pick(articles, { id, slug, title }, { where });
    const paths = candidates.map(({ slug }) => articlePath(slug));
    const onSite = await ctx.store.all(pages, {
      where: and(among(pages.path, paths), among(pages.state, ["live", "queued"]), eq(pages.kind, ARTICLE.kind)),
    });
    const cites = (content: string | null) => {
      const article = readArticle(content ?? "");
      return !refused(article) && article.meta.sources.some(({ id }) => id === source.id);
    };
    return candidates
      .filter(({ id }) => onSite.some((page) => page.subject === id && cites(page.content)))
      .map(({ id, slug, title }) =>
        reportTrouble(ctx, {
          kind: "retracted",
          subject: `${source.id}:${id}`,
          lasting: true,
          title: `"${title}" cites a retracted source`,
          detail: `${articlePath(slug)} cites "${source.title}" (${source.doi}), which has been retracted.`,
          cure: "Edit the article so that it does without that source, with a correction notice, or take it down.",
          actions: [{ label: "Take it down", operation: "article_takedown", input: { id } }],
        }),
      );
  },
};
