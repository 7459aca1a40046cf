import { expect, test } from "vitest";
import { edgeCache, serveSite } from "./serving.ts";

const PATHS = ["/index.html", "/404.html", "/about.html", "/news/index.html", "/news/404.html", "/grüezi/index.html"];

function visit(path, { paths = PATHS, redirects = "", headers = "", cache = edgeCache(() => new Date()) } = {}) {
  const site = { manifest: Object.fromEntries(paths.map((file) => [file, encodeURI(file)])), redirects, headers };
  const load = (hash) => ({ contentType: "text/html", base64: btoa(hash) });
  return serveSite(site, new Request(`https://site.example${path}`), load, cache);
}

test.each([
  ["/", 200, "/index.html"],
  ["/index.html", 308, "/"],
  ["/about", 200, "/about.html"],
  ["/about/", 308, "/about"],
  ["/about.html", 308, "/about"],
  ["/news?page=2", 308, "/news/?page=2"],
  ["/news/", 200, "/news/index.html"],
  ["/grüezi", 308, "/gr%C3%BCezi/"],
  ["/nothing/%zz", 404, "/404.html"],
  ["/news/a/b", 404, "/news/404.html"],
  ["/old", 301, "/about"],
  ["/blog/2027/a/b", 302, "/news/a/b?year=2027"],
  ["/alias", 200, "/about.html"],
])("%s gives %i with %s", async (path, status, target) => {
  const redirects = "# Moved\r\n/old /about 301\r\n/blog/:year/* /news/:splat?year=:year\r\n/alias /about 200";
  const response = await visit(path, { redirects });
  expect([response.status, response.headers.get("location") ?? (await response.text())]).toEqual([status, target]);
});

test("a site without 404.html answers every address with its home page", async () => {
  const response = await visit("/nothing", { paths: ["/index.html"] });
  expect([response.status, await response.text()]).toEqual([200, "/index.html"]);
});

test("header rules replace defaults, add to each other and detach", async () => {
  const headers =
    "/*\n  Cache-Control: max-age=60\n  X-Robots-Tag: noai\n/news/*\n  X-Robots-Tag: noindex\n  ! Referrer-Policy";
  const news = (await visit("/news/", { headers })).headers;
  expect(["cache-control", "x-robots-tag", "referrer-policy"].map((name) => news.get(name))).toEqual([
    "max-age=60",
    "noai, noindex",
    null,
  ]);
  expect((await visit("/", { headers })).headers.get("x-robots-tag")).toBe("noai");
});

test("a page that the site has lost is served for a week at the address where it was visited, unless a rule leads away", async () => {
  let days = 0;
  const cache = edgeCache(() => new Date(days * 86_400_000));
  const statusOf = async (path, redirects) => (await visit(path, { paths: ["/404.html"], cache, redirects })).status;
  await visit("/news/", { cache });
  days = 6;
  expect([await statusOf("/news/"), await statusOf("/news/?new"), await statusOf("/news/", "/news/ /x")]).toEqual([
    200, 404, 302,
  ]);
  days = 7;
  expect(await statusOf("/news/")).toBe(404);
});
