import { and, eq, isNull, ne, not, type SQL, sql } from "drizzle-orm";
import { articleIndex, putIndexRows } from "../../../d1/article-index.ts";
import { sources } from "../../../d1/schema/corpus.ts";
import { type ArticleRow, articles, assignments } from "../../../d1/schema/editorial.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { type Subject, sharesSubject, subjectOfArticle } from "./subjects.ts";

const INDEXED_AT_ONCE = 250;
/** Each round takes four of an invocation's thousand queries. */
const INDEX_ROUNDS = 40;
/** So many of the index's best hits are looked at. */
const HITS = 40;

/** As the partial index has it. */
const IS_UNINDEXED = sql`indexed_revision is not revision`;

/** Matches the articles that are kept current: those on the site or on their way there. An interview is its person's word. */
export function isKeptCurrent(ctx: Context): SQL | undefined {
  const isInterview = and(eq(assignments.articleId, articles.id), eq(assignments.desk, "interviews"));
  return and(
    not(among(articles.state, ["rejected", "draft", "down"])),
    isNull(articles.trashedAt),
    not(ctx.store.exists(assignments, isInterview)),
  );
}

export async function subjectsOf(
  ctx: Context,
  rows: Pick<ArticleRow, "title" | "keyword" | "cites">[],
): Promise<Subject[]> {
  const ids = rows.flatMap(({ cites }) => cites);
  const where = and(rarely(among(sources.id, ids)), ne(sources.kind, "term"));
  const cited = await ctx.store.pick(sources, { id: sources.id, title: sources.title }, { where });
  const titles = new Map(cited.map(({ id, title }) => [id, title]));
  return rows.map((row) =>
    subjectOfArticle(
      row,
      row.cites.flatMap((id) => titles.get(id) ?? []),
    ),
  );
}

/** Indexes the articles that are new or revised. False if there are more than one run can do. */
export async function indexArticles(ctx: Context): Promise<boolean> {
  const { seq, revision, title, keyword, cites } = articles;
  for (let round = 0; round < INDEX_ROUNDS; round++) {
    const selection = { where: rarely(IS_UNINDEXED), limit: INDEXED_AT_ONCE };
    const rows = await ctx.store.pick(articles, { seq, revision, title, keyword, cites }, selection);
    if (rows.length === 0) return true;
    const subjects = await subjectsOf(ctx, rows);
    const asRead = rows.map((row) => `${row.seq} ${row.revision}`);
    const no = await ctx.commit(
      putIndexRows(
        ctx.owner,
        subjects.map(({ heading, terms }, n) => [rows[n]?.seq ?? 0, heading.join(" "), terms.join(" ")]),
      ),
      ctx.store.update(
        articles,
        { indexedRevision: sql`${revision}` },
        and(
          rarely(
            among(
              seq,
              rows.map((row) => row.seq),
            ),
          ),
          among(sql`${seq} || ' ' || ${revision}`, asRead),
        ),
      ),
    );
    if (no) return false;
  }
  return false;
}

/** The articles on a subject that are kept current and match `where`, the closest first. */
export async function articlesOn(ctx: Context, subject: Subject, where: SQL | undefined): Promise<ArticleRow[]> {
  if (subject.terms.length === 0) return [];
  const anyTerm = [...new Set(subject.terms)].map((term) => `"${term}"`).join(" OR ");
  const match = `owner_id: "${ctx.owner}" AND {keyword subject}: (${anyTerm})`;
  const hits = await ctx.store.all(articleIndex, {
    where: sql`${articleIndex} match ${match}`,
    orderBy: sql`rank`,
    limit: HITS,
  });
  const order = hits
    .filter((hit) => sharesSubject(subject, { heading: hit.keyword.split(" "), terms: hit.subject.split(" ") }))
    .map(({ seq }) => Number(seq));
  if (order.length === 0) return [];
  const found = await ctx.store.all(articles, {
    where: and(rarely(among(articles.seq, order)), isKeptCurrent(ctx), where),
  });
  return found.sort((a, b) => order.indexOf(a.seq) - order.indexOf(b.seq));
}
