import { execFile } from "node:child_process";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { settingsSchema } from "../../core/base/settings/settings.ts";
import { sampleArticle } from "../../core/editorial/format/sample-article.ts";
import { filesOf, markdownFile, releaseFile } from "../../core/publish/targets/git/files.ts";
import { portableOf } from "../../core/transfer/portable-article.ts";
import { ROOT, scratchDir } from "../support/desk.ts";

// Needs `hugo` and `jekyll`, which Debian has under those names.

const SITE = "https://blog.example";
const TITLE = 'No: "Łódź" <b>& {{ 1 }}';
const BODY = `It opens on Sundays [1], as [the other](/articles/other/) said. Type {{ site.title }}, {% raw %} or {{< x >}}.

## Hours

| Day | Hours |
|---|---|
| Sunday | 4 |
`;

const page = (title: string, image: string, body: string) =>
  `<!doctype html><meta charset="utf-8"><h1>${title}</h1><img id="hero" src=${image}><main>${body}</main>`;

/** The least that each generator needs, as a user would write it. */
const PROJECTS = {
  hugo: {
    command: ["hugo", "--destination", "out"],
    files: {
      "hugo.toml": `baseURL = "${SITE}/"`,
      "layouts/_default/single.html": page("{{ .Title }}", '"{{ .Params.image }}"', "{{ .Content }}"),
    },
  },
  jekyll: {
    command: ["jekyll", "build", "--destination", "out"],
    files: {
      "_config.yml": `url: ${SITE}`,
      "_layouts/post.html": page("{{ page.title }}", '"{{ page.image }}"', "{{ content }}"),
    },
  },
  astro: {
    command: [join(ROOT, "node_modules/.bin/astro"), "build", "--outDir", "out"],
    files: {
      "package.json": '{ "type": "module" }',
      "astro.config.mjs": 'export default { cacheDir: ".cache", vite: { cacheDir: ".cache/vite" } };',
      "src/content.config.ts": `import { defineCollection } from "astro:content";
        import { glob } from "astro/loaders";
        export const collections = { articles: defineCollection({ loader: glob({ pattern: "*.md", base: "src/content/articles" }) }) };`,
      "src/pages/articles/[slug].astro": `---
import { getCollection, render } from "astro:content";
export const getStaticPaths = async () => (await getCollection("articles")).map((entry) => ({ params: { slug: entry.id }, props: { entry } }));
const { entry } = Astro.props;
const { Content } = await render(entry);
---
${page("{entry.data.title}", "{entry.data.image}", "<Content />")}`,
    },
  },
};

function releasedFiles(generator: keyof typeof PROJECTS): Record<string, string> {
  const ctx: any = { settings: settingsSchema.parse({}), ports: { config: { PUBLIC_URL: SITE } }, owner: "main" };
  const destination: any = { generator };
  const published = "2024-03-01T08:00:00Z";
  const image = { id: "i_0123", alt: "A cover", origin: "cover" } as const;
  const articles = [
    sampleArticle({ slug: "sundays", title: TITLE, published, image }, BODY),
    sampleArticle({ slug: "other", published, image }),
  ];
  const files = articles.flatMap((article) => {
    const path = `/articles/${article.meta.slug}/`;
    const names = filesOf(destination, path);
    return [
      [names.text, markdownFile(generator, path, portableOf(ctx, article, SITE))],
      [names.image, "an image"],
    ];
  });
  return { ...Object.fromEntries(files), [releaseFile(destination)]: '{"release":"r1"}' };
}

test.each(["hugo", "jekyll", "astro"] as const)(
  "%s builds the Git target's files into whole pages",
  async (generator) => {
    const dir = await scratchDir();
    const { command, files } = PROJECTS[generator];
    for (const [name, text] of Object.entries({ ...files, ...releasedFiles(generator) })) {
      await mkdir(dirname(join(dir, name)), { recursive: true });
      await writeFile(join(dir, name), text);
    }
    if (generator === "astro") await symlink(join(ROOT, "node_modules"), join(dir, "node_modules"));
    // Vitest's own variables would put Astro's Vite into test mode.
    const env = {
      PATH: process.env.PATH,
      HOME: dir,
      LANG: "C.UTF-8",
      ASTRO_TELEMETRY_DISABLED: "1",
      ASTRO_DISABLE_UPDATE_CHECK: "true",
    };
    await promisify(execFile)(command[0], command.slice(1), { cwd: dir, env });

    const served = (path: string) => readFile(join(dir, "out", path.replace(/\/$/, "/index.html")), "utf8");
    const { document } = parseHTML(await served("/articles/sundays/"));
    const all = (selector: string) => [...document.querySelectorAll(selector)];
    expect(all("h1").map((one) => one.textContent)).toEqual([TITLE]);
    expect(
      all("main a")
        .map((one) => [one.textContent, one.getAttribute("href")])
        .slice(0, 2),
    ).toEqual([
      ["[1]", "https://library.example/hours"],
      ["the other", "/articles/other/"],
    ]);
    expect(all("main")[0].textContent).toContain("Type {{ site.title }}, {% raw %} or {{< x >}}.");
    expect(all("main")[0].textContent).toContain("An AI wrote");
    expect(all("h2").map((one) => one.textContent)).toEqual(["Hours", "Sources"]);
    expect(all("td").map((one) => one.textContent)).toEqual(["Sunday", "4"]);
    expect(await served("/articles/other/")).toContain("Sample library opens on Sundays");
    expect(await served(all("#hero")[0].getAttribute("src"))).toBe("an image");
    expect(await served("/nightdesk/release.json")).toBe('{"release":"r1"}');
  },
);
