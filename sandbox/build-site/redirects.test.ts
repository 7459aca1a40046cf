import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../../test/support/desk.ts";
import { writeRedirects } from "./redirects.ts";

test("a former address answers past the rules that Pages heeds, and none hides a file of the site", async () => {
  const dir = await scratchDir();
  const many = Array.from({ length: 900 }, (_, n) => `/firms/${n}/`);
  const formers = [...many, "/firms/m%C3%BCller/", "/firm.php", "/site.css", "/archive/2/"];
  const redirects = Object.fromEntries(formers.map((former) => [former, "/directory/a/"]));
  await writeRedirects(dir, redirects, ["/site.css", "/archive/2/index.html"]);

  const rules = await readFile(join(dir, "_redirects"), "utf8");
  const ruled = ["/firms/898", "/firm.php", "/site.css", "/archive/2/"].map((path) =>
    rules.includes(`${path} /directory/a/ 301\n`),
  );
  expect(ruled).toEqual([true, true, false, false]);
  for (const folder of ["899", "müller"])
    expect(await readFile(join(dir, "firms", folder, "index.html"), "utf8")).toContain(
      'content="0; url=/directory/a/"',
    );
});

test("addresses that only lack their slash share a rule, unless that would catch a file of the site", async () => {
  const dir = await scratchDir();
  const many = Array.from({ length: 3000 }, (_, n) => [`/2020/${n}/a.html`, `/${n}.html`, `/blog/${n}`]).flat();
  const redirects = [...many, "/scripts/a", "/a"].map((from) => [from, `${from.replace(".html", "")}/`]);
  await writeRedirects(dir, Object.fromEntries(redirects), ["/404.html", "/scripts/search.js"]);
  expect((await readFile(join(dir, "_redirects"), "utf8")).trim().split("\n")).toEqual([
    "/scripts/a /scripts/a/ 301",
    "/a /a/ 301",
    "/index.html / 301",
    "/*/index.html /:splat/ 301",
    "/:p0/:p1/:p2.html /:p0/:p1/:p2/ 301",
    "/:p0.html /:p0/ 301",
    "/blog/:p0 /blog/:p0/ 301",
  ]);
});
