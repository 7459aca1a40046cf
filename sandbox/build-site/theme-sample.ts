import { withMarks } from "../../core/editorial/format/overruled.ts";
import { renderPage } from "../../core/editorial/format/render-page.ts";
import { sampleArticle } from "../../core/editorial/format/sample-article.ts";
import { parseBody } from "../../core/editorial/format/syntax-tree.ts";
import type { BuildResult } from "../../core/publish/snapshot-format.ts";
import type { Edition, FullStory } from "../../site/src/edition-format.ts";
import { nothingKept } from "./kept.ts";
import { writePages } from "./write-pages.ts";

const TITLE = "Sample library opens on Sundays";

function sampleStory({ language, url, categories }: Edition["site"]): FullStory {
  const { meta, body } = sampleArticle({
    title: TITLE,
    language,
    category: categories[0]?.slug ?? "news",
    corrections: [{ date: "2027-03-02T08:00:00Z", text: "The sample named the wrong day." }],
    evidence: [
      { markers: [0], quotes: [], overruled: { place: "body", text: "The sample library now opens on Sundays" } },
      { markers: [], quotes: [], overruled: { place: "title", text: TITLE } },
    ],
  });
  const { html } = renderPage(parseBody(body), meta, { siteUrl: url });
  return {
    path: "/_sample/",
    version: "sample",
    sourceKeys: [],
    meta: withMarks(meta),
    html,
    contents: [],
    cites: [[1]],
  };
}

/**
 * Renders one article that has a correction and overruled statements, and gives what is wrong with its page.
 * Otherwise a theme's fault would show only on the night that a correction has to go out.
 */
export async function trySample(real: Edition): Promise<BuildResult["problems"]> {
  const story = sampleStory(real.site);
  const { failed } = await writePages({
    edition: { ...real, stories: [...real.stories, story] },
    bodiesFor: () => ({ story: async () => story, page: () => "", report: () => "" }),
    siteDir: "sample",
    files: [],
    kept: nothingKept(),
    only: story.path,
  });
  return failed.map(({ message }) => ({ path: "/", message: `${message} (Found with a sample article.)` }));
}
