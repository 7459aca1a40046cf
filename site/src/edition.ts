import { articlePath } from "../../core/editorial/format/article-path.ts";
import { dayFormat } from "../../core/editorial/format/days.ts";
import { HERO_HEIGHT, HERO_WIDTHS, imageName } from "../../core/editorial/format/hero-sizes.ts";
import type { Bodies, Edition, FullStory, Page, Report, Story } from "./edition-format.ts";
import { handover } from "./handover.ts";
import { sectionPaths } from "./sections.ts";
import { systemWordingFor } from "./system-wording.ts";
import { wordingFor } from "./wording.ts";

const { edition } = handover;
if (!edition) throw new Error("The site was given no edition.");

export const { release, site, system, stories, profiles, pages, reports, html } = edition;
export const words = wordingFor(site.language);
export const systemWords = systemWordingFor(site.language);

function bodies(): Bodies {
  if (!handover.bodies) throw new Error("A body can be read in a page, but not in getStaticPaths.");
  return handover.bodies;
}

export const fullStory = (story: Story): Promise<FullStory> => bodies().story(story);
export const pageHtml = (page: Page): string => bodies().page(page);
export const reportHtml = (report: Report): string => bodies().report(report);

type Category = Edition["site"]["categories"][number];

/** Undefined once the owner has removed the category; its articles stay, without the label. */
export function categoryOf(slug: string): Category | undefined {
  return site.categories.find((category) => category.slug === slug);
}

export { categoryPath } from "./sections.ts";

export const sections = sectionPaths(edition);
export const hasPosts = stories.some(({ meta }) => meta.imported);
export const hasImprint = sections.includes("/imprint/");
export const logoUrl = site.logo?.startsWith("<") ? "/favicon.svg" : site.logo;

const byFirstPath = new Map(stories.map((story) => [articlePath(story.meta.slug), story]));

/** The story that was first published at this path, if it is on the site. */
export function storyAt(path: string | null): Story | undefined {
  return byFirstPath.get(path ?? "");
}

export function isInterview({ meta }: Story): boolean {
  return meta.desk === "interviews";
}

export const dayOf = dayFormat(site.language, site.timeZone);

/** The attributes of a story's hero image, if it has one. */
export function heroOf({
  image,
}: Story["meta"]): { src: string; srcset: string; width: number; height: number } | undefined {
  if (!image || !site.imagesUrl) return undefined;
  const urlOf = (width: number) => `${site.imagesUrl}/${imageName(image.id, width)}`;
  const srcset = HERO_WIDTHS.map((width) => `${urlOf(width)} ${width}w`).join(", ");
  return { src: urlOf(HERO_WIDTHS[0]), srcset, width: HERO_WIDTHS[0], height: HERO_HEIGHT };
}
