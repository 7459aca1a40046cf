import { mkdir, symlink, truncate, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { servedPath } from "../../../core/transfer/posts/format.ts";
import { scratchDir } from "../../../test/support/desk.ts";
import { momentOf } from "./post.ts";
import { prepare } from "./prepare.ts";
import { MAX_EXPORT_BYTES, readArchive } from "./read-archive.ts";
import { SAMPLE_BLOG, sampleWxr } from "./sample-export.ts";

async function folder(files: Record<string, string | Buffer>) {
  const dir = await scratchDir();
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), content);
  }
  return dir;
}

async function read(source: string, options = {}): Promise<any[]> {
  return (await readArchive(source, options)).map((entry: any) => {
    if (!entry.post) return entry.skipped ?? entry.error;
    const { images, finish } = prepare(entry.post, new Set());
    const { post, notes } = finish(new Map(images.map((one) => [one, { name: "kept" }])));
    return { ...post, notes, images };
  });
}
const readExport = async (text: string | Buffer, options = {}) =>
  read(join(await folder({ export: text }), "export"), options);

test("WordPress: only published, public posts come, without comments and mail addresses", async () => {
  const field = (key: string, value: string) =>
    `<wp:postmeta><wp:meta_key>${key}</wp:meta_key><wp:meta_value>${value}</wp:meta_value></wp:postmeta>`;
  const found = await readExport(
    sampleWxr(
      [
        { first: "<wp:status>private</wp:status>" },
        { first: "<wp:post_password>secret</wp:post_password>" },
        { first: field("_jetpack_newsletter_access", "paid_subscribers") },
        { html: "Teaser [members]Secret[/members]" },
        { first: "<wp:post_date_gmt>2999-01-01 00:00:00</wp:post_date_gmt>" },
        { first: `${field("_jetpack_newsletter_access", "everybody")}<wp:comment>bob@reader.example</wp:comment>` },
        { first: "<dc:creator>eve@old-blog.example</dc:creator>" },
      ].map((item, n) => ({ path: `/p${n}/`, ...item })),
    ),
  );
  expect(found).toMatchObject([
    "It is not published: its status is private.",
    "It has a password.",
    "It is for members.",
    "It is for members.",
    "Its day has not come yet.",
    { authors: ["Ada Sample"], published: "2020-03-04T10:00:00.000Z", notes: ["Its comments (1) are left out."] },
    { authors: [] },
  ]);
  expect(JSON.stringify(found)).not.toContain("@");
});

test("WordPress: paragraphs and captions are made, and what runs or embeds is named and goes", async () => {
  const html = `One [sic]\nline <a href="javascript:x()" onclick="x()">here</a>.\n\n[caption id="1"]<a href="/a.png"><img alt="a > b" src="/a.png"></a> A caption[/caption]

[gallery ids="1"]<script>x()</script><iframe src="https://video.example/1"></iframe>\n\n<pre>a\n\n[b c=1]</pre>`;
  const [post] = await readExport(sampleWxr([{ path: "/?p=0", html }]));
  expect(post).toMatchObject({ url: `${SAMPLE_BLOG}/post-0/`, images: [`${SAMPLE_BLOG}/a.png`] });
  expect(post.html).toBe(`<p>One [sic]<br>line <a>here</a>.</p>
<figure><img alt="a > b" src="/_image/kept"><figcaption> A caption</figcaption></figure>
<p><a href="https://video.example/1">https://video.example/1</a></p>
<pre>a\n\n[b c=1]</pre>`);
  expect(post.notes.join(" ")).toMatch(/\[gallery\].*\?p=0.*<script> is left out.*<iframe> became a link/);
});

test("Ghost: members' posts and parts stay behind, and a pattern gives the address", async () => {
  const post = (slug: string, more = {}) => ({
    id: slug,
    slug,
    title: slug,
    status: "published",
    published_at: "2021-03-16 12:39:14",
    html: "<p>Open</p>",
    ...more,
  });
  const gated = "<p>Open</p><!--kg-gated-block:begin nonMember:false --><p>Secret</p><!--kg-gated-block:end-->";
  const posts = [post("a", { visibility: "paid" }), post("b", { status: "sent" }), post("c", { html: gated })];
  const json = JSON.stringify({ db: [{ data: { posts } }] });
  expect(await readExport(json, { site: SAMPLE_BLOG, pattern: "/:year/:slug/" })).toMatchObject([
    "It is for members.",
    "It is not published: its status is sent.",
    { url: `${SAMPLE_BLOG}/2021/c/`, html: "<p>Open</p>", notes: ["A part for members is left out."] },
  ]);
  await expect(readExport(json)).rejects.toThrow("--site");
});

