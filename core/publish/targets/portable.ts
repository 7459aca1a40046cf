import { and, desc, eq, inArray, isNull, not } from "drizzle-orm";
import { requeueLivePages } from "../../../d1/requeue.ts";
import { pages, type Release, releases } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { addressOf, formerAddresses, STORED } from "../../base/addresses.ts";
import type { Context } from "../../base/context.ts";
import { messageOf } from "../../base/refusal.ts";
import { sinceLastLive, siteAt } from "../releases.ts";
import type { Failure } from "../selection.ts";
import { pagesOfRelease } from "../snapshot.ts";
import { isPortable } from "./destination.ts";

/** A page complete in itself, for a site that knows nothing of Nightdesk's citations, blocks or disclosure. */
export interface PortablePage {
  slug: string;
  /** The addresses that it had before `site.articlePath` was changed, if any. They should redirect. */
  formerPaths?: string[];
  title: string;
  /** For search engines, where it differs from the title. */
  searchTitle?: string;
  description: string;
  category: { slug: string; name: string };
  keyword: string;
  language: string;
  published: string;
  updated?: string;
  /** `url` is permanent. `key` is where the bytes lie among the owner's files. */
  image?: { url: string; key: string; alt: string };
  markdown: string;
  html: string;
}

/** A kind of page that can go to such a site. */
export interface Portable {
  kind: string;
  render(ctx: Context, content: string, siteUrl: string): Promise<PortablePage>;
}

declare module "../../base/parts.ts" {
  interface Parts {
    portables: Portable;
  }
}

/** What a path must hold. Without a page, nothing. */
export interface Placement {
  path: string;
  /** Where the site is to serve it. */
  address: string;
  page?: PortablePage;
  /** Whether the release itself changes it. */
  own: boolean;
}

/**
 * Somebody's own site has no place for a profile or a report, so no change to one waits for a release there.
 * It is recorded at once, so that a return to Pages brings back the newest version and nothing that was removed.
 */
export async function setAsideUnportable(ctx: Context): Promise<void> {
  const { store } = ctx;
  const queued = and(eq(pages.state, "queued"), not(isPortable(ctx)));
  if ((await store.count(pages, queued)) === 0) return;
  const replaced = and(eq(pages.state, "live"), inArray(pages.path, store.select(pages, pages.path, queued)));
  await ctx.commit(
    store.update(pages, { state: "retired" }, replaced),
    store.update(pages, { state: "retired" }, and(queued, isNull(pages.content))),
    store.update(pages, { state: "live", reason: "Only the Pages target shows it." }, queued),
  );
}

/** Such a site is told each article's address with the article, so a change of `site.articlePath` sends them all again. */
export async function requeueIfMoved(ctx: Context): Promise<void> {
  const last = await ctx.store.one(releases, undefined, desc(releases.seq));
  if (last && (siteAt(last).articlePath ?? STORED.articlePath) !== ctx.settings.site.articlePath)
    await ctx.commit(requeueLivePages(ctx.owner, ctx.now()));
}

export async function releaseById(ctx: Context, id: string): Promise<Release> {
  const release = await ctx.store.one(releases, eq(releases.id, id));
  if (!release) throw new Error(`there is no release ${id}`);
  return release;
}

/** The release's own pages, and the live state again of every path that a failed release before it may have changed. */
export async function placementsOf(
  ctx: Context,
  release: Release,
  siteUrl: string,
): Promise<{ placements: Placement[]; problems: Failure["problems"] }> {
  const seqs = [...(await sinceLastLive(ctx, release.target)), release].flatMap(({ items }) => items);
  const touched = await ctx.store.pick(pages, { seq: pages.seq, path: pages.path }, { where: among(pages.seq, seqs) });
  const paths = [...new Set(touched.map(({ path }) => path))];
  const own = touched.filter(({ seq }) => release.items.includes(seq));
  const wanted = await ctx.store.all(pages, { where: and(among(pages.path, paths), pagesOfRelease(own)) });
  const site = siteAt(release);
  const problems: Failure["problems"] = [];
  const placements = paths.map(async (path): Promise<Placement[]> => {
    const isOwn = own.some((page) => page.path === path);
    const row = wanted.find((page) => page.path === path);
    const portable = ctx.parts("portables").find(({ kind }) => kind === row?.kind);
    try {
      const page = row?.content ? await portable?.render(ctx, row.content, siteUrl) : undefined;
      const former = formerAddresses(site, path);
      const moved = page && former.length > 0 ? { ...page, formerPaths: former } : page;
      return [{ path, address: addressOf(site, path), page: moved, own: isOwn }];
    } catch (error) {
      // A live page that cannot be read stays as the site has it.
      if (isOwn) problems.push({ path, message: messageOf(error) });
      return [];
    }
  });
  return { placements: (await Promise.all(placements)).flat(), problems };
}
