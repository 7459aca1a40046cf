import { z } from "zod";
import { pathsBehind } from "../../core/base/addresses.ts";
import { withoutPrivateDetails } from "../../core/directory/profiles/private-details.ts";
import { aliasPage, ownPage, profilePage, reportPage } from "../../core/publish/page-formats.ts";
import type { BuildResult, SnapshotPage } from "../../core/publish/snapshot-format.ts";
import type { Edition, Page, Story } from "../../site/src/edition-format.ts";
import { sectionPaths } from "../../site/src/sections.ts";
import { addressesOf } from "./addresses.ts";
import type { Searchable } from "./index-pages.ts";
import { renderOwnPage } from "./own-page.ts";
import { proseHtml } from "./prose.ts";
import type { Snapshot } from "./read-snapshot.ts";
import { type Draft, draftOf, storyOf } from "./story.ts";

type Problems = BuildResult["problems"];

const KINDS = ["article", "profile", "report", "alias", "page"];

function misfits(pages: SnapshotPage[]): Problems {
  return [...Map.groupBy(pages, ({ path }) => path)].flatMap(([path, [page, twin]]) => {
    if (twin) return [{ path, message: "the snapshot holds this path twice" }];
    return page && !KINDS.includes(page.kind)
      ? [{ path, message: `the site has no pages of kind "${page.kind}"` }]
      : [];
  });
}

/** Under the pattern `/:slug/`, an article or a profile can have the address of an own page. */
function clashes(servedAt: Map<string, string>, others: string[]): Problems {
  const taken = new Set(others);
  return [...servedAt]
    .filter(([, address]) => taken.has(address))
    .flatMap((both) =>
      both.map((path) => ({ path, message: `${both[0]} and an own page would both be at ${both[1]}` })),
    );
}

/** Checks and renders every page of a snapshot, and hands each to `index` as soon as it can. */
export async function editionOf(
  { head, pages }: Snapshot,
  index: (page: Searchable) => Promise<void>,
): Promise<{ edition: Edition; problems: Problems; storedAt: Map<string, string> }> {
  const { site, system } = head;
  const problems = misfits(pages);
  const ofKind = (kind: string) => pages.filter((page) => page.kind === kind).sort(byPath);
  const parsed = <T>(kind: string, schema: z.ZodType<T>) =>
    ofKind(kind).flatMap(({ path, content }) => {
      const { data, error } = schema.safeParse(JSON.parse(content));
      if (error) problems.push({ path, message: z.prettifyError(error) });
      return data ? [{ ...data, path }] : [];
    });

  const articles = ofKind("article");
  const stored = site.directory ? parsed("profile", profilePage) : [];
  const reports = system ? parsed("report", reportPage).reverse() : [];
  const { servedAt, redirects, orphans } = addressesOf(site, [...articles, ...stored], parsed("alias", aliasPage));
  const profiles = stored.map((profile) => ({ ...profile, path: servedAt.get(profile.path) ?? profile.path }));
  const written = parsed("page", ownPage);
  const paths = [...reports, ...written].map(({ path }) => path);
  problems.push(...clashes(servedAt, paths));
  const present = new Set([...sectionPaths(head), ...paths, ...servedAt.values(), ...Object.keys(redirects)]);
  const withdrawn = (address: string) =>
    !present.has(address) &&
    pathsBehind(site, address).some(
      (path) =>
        path !== address || orphans.has(path) || /^\/(directory|system|agent-activity|propose|imprint)\//.test(path),
    );

  const sound = <T extends object>({ path }: { path: string }, read: T | string[]): T[] => {
    if (!Array.isArray(read)) return [read];
    problems.push(...read.map((message) => ({ path, message })));
    return [];
  };

  const stories: Story[] = [];
  // The index numbers its pages. With the oldest first, a new article leaves most of its files as they are.
  const drafts = articles.flatMap((page) => sound(page, draftOf(page))).sort(oldestFirst);
  for (const draft of drafts) {
    const path = servedAt.get(draft.path) ?? draft.path;
    for (const { text, ...story } of sound(draft, storyOf(draft, site, withdrawn))) {
      const { meta } = story;
      stories.push({ ...story, path });
      const corrections = (meta.corrections ?? []).map((correction) => correction.text);
      await index({ path, title: meta.title, texts: [meta.description, text, ...corrections] });
    }
  }
  for (const { path, name, description, category, city, text, fields } of profiles) {
    const own = (site.directory?.fields ?? []).flatMap((field) => fields[field.name] ?? []).join(", ");
    await index({ path, title: name, texts: [description, category, city, own, text] });
  }

  const ownPages: Page[] = [];
  for (const { markdown, ...page } of written.sort((a, b) => (a.order ?? 0) - (b.order ?? 0))) {
    const { html, text } = renderOwnPage(markdown, site, present);
    ownPages.push({ ...page, html });
    await index({ path: page.path, title: page.title, texts: [page.description, text] });
  }

  const html = (markdown = "") => proseHtml(markdown, site, present);
  const edition = {
    ...head,
    stories: stories.reverse(),
    profiles,
    pages: ownPages,
    reports: reports.map(({ markdown, ...report }) => ({ ...report, html: html(withoutPrivateDetails(markdown)) })),
    redirects,
    html: {
      blocks: site.blocks?.map(({ text }) => html(text)) ?? [],
      rules: system?.rules.map(html) ?? [],
      imprint: html(site.imprint),
      privacy: html(site.privacy),
    },
  };
  return { edition, problems, storedAt: new Map(servedAt.entries().map(([path, address]) => [address, path])) };
}

function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : 1;
}

function oldestFirst(a: Draft, b: Draft): number {
  return Date.parse(a.meta.published) - Date.parse(b.meta.published) || byPath(b, a);
}
