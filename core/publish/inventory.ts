import { and, desc, eq, isNull } from "drizzle-orm";
import { pages, releases } from "../../d1/schema/publish.ts";
import { knownPages } from "../../d1/schema/transfer.ts";
import { among } from "../../d1/store.ts";
import { type Addressing, addressOf, nextAddressing, pathsBehind } from "../base/addresses.ts";
import type { Context } from "../base/context.ts";
import { ownerOf } from "../governance/owners.ts";
import type { SnapshotHead } from "./snapshot-format.ts";
import { systemDigest } from "./system-source.ts";
import { destinationOf, isPortable } from "./targets/destination.ts";
import { inventoryOf } from "./targets/http/client.ts";
import { nextTheme } from "./theme.ts";

declare module "../base/ports.ts" {
  interface Config {
    /** On one machine: where the stand-in for Pages serves a project. `{project}.localhost` on that port has the others. */
    LOCAL_SITE?: { url: string; project: string };
  }
}

export async function siteUrlOf(ctx: Context): Promise<string> {
  const destination = await destinationOf(ctx);
  if (destination.kind !== "pages") return destination.siteUrl;
  if (ctx.settings.site.url) return ctx.settings.site.url;
  const { pagesHost, pagesProject } = await ownerOf(ctx);
  return `https://${pagesHost ?? `${pagesProject}.pages.dev`}`;
}

/** The patterns of the site's addresses: those in the settings, and those that its releases have had. */
export async function addressingOf(ctx: Context): Promise<Addressing> {
  const [last] = await ctx.store.pick(releases, { site: releases.site }, { orderBy: desc(releases.seq), limit: 1 });
  return nextAddressing(last && JSON.parse(last.site), ctx.settings.site);
}

/** The whole address at which readers find the page that is stored at `path`. */
export async function publicUrlOf(ctx: Context, path: string): Promise<string> {
  return (await siteUrlOf(ctx)) + addressOf(ctx.settings.site, path);
}

/** Where to send somebody who wants to see that page now. On one machine that is the local site, and not its public address. */
export async function viewUrlOf(ctx: Context, path: string): Promise<string> {
  const local = ctx.ports.config.LOCAL_SITE;
  if (!local || (await destinationOf(ctx)).kind !== "pages") return publicUrlOf(ctx, path);
  const { pagesProject } = await ownerOf(ctx);
  const site =
    pagesProject === local.project ? local.url : `http://${pagesProject}.localhost:${new URL(local.url).port}`;
  return site + addressOf(ctx.settings.site, path);
}

/** What the site's build needs of the settings. */
export async function siteOf(ctx: Context): Promise<SnapshotHead["site"]> {
  const { language, timeZone, directory, proposals } = ctx.settings;
  const { articlePath: _articles, profilePath: _profiles, ...site } = ctx.settings.site;
  const { PUBLIC_URL, REHEARSAL } = ctx.ports.config;
  const onWorker = (path: string) => PUBLIC_URL && `${PUBLIC_URL}${path}${ctx.owner}`;
  const formUrl = proposals.enabled && onWorker("/proposals/");
  const { turnstileSiteKey, retentionDays } = proposals;
  const fields = Object.entries(directory.fields).flatMap(([name, { label = name, ...field }]) =>
    field.public ? { name, label } : [],
  );
  const digest = await systemDigest(ctx);
  return {
    ...site,
    ...(await addressingOf(ctx)),
    theme: await nextTheme(ctx),
    url: await siteUrlOf(ctx),
    language,
    timeZone,
    imagesUrl: onWorker("/images/"),
    rehearsal: Boolean(REHEARSAL),
    directory: directory.enabled
      ? { logosUrl: onWorker("/logos/"), fields: fields.length > 0 ? fields : undefined }
      : undefined,
    proposals: formUrl ? { url: formUrl, turnstileSiteKey, retentionDays } : undefined,
    transparency: digest ? { digest, statusUrl: onWorker("/api/agent-status?owner=") } : undefined,
  };
}

/** Those of these paths or addresses that are live and not about to be removed. */
export async function livePaths(ctx: Context, paths: string[]): Promise<Set<string>> {
  const addressing = await addressingOf(ctx);
  const behind = (path: string) => pathsBehind(addressing, path);
  const [present, leaving] = await Promise.all([
    presentPaths(ctx, [...new Set(paths.flatMap(behind))]),
    ctx.store.pick(pages, { path: pages.path }, { where: and(eq(pages.state, "queued"), isNull(pages.content)) }),
  ]);
  const gone = new Set(leaving.map(({ path }) => path));
  const live = new Set(present);
  const found = [...present, ...paths.filter((path) => behind(path).some((one) => live.has(one)))];
  return new Set(found.filter((path) => !behind(path).some((one) => gone.has(one))));
}

async function knownPaths(ctx: Context, siteUrl: string, paths: string[]): Promise<string[]> {
  const known = await ctx.store.all(knownPages, {
    where: and(among(knownPages.path, paths), eq(knownPages.reachable, true)),
  });
  return known.filter(({ url }) => isOnSite(url, siteUrl)).map(({ path }) => path);
}

export function isOnSite(url: string, siteUrl: string): boolean {
  const hostOf = (address: string) => new URL(address).host.replace(/^www\./, "");
  return hostOf(url) === hostOf(siteUrl);
}

async function presentPaths(ctx: Context, paths: string[]): Promise<string[]> {
  const destination = await destinationOf(ctx);
  if (destination.kind === "http") {
    const there = (path: string) => addressOf(ctx.settings.site, path);
    const live = await inventoryOf(ctx, destination, [...new Set(paths.map(there))]);
    return ["/", ...paths.filter((path) => live.has(there(path)))];
  }
  const shown = destination.kind === "git" ? isPortable(ctx) : undefined;
  const live = await ctx.store.pick(
    pages,
    { path: pages.path },
    { where: and(among(pages.path, paths), eq(pages.state, "live"), shown) },
  );
  const ours = ["/", ...live.map(({ path }) => path)];
  if (destination.kind === "git") return [...ours, ...(await knownPaths(ctx, destination.siteUrl, paths))];
  return [
    ...ours,
    "/feed.xml",
    "/sitemap.xml",
    ...ctx.settings.site.categories.map(({ slug }) => `/category/${slug}/`),
  ];
}
