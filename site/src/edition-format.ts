import type { FrontMatter } from "../../core/editorial/format/front-matter.ts";
import type { Section } from "../../core/editorial/format/render-page.ts";
import type { OwnPage, ProfilePage } from "../../core/publish/page-formats.ts";
import type { SnapshotHead } from "../../core/publish/snapshot-format.ts";

interface Imported {
  /** Set on a post that has moved in from another blog. It is its authors' own, and no AI wrote or checked it. */
  imported?: true;
}

/** An article as lists have it. After a renaming, `path` is the new address and `meta.slug` the first. */
export interface Story {
  path: string;
  /** Changes when anything of the article does. */
  version: string;
  /** A title or description that was overruled ends in its mark, and only such a one is among the `evidence`. */
  meta: Omit<FrontMatter, "sources"> & Imported;
  /** The other addresses of an imported post, as in a URL. */
  formerPaths?: string[];
  /** The address or the id of each source. */
  sourceKeys: string[];
}

/** An article with its body, its sources and all its evidence. */
export interface FullStory extends Story {
  meta: FrontMatter & Imported;
  html: string;
  /** Empty in a short article. */
  contents: Section[];
  /** For each citation of the body, the numbers of the references that it names. */
  cites: number[][];
}

export type Profile = ProfilePage & { path: string };

/** An own page, from `pages/NAME.md`. */
export type Page = OwnPage & { path: string };

export interface Report {
  path: string;
  day: string;
  title: string;
  markdown: string;
}

/** The long texts, which are read and rendered only for a page that is not kept. */
export interface Bodies {
  story(story: Story): Promise<FullStory>;
  page(page: Page): string;
  report(report: Report): string;
}

/** Everything that the site is built from. Stories and reports come newest first. */
export interface Edition extends SnapshotHead {
  stories: Story[];
  profiles: Profile[];
  /** In the order of the menu. */
  pages: Page[];
  reports: Report[];
  redirects: Record<string, string>;
  /** The Markdown of the head, rendered. */
  html: { blocks: string[]; rules: string[]; imprint: string; privacy: string };
}
