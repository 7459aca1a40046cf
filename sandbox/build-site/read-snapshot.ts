import { open } from "node:fs/promises";
import { z } from "zod";
import { withoutPrivateDetails } from "../../core/directory/profiles/private-details.ts";
import { aliasPage, profilePage, reportPage } from "../../core/publish/page-formats.ts";
import type { BuildResult, SnapshotHead, SnapshotPage } from "../../core/publish/snapshot-format.ts";
import type { Edition, Story } from "../../site/src/edition-format.ts";
import { sectionPaths } from "../../site/src/sections.ts";
import { addressesOf } from "./addresses.ts";
import type { Searchable } from "./index-pages.ts";
import { proseHtml } from "./prose.ts";
import { storyOf } from "./story.ts";

type Problems = BuildResult["problems"];

const KINDS = ["article", "profile", "report", "alias"];

async function readLines(file: string): Promise<{ head: SnapshotHead; pages: SnapshotPage[] }> {
  await using snapshot = await open(file);
  const lines = [];
  for await (const line of snapshot.readLines()) if (line !== "") lines.push(JSON.parse(line));
  const [head, ...pages] = lines;
  if (!head?.site) throw new Error(`${file} does not start with the release and the site's settings`);
  return { head, pages };
}

function misfits(pages: SnapshotPage[]): Problems {
  return [...Map.groupBy(pages, ({ path }) => path)].flatMap(([path, [page, twin]]) => {
    if (twin) return [{ path, message: "the snapshot holds this path twice" }];
    return page && !KINDS.includes(page.kind)
      ? [{ path, message: `the site has no pages of kind "${page.kind}"` }]
      : [];
  });
}

/** Checks and renders every page of a snapshot. Faults of single pages are returned; a damaged snapshot throws. */
export async function readSnapshot(
  file: string,
): Promise<{ edition: Edition; searchable: Searchable[]; problems: Problems }> {
  const { head, pages } = await readLines(file);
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
  const profiles = site.directory ? parsed("profile", profilePage) : [];
  const reports = system ? parsed("report", reportPage).reverse() : [];
  const { servedAt, redirects, orphans } = addressesOf(articles, parsed("alias", aliasPage));
  const paths = [...articles, ...profiles, ...reports].map(({ path }) => path);
  const present = new Set([...sectionPaths(head), ...paths, ...servedAt.values(), ...Object.keys(redirects)]);
  const withdrawn = (path: string) =>
    !present.has(path) && (orphans.has(path) || /^\/(directory|system|agent-activity|propose|imprint)\//.test(path));

  const stories = articles.flatMap((page) => {
    const story = storyOf(page, site, withdrawn);
    if (!Array.isArray(story)) return [{ ...story, path: servedAt.get(page.path) ?? page.path }];
    problems.push(...story.map((message) => ({ path: page.path, message })));
    return [];
  });
  const html = (markdown = "") => proseHtml(markdown, site.url, present);
  const edition = {
    ...head,
    stories: stories.sort(newestFirst).map(({ text: _text, ...story }) => story),
    profiles,
    reports: reports.map(({ markdown, ...report }) => ({ ...report, html: html(withoutPrivateDetails(markdown)) })),
    redirects,
    html: {
      blocks: site.blocks?.map(({ text }) => html(text)) ?? [],
      rules: system?.rules.map(html) ?? [],
      imprint: html(site.imprint),
      privacy: html(site.privacy),
    },
  };
  const searchable = [
    ...stories.toReversed().map(({ path, meta, text }) => ({
      path,
      title: meta.title,
      texts: [meta.description, text, ...(meta.corrections ?? []).map((correction) => correction.text)],
    })),
    ...profiles.map(({ path, name, description, category, city, text }) => ({
      path,
      title: name,
      texts: [description, category, city, text],
    })),
  ];
  return { edition, searchable, problems };
}

function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : 1;
}

function newestFirst(a: Story, b: Story): number {
  return Date.parse(b.meta.published) - Date.parse(a.meta.published) || byPath(a, b);
}
