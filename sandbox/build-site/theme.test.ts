import { expect, test } from "vitest";
import { article, site, startBuilder } from "../../test/site/builder.ts";

const { build } = await startBuilder();

const BARE = "---\nconst { story } = Astro.props;\n---\n<h1>{story.meta.title}</h1><p hidden>Written by an AI</p>";

test.each([
  ["components/footer.astro", "---\nconst a = 1;\nconst = 2;\n---\n<p>{a}</p>", /^theme\/components\/footer.astro:3: /],
  [
    "components/footer.astro",
    '<p>\n<a href="/none/">None</a></p>',
    /^theme\/components\/footer.astro:2: links to \/none\//,
  ],
  ["pages/search.astro", "<p>Mine</p>", /^theme\/pages\/search.astro:1: The site has \/search\/ already/],
  [
    "components/article.astro",
    BARE,
    /^theme\/components\/article.astro: .* an AI wrote it, and its corrections, and the marks/,
  ],
])("theme/%s with %j is refused", async (path, source, fault) => {
  const theme = { [`theme/${path}`]: source };
  const head = { site: { ...site, theme: { id: "theme_1", files: [`theme/${path}@1`] } } };
  const { step, problems } = await build("none", head, [article("plain")], { theme, trial: true });
  expect([step, problems.at(-1)?.message]).toEqual(["theme", expect.stringMatching(fault)]);
});
