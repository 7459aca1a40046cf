import { and, desc, eq, isNotNull, isNull, ne, or } from "drizzle-orm";
import { type Source, sources } from "../../../d1/schema/corpus.ts";
import { articles, assignments } from "../../../d1/schema/editorial.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { DAY } from "../../base/time.ts";
import { IS_CITABLE_PAPER } from "../../corpus/sources.ts";
import { UNDER_WAY } from "../pipeline/assignments.ts";

const SHOWN = { papers: 80, covered: 20, keywords: 60, articles: 100, dropped: 20 };

type Paper = Pick<Source, "id" | "title" | "year" | "keywords" | "summary">;

export interface Coverage {
  /** How many papers have each keyword, and how many of those an article cites. */
  keywords: { keyword: string; papers: number; covered: number }[];
  uncoveredPapers: Paper[];
  /** A paper can answer several questions. */
  coveredPapers: Paper[];
  articles: string[];
  topicsUnderWay: string[];
  droppedTopics: string[];
}

/** The citable papers set against the articles and the topics under way. */
export async function coverageMap(ctx: Context): Promise<Coverage> {
  const { id, title, year, keywords, summary } = sources;
  const standing = and(or(ne(articles.state, "rejected"), isNotNull(articles.publishedAt)), isNull(articles.trashedAt));
  const [papers, written, open, dropped] = await Promise.all([
    ctx.store.pick(sources, { id, keywords }, { where: IS_CITABLE_PAPER, orderBy: sources.seq }),
    ctx.store.pick(
      articles,
      { title: articles.title, cites: articles.cites },
      { where: standing, orderBy: desc(articles.seq) },
    ),
    ctx.store.pick(assignments, { title: assignments.title, papers: assignments.papers }, { where: UNDER_WAY }),
    ctx.store.pick(
      assignments,
      { title: assignments.title },
      { where: eq(assignments.stage, "dropped"), orderBy: desc(assignments.seq), limit: SHOWN.dropped },
    ),
  ]);
  const covered = new Set([...written.flatMap(({ cites }) => cites), ...open.flatMap(({ papers }) => papers)]);
  const uses = papers.flatMap((paper) =>
    paper.keywords.map((keyword) => ({ keyword: keyword.toLowerCase(), covered: covered.has(paper.id) })),
  );
  const counted = [...Map.groupBy(uses, ({ keyword }) => keyword)].map(([keyword, all]) => ({
    keyword,
    papers: all.length,
    covered: all.filter((use) => use.covered).length,
  }));
  const shown = (areCovered: boolean, most: number) => {
    const ids = papers.map((paper) => paper.id).filter((paper) => covered.has(paper) === areCovered);
    const where = among(id, thisWeeks(ids, most, ctx.now()));
    return ctx.store.pick(sources, { id, title, year, keywords, summary }, { where });
  };
  const titles = (rows: { title: string }[]) => rows.map((row) => row.title);
  return {
    keywords: counted.sort((a, b) => b.papers - b.covered - (a.papers - a.covered)).slice(0, SHOWN.keywords),
    uncoveredPapers: await shown(false, SHOWN.papers),
    coveredPapers: await shown(true, SHOWN.covered),
    articles: titles(written.slice(0, SHOWN.articles)),
    topicsUnderWay: titles(open),
    droppedTopics: titles(dropped),
  };
}

/** A large corpus is shown a part each week, so that every paper gets its turn. */
function thisWeeks(ids: string[], most: number, now: Date): string[] {
  const from = (Math.floor(now.getTime() / (7 * DAY)) * most) % Math.max(1, ids.length);
  return [...ids.slice(from), ...ids.slice(0, from)].slice(0, most);
}
