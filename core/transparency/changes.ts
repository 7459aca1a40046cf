import { and, desc, eq, isNotNull, isNull, min, ne, or, sql } from "drizzle-orm";
import { documents } from "../../d1/schema/desk.ts";
import { revisions } from "../../d1/schema/editorial.ts";
import { lessons } from "../../d1/schema/governance.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { PROFILE } from "../directory/profiles/publish.ts";
import { ARTICLE } from "../editorial/articles.ts";
import { makerOf } from "../publish/plain-pages.ts";
import type { PublicChange } from "../publish/system-format.ts";

const limit = 200;
const FOLDERS: Record<string, PublicChange["kind"]> = { playbooks: "playbook", rules: "rule", templates: "template" };

async function documentChanges({ store }: Context): Promise<PublicChange[]> {
  const { path, version, author, createdAt, seq } = documents;
  const rows = await store.pick(documents, { path, version, author, createdAt }, { orderBy: desc(seq), limit });
  return rows.map((row) => ({
    at: row.createdAt.toISOString(),
    by: makerOf(row.author),
    kind: FOLDERS[row.path.split("/")[0] ?? ""] ?? "settings",
    name: row.path.replace(/^\w+\/|\.\w+$/g, ""),
    first: row.version === 1,
  }));
}

async function lessonChanges({ store }: Context): Promise<PublicChange[]> {
  const where = and(eq(lessons.state, "accepted"), isNull(lessons.trashedAt));
  const rows = await store.all(lessons, { where, orderBy: desc(lessons.seq), limit });
  return rows.map(({ createdAt, task }) => ({
    at: createdAt.toISOString(),
    by: "agent",
    kind: "lesson",
    name: task,
    first: true,
  }));
}

/**
 * The versions of articles that have been on the site or are going there, and those of profiles. A profile's version counts
 * even if the next came before a release, since that one carries its change.
 */
function pageVersions({ store }: Context) {
  const { kind, path, subject, revision, content, state } = pages;
  const published = or(isNotNull(pages.liveFrom), eq(state, "queued"));
  const isProfile = eq(kind, PROFILE.kind);
  const shown = or(and(eq(kind, ARTICLE.kind), published), and(isProfile, ne(state, "failed")));
  return store.pick(
    pages,
    {
      kind,
      path,
      subject,
      revision,
      at: sql`min(${pages.notBefore})`.mapWith(pages.notBefore),
      first: sql<number>`iif(${isProfile}, ${revision} = 1, instr(${content}, char(10) || 'updated: ') = 0)`,
      maker: sql<string | null>`iif(${isProfile}, ${content} ->> 'by', null)`,
    },
    // A new target or a restore sends copies of the live versions, which change nothing.
    { where: and(isNotNull(content), shown), groupBy: [subject, revision], orderBy: desc(min(pages.seq)), limit },
  );
}

/** A profile names its maker itself, and an article's is the author of its revision. */
async function pageChanges(ctx: Context): Promise<PublicChange[]> {
  const versions = await pageVersions(ctx);
  const written = await ctx.store.pick(
    revisions,
    { articleId: revisions.articleId, number: revisions.number, author: revisions.author },
    {
      where: among(
        revisions.articleId,
        versions.map((version) => version.subject),
      ),
    },
  );
  const authors = new Map(written.map(({ articleId, number, author }) => [`${articleId}/${number}`, author]));
  return versions.map(({ kind, path, subject, revision, at, first, maker }) => ({
    at: at.toISOString(),
    by: makerOf(maker ?? authors.get(`${subject}/${revision}`) ?? "agent"),
    kind: kind === PROFILE.kind ? "profile" : "article",
    name: path,
    first: Boolean(first),
  }));
}

/** What changed and who changed it. It holds no note and no person's name, since those were not written for the public. */
export async function publicChanges(ctx: Context): Promise<PublicChange[]> {
  return (await Promise.all([pageChanges(ctx), lessonChanges(ctx), documentChanges(ctx)])).flat();
}
