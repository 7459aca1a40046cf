import { addressOf } from "../base/addresses.ts";
import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { readArticle } from "../editorial/format/article-file.ts";
import { HERO_WIDTHS, imageName } from "../editorial/format/hero-sizes.ts";
import { withMarks } from "../editorial/format/overruled.ts";
import { livePage } from "../editorial/takedown.ts";
import { siteOf } from "../publish/inventory.ts";

export interface LiveArticle {
  site: { name: string; url: string; rehearsal: boolean };
  article: {
    url: string;
    title: string;
    description: string;
    category: string;
    keyword?: string;
    language: string;
    published: string;
    image: { url: string; alt: string } | null;
  };
}

/** What readers can see of the article at this path, and of its site. Undefined once it has left the site. */
export async function liveArticle(ctx: Context, path: string): Promise<LiveArticle | undefined> {
  const read = readArticle((await livePage(ctx, path))?.content ?? "");
  if (refused(read)) return undefined;
  const { url, name, imagesUrl, rehearsal } = await siteOf(ctx);
  const { title, description, category, keyword, language, published, image } = withMarks(read.meta);
  return {
    site: { name, url, rehearsal },
    article: {
      url: url + addressOf(ctx.settings.site, path),
      title,
      description,
      category,
      keyword,
      language,
      published,
      image: image && imagesUrl ? { url: `${imagesUrl}/${imageName(image.id, HERO_WIDTHS[0])}`, alt: image.alt } : null,
    },
  };
}
