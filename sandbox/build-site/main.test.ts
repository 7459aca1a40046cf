import { parseHTML } from "linkedom";
import { beforeAll, describe, expect, test } from "vitest";
import { article, profile, site, startBuilder } from "../../test/site/builder.ts";

const { pages, build, kept } = await startBuilder();

const visit = (project, path) => pages.serve(project, new Request(site.url + path));
const textAt = async (project, path) => (await visit(project, path)).text();

describe("a published site", () => {
  const title = '</script><script>x()</script> & "Co"';
  const body = `## Hours\n\nOpen [1], [as before](/articles/old-1/).\n\n| ${"Wide | ".repeat(20)}\n|${"-|".repeat(20)}`;
  const articles = [
    article("new", { title, published: "2027-03-01T23:30:00Z" }, body),
    ...Array.from({ length: 40 }, (_, index) => article(`old-${index}`)),
  ];

  beforeAll(async () => {
    pages.createProject("live");
    pages.createProject("trial");
    expect(await build("live", {}, articles)).toMatchObject({ step: "done", problems: [] });
    const trial = { site: { ...site, language: "de-CH", rehearsal: true } };
    expect(await build("trial", trial, [article("neu", { category: "removed" })])).toMatchObject({ step: "done" });
  });

  test("an article shows its sources, its local date and that an AI wrote it, and its title stays text", async () => {
    const { document } = parseHTML(await textAt("live", "/articles/new/"));
    expect(document.querySelector("h1").textContent).toBe(title);
    expect(document.querySelector(".dateline").textContent).toBe("Written by an AI · March 2, 2027");
    expect(document.querySelector("#ref-1 a").href).toBe("https://library.example/hours");
    expect(document.querySelector("[rel=canonical]").href).toBe("https://review.example/articles/new/");
    expect(document.querySelector("[name=robots]")).toBeNull();
    expect(document.querySelectorAll("script").map((script) => JSON.parse(script.textContent))).toMatchObject([
      { headline: title, digitalSourceType: expect.stringContaining("TrainedAlgorithmicMedia") },
    ]);
  });

  test("lists, feed, sitemap, release and headers are in place", async () => {
    expect(await textAt("live", "/category/empty/")).toContain("No articles yet");
    expect(await textAt("live", "/category/news/archive/1/")).toContain("Newer articles");
    expect((await textAt("live", "/feed.xml")).match(/<item>/g)).toHaveLength(30);
    expect((await textAt("live", "/sitemap.xml")).match(/\/articles\//g)).toHaveLength(41);
    expect(await textAt("live", "/robots.txt")).toContain("Sitemap: https://review.example/sitemap.xml");
    expect(await textAt("live", "/release.json")).toBe('{"release":"r1"}');
    expect((await visit("live", "/")).headers.get("content-security-policy")).toContain("default-src 'none'");
    expect((await visit("live", "/nothing/")).status).toBe(404);
  });

  test.each(["/", "/articles/neu/", "/category/news/", "/nothing/"])("a rehearsal says so at %s", async (path) => {
    const html = await textAt("trial", path);
    expect(html).toContain("Probelauf");
    expect(html).toContain('<meta name="robots" content="noindex">');
  });

  test("the same articles in another order upload nothing but the release's name", async () => {
    const before = pages.filesUploaded;
    await build("live", { release: "r2" }, articles.toReversed());
    expect(pages.filesUploaded - before).toBe(1);
  });
});

test("articles and profiles are served at the owner's addresses, and each earlier one answers one 301", async () => {
  pages.createProject("moved");
  const formerPatterns = { articlePath: ["/:slug/", "/posts/:slug/"] };
  const moved = { ...site, directory: {}, articlePath: "/blog/:slug/", profilePath: "/firms/:slug/", formerPatterns };
  const lines = [
    article("one", {}, "Open [1]. See [two](/articles/two/#a), [a firm](/directory/firm/) and [none](/blog/gone/)."),
    article("two"),
    { path: "/articles/deux/", kind: "alias", content: JSON.stringify({ of: "/articles/two/", current: true }) },
    profile("firm"),
  ];
  expect(await build("moved", { site: moved }, lines)).toMatchObject({ step: "done" });

  const { document } = parseHTML(await textAt("moved", "/blog/one/"));
  expect(document.querySelectorAll(".prose a:not([href^='#'])").map(({ href }) => href)).toEqual([
    "/blog/two/#a",
    "/firms/firm/",
  ]);
  expect(document.querySelector("[rel=canonical]").href).toBe("https://review.example/blog/one/");
  const ledTo = {
    "/blog/one/": ["/articles/one/", "/articles/one", "/one/", "/posts/one/"],
    "/blog/deux/": ["/articles/two/", "/blog/two/", "/deux/", "/posts/two/"],
    "/firms/firm/": ["/directory/firm/"],
    "/": ["/blog/"],
  };
  for (const [to, formers] of Object.entries(ledTo)) {
    expect((await visit("moved", to)).status).toBe(200);
    for (const from of formers) {
      const { status, headers } = await visit("moved", from);
      expect([from, status, headers.get("location")]).toEqual([from, 301, to]);
    }
  }
  for (const path of ["/search/", "/directory/entries.json"]) expect((await visit("moved", path)).status).toBe(200);
  expect(await textAt("moved", "/sitemap.xml")).not.toContain("/articles/");
  const bad = await build("moved", { site: moved }, [article("bad", {}, "[1][2]")]);
  expect(bad.problems).toMatchObject([{ path: "/articles/bad/" }]);
});

test.each([
  [{ plausible: "https://stats.example/js/pa-a_1.js" }, "https://stats.example", "Plausible (stats.example)"],
  [{ cloudflare: "0".repeat(32) }, "https://cloudflareinsights.com", "Cloudflare Web Analytics"],
])(
  "with %o every page counts its visitors, the policy allows just that, and the privacy page says so",
  async (visitors, origin, name) => {
    pages.createProject("counted");
    await build("counted", { site: { ...site, visitors } }, []);
    const response = await visit("counted", "/privacy/");
    const { document } = parseHTML(await response.text());
    expect(response.headers.get("content-security-policy")).toContain(
      `script-src 'self' 'wasm-unsafe-eval' ${document.querySelector("script[src^=https]").src}; connect-src 'self' ${origin};`,
    );
    expect(document.querySelector("main").textContent).toContain(`counts visits with ${name}`);
    expect(document.querySelector("main").textContent).not.toContain("tracks nobody");
  },
);

test("every page with bad content is blamed by its path", async () => {
  const bad = [
    article("html", {}, "<b>Open</b> [1]"),
    article("short", { description: "Short" }),
    { ...article("a"), path: "/articles/b/" },
    { ...article("kind"), kind: "recipe" },
    article("twice"),
  ];
  const { step, problems } = await build("none", {}, [article("good"), article("twice"), ...bad]);
  expect([step, new Set(problems.map(({ path }) => path))]).toEqual(["content", new Set(bad.map(({ path }) => path))]);
});

test("a dead link, a missing image and a missing reference stop the release before the upload", async () => {
  const requests = pages.requests.length;
  const body = "[Gone](https://review.example/articles/gone/) ![a](/a.png?b&c) [1][2]";
  expect(await build("none", {}, [article("good"), article("bad", {}, body)])).toMatchObject({
    step: "links",
    problems: ["/articles/gone/", "/a.png?b&c", "#ref-2"].map((to) => ({
      path: "/articles/bad/",
      message: expect.stringContaining(to),
    })),
  });
  expect(pages.requests).toHaveLength(requests);
});

test("a damaged snapshot and a refused upload each leave a result with the cause", async () => {
  expect(await build("none", { site: undefined }, [])).toMatchObject({
    step: "content",
    log: expect.stringContaining("settings"),
  });
  expect(await build("none", {}, [])).toMatchObject({
    step: "upload",
    problems: [],
    log: expect.stringContaining("Project not found"),
  });
});

test("a site of more files than the plan allows is refused before the upload, with both numbers", async () => {
  kept.clear();
  const requests = pages.requests.length;
  expect(await build("none", {}, [], { maxFiles: 10 })).toMatchObject({
    step: "size",
    log: expect.stringMatching(/^The site is full: it would have \d+ files, .* room for 10\./),
  });
  expect(pages.requests).toHaveLength(requests);
});
