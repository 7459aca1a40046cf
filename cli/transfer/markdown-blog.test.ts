import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { postsIn } from "./markdown-blog.ts";

const post = (fields = "") => `---\ntitle: Grüße\n${fields}\n---\nSome words.\n`;

async function read(files: Record<string, string | Uint8Array>, options = {}) {
  const dir = await mkdtemp(join(tmpdir(), "nightdesk-blog-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), content);
  }
  return Array.fromAsync(postsIn(dir, options));
}
const addresses = async (...given: Parameters<typeof read>) =>
  (await read(...given)).map(
    (found: any) => found.url?.replace("https://blog.example", "") ?? found.skipped ?? found.error,
  );

test("Jekyll: the date and title come from the name, categories from folders and front matter", async () => {
  const files = {
    "_posts/2020-03-04-First-Post.md": post("categories: news Local"),
    "_posts/2020-03-05-hidden.md": post("published: false"),
    "_posts/2020-03-06-moved.markdown": post("permalink: /elsewhere/"),
    "_posts/2020-03-07-late.html": post("date: 2020-03-08 23:30:00 -0800"),
    "_site/_posts/2020-01-01-built.md": post(),
    "travel/_posts/2021-01-02-trip.md": post("slug: away"),
  };
  expect(await addresses({ ...files, "_config.yml": "url: https://blog.example\nbaseurl: /b" })).toEqual([
    "/b/news/local/2020/03/04/First-Post.html",
    "It is a draft.",
    "/b/elsewhere/",
    "/b/2020/03/08/late.html",
    "/b/travel/2021/01/02/away.html",
  ]);
  expect((await addresses({ ...files, "_config.yml": "url: https://blog.example\npermalink: /:year/:slug/" }))[0]).toBe(
    "/2020/first-post/",
  );
});

test("Hugo: TOML and JSON front matter, bundles, permalinks by section", async () => {
  expect(
    await addresses({
      "hugo.toml": "baseURL = 'https://blog.example/'\n[permalinks.page]\nnews = '/:year/:month/:slug/'",
      "content/news/a.md": '+++\ntitle = "Big News!"\ndate = 2020-12-31T23:30:00-08:00\n+++\nText',
      "content/posts/My Trip/index.md": post(),
      "content/posts/_index.md": post(),
      "content/posts/b.md": '{\n  "title": "B",\n  "slug": "bee"\n}\nText',
      "content/posts/c.md": post("draft: true"),
    }),
  ).toEqual(["/2020/12/big-news/", "/posts/my-trip/", "It is no post.", "/posts/bee/", "It is a draft."]);
});

test("Astro: collections and pages, MDX without its code, and a pattern of one's own", async () => {
  const files = {
    "astro.config.mjs": "export default defineConfig({ site: 'https://blog.example' });",
    "src/content/blog/Using MDX.mdx":
      "---\ntitle: MDX\n---\nimport Box from './Box.astro';\n\n<Box>See [this](/a).</Box>",
    "src/pages/about.md": post(),
  };
  expect(await read(files)).toMatchObject([
    { url: "https://blog.example/blog/using-mdx/", text: "See [this] ." },
    { url: "https://blog.example/about/" },
  ]);
  expect((await addresses(files, { pattern: "/posts/:slug" }))[0]).toBe("/posts/using-mdx");
});

test("a post reads the same however it was saved, and a broken one is named without stopping the others", async () => {
  const saved = [
    post(),
    `\uFEFF${post()}`,
    post().replaceAll("\n", "\r\n"),
    Buffer.from(`\uFEFF${post()}`, "utf16le"),
    `\n${post()}`,
  ];
  const files = {
    ...Object.fromEntries(saved.map((content, n) => [`${n}.md`, content])),
    "x.md": "---\ntitle: [\n---\n",
    "y.md": "---\ntitle: Open",
  };
  expect(await read(files, { site: "https://blog.example" })).toMatchObject([
    ...saved.map(() => ({ title: "Grüße", text: "Some words." })),
    { file: "x.md", error: expect.any(String) },
    { file: "y.md", error: "its front matter is not closed" },
  ]);
  await expect(read(files)).rejects.toThrow("--site");
});

test("Hugo: removePathAccents and disablePathToLower shape an address as Hugo 0.111 does", async () => {
  const settings = "baseURL = 'https://blog.example/'\nremovePathAccents = true\n";
  const dated = (title: string) => `---\ntitle: ${title}\ndate: 2024-05-03\n---\n`;
  const files = {
    "content/Bücher/Öl.md": post(),
    "content/post/one.md": dated("Frische Brötchen für Zürich"),
    "content/post/two.md": dated("Łódź Straße"),
  };
  const paths = async (more: string) =>
    (await addresses({ ...files, "hugo.toml": `${settings}${more}[permalinks]\npost = '/post/:year/:slug/'` })).map(
      decodeURI,
    );
  expect(await paths("")).toEqual([
    "/bucher/ol/",
    "/post/2024/frische-brotchen-fur-zurich/",
    "/post/2024/łodz-straße/",
  ]);
  expect((await paths("disablePathToLower = true\n"))[0]).toBe("/Bucher/Ol/");
});