test("Markdown: images come from the blog's folder and from nowhere else on the machine", async () => {
  const body = `# Trip\n\n![a](a.png) ![b](/b.png) ![c](../../../../secret.png) ![d](link.png) [next]({{< ref "next.md" >}}) {{< tweet 1 >}} \`{{ code }}\``;
  const dir = await folder({
    "secret.png": "x",
    "blog/hugo.toml": `baseURL = '${SAMPLE_BLOG}/'`,
    "blog/static/b.png": "x",
    "blog/content/posts/trip/a.png": "x",
    "blog/content/posts/trip/index.md": `---\ntitle: Trip\ndate: 2020-03-04T23:30:00-08:00\nauthor: Ada Sample <ada@old-blog.example>\naliases: [/old]\n---\n${body}`,
    "blog/content/posts/next.md": "---\ntitle: Next\ndate: 2020-03-05\npassword: x\n---\n",
  });
  await symlink(join(dir, "secret.png"), join(dir, "blog/content/posts/trip/link.png"));
  const [next, trip] = await read(join(dir, "blog"));
  expect(next).toBe("It is protected.");
  expect(trip).toMatchObject({ published: "2020-03-05T07:30:00.000Z", authors: ["Ada Sample"], formerPaths: ["/old"] });
  expect(trip.images.map((one: string) => one.replace(/.*\/blog\//, ""))).toEqual([
    "content/posts/trip/a.png",
    "static/b.png",
    `${SAMPLE_BLOG}/secret.png`,
    `${SAMPLE_BLOG}/posts/trip/link.png`,
  ]);
  expect(trip.html).toMatch(/^\s*<p>.*<a href="\/posts\/next\/">next<\/a> +<code>\{\{ code \}\}<\/code>/);
  expect(trip.notes).toContain('The template tag "tweet" is left out.');
});

test("Markdown: Liquid is filled in for Jekyll, and is text elsewhere", async () => {
  const post =
    "---\ntitle: A\n---\n[b]({% post_url 2020-03-04-a %}){: .wide} {{ page.x }} {% raw %}{{ y }}{% endraw %}";
  const dir = await folder({ "_config.yml": `url: ${SAMPLE_BLOG}`, "_posts/2020-03-04-a.md": post });
  expect((await read(dir))[0].html).toBe('<p><a href="/2020/03/04/a.html">b</a>  {{ y }}</p>');
  expect((await read(join(dir, "_posts"), { site: SAMPLE_BLOG }))[0].html).toContain("{{ page.x }}");
});

test.each([
  ["2020-03-08 23:30:00 -0800", "2020-03-09T07:30:00.000Z"],
  ["2020-3-4", "2020-03-04T12:00:00.000Z"],
  ["Jul 08 2022", "2022-07-08T12:00:00.000Z"],
  ["Thu, 15 Jan 2026 08:30:00 +0000", "2026-01-15T08:30:00.000Z"],
  ["04.03.2020", undefined],
])("the date %s is %s", (text, moment) => expect(momentOf(text)?.toISOString()).toBe(moment));

const WHOLE = sampleWxr([{ path: "/a/" }, { path: "/b/" }]);

test.each([
  [WHOLE.slice(0, WHOLE.lastIndexOf("<item>")), "cut off"],
  [WHOLE.slice(0, WHOLE.lastIndexOf("A sample")), "cut off"],
  [WHOLE.replace("</item>", ""), "<item> is not closed"],
  [WHOLE + WHOLE, "several exports"],
  ["<rss><channel></channel></rss>", "no export of WordPress"],
  ['{"db":[{"data":{"posts":[', "JSON"],
  ['{"posts":[]}', "no export of Ghost"],
  ["title,date", "neither WordPress"],
])("a broken export is refused with its cause: %#", (text, cause) => expect(readExport(text)).rejects.toThrow(cause));

test("an oversized export is refused unread", async () => {
  const file = join(await folder({ export: WHOLE }), "export");
  await truncate(file, MAX_EXPORT_BYTES + 1);
  await expect(read(file)).rejects.toThrow("larger than 200 MB");
});

test("any address gives a path that is a folder of the site and none of its own", async () => {
  const given = ["/2020/a.html", "/a", "/gr%C3%BC%C3%9Fe/", "/search/", "/articles/a/", "/index.php"];
  expect(given.map(servedPath)).toEqual(["/2020/a/", "/a/", "/grüße/", "/posts/search/", "/articles/a/", undefined]);
  const part = fc.oneof(fc.string(), fc.constantFrom("..", "%2e%2e", "_redirects", "%00", "ü".repeat(200)));
  await fc.assert(
    fc.property(fc.array(part), (parts) => {
      expect(servedPath(parts.join("/")) ?? "/a/").toMatch(/^(\/(?![._])[\p{L}\p{M}\p{N}._~-]{1,240})+\/$/u);
    }),
    { seed: 1 },
  );
});
