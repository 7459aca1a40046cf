import type { Reference } from "../../core/editorial/format/front-matter.ts";
import { listedSources } from "../../core/editorial/format/references.ts";
import { categoryOf, heroOf, site } from "./edition.ts";
import type { FullStory, Profile } from "./edition-format.ts";

const publisher = { "@type": "Organization", name: site.name, url: `${site.url}/` };

export function doiUrl(doi: string): string {
  return `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
}

/** Where a reader finds a source. An owner's file has no address. */
export function sourceUrl({ url, doi }: Reference): string | undefined {
  return url ?? (doi && doiUrl(doi));
}

/** JSON-LD for the home page. */
export function siteData(): string {
  return jsonLd({ ...publisher, "@type": "WebSite", description: site.tagline, inLanguage: site.language });
}

/** JSON-LD for an article. `digitalSourceType` is how schema.org says that a model made it. */
export function storyData({ path, meta }: FullStory): string {
  const person = (credit: object) => ({ "@type": "Person", ...credit });
  const url = site.url + path;
  return jsonLd({
    "@type": "NewsArticle",
    // schema.org has `reviewedBy` on the page, and not on the article.
    mainEntityOfPage: meta.reviewers ? { "@type": "WebPage", "@id": url, reviewedBy: meta.reviewers.map(person) } : url,
    headline: meta.title,
    alternativeHeadline: meta.searchTitle,
    description: meta.description,
    inLanguage: meta.language,
    articleSection: categoryOf(meta.category)?.name,
    keywords: meta.keyword,
    datePublished: meta.published,
    dateModified: meta.updated ?? meta.published,
    image: heroOf(meta)?.src,
    correction: meta.corrections
      ?.filter(({ update }) => !update)
      .map(({ date, text }) => ({
        "@type": "CorrectionComment",
        datePublished: date,
        text,
      })),
    author: meta.authors ? [...meta.authors.map(person), publisher] : publisher,
    publisher,
    digitalSourceType: "https://schema.org/TrainedAlgorithmicMediaDigitalSource",
    citation: [...listedSources(meta).values()].map((source) => ({
      "@type": "CreativeWork",
      name: source.title,
      url: sourceUrl(source),
    })),
  });
}

/** JSON-LD for an imported post, which is its authors' own. */
export function postData({ path, meta }: FullStory): string {
  return jsonLd({
    "@type": "BlogPosting",
    mainEntityOfPage: site.url + encodeURI(path),
    headline: meta.title,
    description: meta.description,
    inLanguage: meta.language,
    datePublished: meta.published,
    dateModified: meta.updated ?? meta.published,
    author: meta.authors?.length ? meta.authors.map(({ name }) => ({ "@type": "Person", name })) : publisher,
    publisher,
  });
}

/** JSON-LD for a profile. */
export function profileData({ name, website, description, city, updated }: Profile): string {
  const address = city ? { "@type": "PostalAddress", addressLocality: city } : undefined;
  const about = { "@type": "Organization", name, url: website ?? undefined, description: description ?? undefined };
  return jsonLd({ "@type": "ProfilePage", dateModified: updated, publisher, mainEntity: { ...about, address } });
}

// An unescaped "<" could end the script element that holds the data.
function jsonLd(data: object): string {
  return JSON.stringify({ "@context": "https://schema.org", ...data }).replaceAll("<", "\\u003c");
}
