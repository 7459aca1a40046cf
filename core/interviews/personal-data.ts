import { and, eq, isNotNull, ne, not, sql } from "drizzle-orm";
import { sources } from "../../d1/schema/corpus.ts";
import { listings, type Remainder } from "../../d1/schema/directory.ts";
import { type ArticleRow, articles, images } from "../../d1/schema/editorial.ts";
import { approvals } from "../../d1/schema/governance.ts";
import { interviews } from "../../d1/schema/interviews.ts";
import { pages } from "../../d1/schema/publish.ts";
import { troubles } from "../../d1/schema/troubles.ts";
import { among } from "../../d1/store.ts";
import { keys } from "../../r2-assets/keys.ts";
import type { Context, Write } from "../base/context.ts";
import { ERASED_MARK } from "../base/mentions.ts";
import { refused } from "../base/refusal.ts";
import { reindexSource } from "../corpus/search/indexing.ts";
import { contactIdOf } from "../directory/contacts.ts";
import type { Person } from "../directory/erasure/person.ts";
import { articlePlace } from "../directory/erasure/rows.ts";
import type { Holding } from "../directory/privacy.ts";
import { changeProfile, findListing } from "../directory/profiles/publish.ts";
import { ARTICLE } from "../editorial/articles.ts";
import { articlePath } from "../editorial/format/article-file.ts";
import { HERO_WIDTHS } from "../editorial/format/hero-sizes.ts";
import { imageKey } from "../editorial/images/images.ts";
import { assignmentOf } from "../editorial/pipeline/assignments.ts";
import { steer } from "../editorial/pipeline/moves.ts";
import { takeDown } from "../editorial/takedown.ts";
import { endTroublesWhere, IS_CURRENT } from "../governance/troubles/troubles.ts";
import { sourceIdOf } from "./article.ts";
import { pictureKeys } from "./pictures.ts";
import { deleteArticle } from "./withdrawal.ts";

const endTroublesOf = (ctx: Context, ids: string[]) =>
  endTroublesWhere(ctx, and(IS_CURRENT, among(troubles.subject, ids)), "obsolete");

/** Their interviews. Their articles are for `articleLeftovers`, and a logo on a profile goes or stays with that. */
export async function interviewHolding(ctx: Context, { address }: Person): Promise<Holding> {
  const { store } = ctx;
  const isTheirs = eq(interviews.contactId, contactIdOf(ctx, address));
  const rows = await store.all(interviews, { where: isTheirs });
  const ids = rows.map(({ id }) => id);
  const sent = rows.flatMap(({ portrait, logo }) => [portrait ?? [], logo ?? []].flat());
  const inUse = [
    ...(await store.pick(images, { id: images.id }, { where: among(images.id, sent) })),
    ...(await store.pick(listings, { id: listings.logo }, { where: among(listings.logo, sent) })),
  ];
  const unused = (id: string | null) => (inUse.some((one) => one.id === id) ? null : id);
  return {
    records: { interviews: rows },
    subjects: rows.flatMap((row) => [row.id, sourceIdOf(row), row.articleId ?? []].flat()),
    files: rows.flatMap(({ portrait, logo }) => pictureKeys({ portrait: unused(portrait), logo: unused(logo) })),
    removed: { interviews: rows.length, pictures: sent.filter(unused).length },
    erase: [
      endTroublesOf(ctx, ids),
      store.delete(approvals, among(approvals.subject, ids)),
      store.delete(interviews, isTheirs),
    ],
  };
}

/** While an article stays, its source does as an empty one, and the inbox forgets what it was shown of it. */
async function stripArticle(ctx: Context, ids: string[], sourceId: string): Promise<Write> {
  const source = await ctx.store.one(sources, and(eq(sources.id, sourceId), ne(sources.title, ERASED_MARK)));
  const emptied = { title: ERASED_MARK, publisher: null, file: ERASED_MARK, characters: ERASED_MARK.length };
  if (source) await ctx.files.putJson(keys.sourceText(sourceId), [ERASED_MARK]);
  return [
    source && [
      ctx.store.update(sources, emptied, eq(sources.id, sourceId)),
      reindexSource(ctx, { ...source, ...emptied }, []),
    ],
    ctx.store.delete(approvals, and(among(approvals.subject, ids), isNotNull(approvals.decidedAt))),
  ];
}

/** The address of an interview may hold their name. The profile of a firm of one goes whole, at the same time. */
async function unlinkFromProfile(ctx: Context, { slug }: ArticleRow, subjects: string[]): Promise<Write> {
  const linking = and(eq(listings.state, "listed"), sql`${listings.page} ->> 'interviewPath' = ${articlePath(slug)}`);
  const row = await ctx.store.one(listings, and(linking, not(among(listings.id, subjects))));
  const listing = row && (await findListing(ctx, row.id));
  const writes = listing && (await changeProfile(ctx, listing, { interviewPath: null }));
  return refused(writes) ? undefined : writes;
}

async function articleLeftover(ctx: Context, article: ArticleRow, subjects: string[]): Promise<Holding> {
  const { store } = ctx;
  const { id } = article;
  const sourceId = article.cites.find((cited) => subjects.includes(cited)) ?? "";
  const isItsPage = eq(pages.subject, id);
  const [assignment, pictures, onSite] = await Promise.all([
    assignmentOf(ctx, id),
    store.all(images, { where: eq(images.articleId, id) }),
    store.count(pages, and(isItsPage, eq(pages.kind, ARTICLE.kind), among(pages.state, ["live", "queued"]))),
  ]);
  const ids = [id, ...(assignment ? [assignment.id] : [])];
  const covers = [...ids, sourceId].filter(Boolean);
  if (onSite > 0 || (article.publishedAt !== null && article.state !== "down")) {
    const { page } = articlePlace(id);
    const action = { label: "Take it down, and erase it", operation: "article_takedown", input: { id } };
    // Nobody has to decide on what no reader has seen yet.
    const isUnseen = article.publishedAt === null && article.state !== "down";
    const remainder: Remainder =
      article.state === "down" || isUnseen
        ? { what: `their interview ${id}, until its takedown has gone out`, state: "waits", page: "releases", covers }
        : {
            what: `their published interview ${id}, with its picture and earlier versions`,
            state: "needs",
            page,
            action,
            covers,
          };
    async function scrub(): Promise<Write> {
      if (isUnseen) await takeDown(ctx, article);
      return stripArticle(ctx, ids, sourceId);
    }
    return { subjects: ids, remains: [remainder], scrub };
  }
  return {
    subjects: ids,
    files: [
      keys.sourceText(sourceId),
      ...pictures.flatMap((picture) => HERO_WIDTHS.map((width) => imageKey(picture.id, width))),
    ],
    removed: { articles: 1, pictures: pictures.filter(({ origin }) => origin === "uploaded").length },
    erase: [
      steer(ctx, assignment, { type: "dropped" }),
      endTroublesOf(ctx, ids),
      await unlinkFromProfile(ctx, article, subjects),
      deleteArticle(ctx, id, sourceId),
      store.delete(approvals, among(approvals.subject, ids)),
      store.update(pages, { state: "retired", content: null, path: "/articles/erased/" }, isItsPage),
    ],
  };
}

/** The articles of an erased person's interviews. Whether a published one has to go as well is for a person to say. */
export async function articleLeftovers(ctx: Context, subjects: string[]): Promise<Holding[]> {
  const theirs = await ctx.store.all(articles, { where: among(articles.id, subjects) });
  return Promise.all(theirs.map((article) => articleLeftover(ctx, article, subjects)));
}
