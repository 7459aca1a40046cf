import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parseHTML } from "linkedom";
import { afterAll, expect, test } from "vitest";
import { projectFiles } from "../../cli/project.ts";
import { pull, push } from "../../cli/sync.ts";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { openTestDesk, scratchDir } from "../support/desk.ts";
import { release } from "./support.ts";

const desk = await openTestDesk({ publisher: false, sample: true, settings: { articles: { perDay: 2 } } });
afterAll(() => desk.close());
const project = join(desk.dir, "project");

async function write(files: Record<string, string | Uint8Array>) {
  for (const [path, body] of Object.entries(files)) {
    await mkdir(dirname(join(project, path)), { recursive: true });
    await writeFile(join(project, path), body);
  }
}

const pushAs = async (who: "person" | "token") => push(desk.client(who === "person"), await projectFiles(project));
const pageAt = async (path: string) => parseHTML(await (await desk.visit(path)).text()).document;
const results = (synced: { path: string; result: string }[]) =>
  Object.fromEntries(
    synced.filter(({ path }) => /^(pages|theme)/.test(path)).map(({ path, result }) => [path, result]),
  );

const ABOUT =
  "---\nmenu: footer\nlabel: About\n---\n# About us & you\n\nSee [1], [the search](/search/) and [nothing](/none/).\n\n![Team](team.png)\n";

test("a page that a token pushes waits for a person, and is then served as the publisher's own, with its image", async () => {
  await write({ "pages/about.md": ABOUT, "pages/team.png": drawCover("team") });
  expect(results(await pushAs("token"))).toEqual({ "pages/about.md": "waiting", "pages/team.png": "waiting" });
  const image = `${desk.stack.url}/images/main/pages/team.png`;
  expect([await desk.sql("select 1 from pages"), (await fetch(image)).status]).toEqual([[], 404]);
  await expect(
    desk.call("owner_add", { id: "other", documents: [{ path: "pages/about.md", body: ABOUT }] }, "other"),
  ).rejects.toThrow("once the site exists");

  for (const { id } of await desk.list("approval_list", { kind: "document" })) await desk.decide(id, "approve");
  await release(desk);
  const page = await pageAt("/about/");
  expect(page.querySelector("h1").textContent).toBe("About us & you");
  expect(page.querySelector(".prose p").innerHTML).toBe('See [1], <a href="/search/">the search</a> and nothing.');
  expect(page.querySelector(".prose img").src).toBe(image);
  expect(page.querySelector("main").textContent).toContain("The AI has neither written nor checked it.");
  expect(page.querySelector("[name=ai-generated]")).toBeNull();
  expect((await fetch(image)).headers.get("content-type")).toBe("image/webp");
  expect((await pageAt("/")).querySelector("footer a[href='/about/']").textContent).toBe("About");
  expect(await (await desk.visit("/sitemap.xml")).text()).toContain("/about/");

  const copy = await scratchDir();
  await pull(desk.client(false), copy);
  expect(await readFile(join(copy, "pages/team.png"))).toEqual(await readFile(join(project, "pages/team.png")));
});

test.each([
  ["pages/a.md", "No title", "pages/a.md:1: Start the page with its title"],
  ["pages/a.md", "---\nmenu: top\n---\n# A", "pages/a.md:2: menu:"],
  ["pages/a.md", "---\nmenu: header\n---\n# A\n\n<script>x()</script>", "pages/a.md:6:"],
  ["pages/a.md", "# A\n\n![x](https://other.example/x.png)", "pages/a.md:3:"],
  ["pages/search.md", "# A", "uses the name search itself"],
  ["pages/imprint.md", "# A", "site.imprint"],
  ["pages/a.png", `sha256:${"0".repeat(64)}\n`, "not been uploaded"],
  ["theme/../a.ts", "", "lower-case name"],
])("%s with %j is refused", async (path, body, message) => {
  await expect(desk.person("document_save", { changes: [{ path, body }] })).rejects.toThrow(message);
});

test("a page whose file is deleted leaves the site and the menu, and comes back with its file", async () => {
  await pushAs("person");
  await rm(join(project, "pages"), { recursive: true });
  expect(results(await pushAs("person"))).toMatchObject({ "pages/about.md": "moved to the trash" });
  await release(desk);
  expect((await desk.visit("/about/")).status).toBe(404);
  expect((await fetch(`${desk.stack.url}/images/main/pages/team.png`)).status).toBe(404);
  expect((await pageAt("/")).querySelector("a[href='/about/']")).toBeNull();

  await write({ "pages/about.md": ABOUT });
  expect(await pushAs("person")).toContainEqual(
    expect.objectContaining({ result: "saved", warning: expect.stringContaining("pages/team.png is not there") }),
  );
  expect((await desk.list("trash_list")).map(({ id }) => id)).toEqual(["pages/team.png"]);
});

const HEADER = `---
import { site } from "nightdesk/theme";
import Shipped from "nightdesk/components/header.astro";
---
<p class="own">Own header of {site.name} <img src="/mark.png" alt="" /></p>
<Shipped {...Astro.props} />
<style>.own { color: rebeccapurple }</style>
`;
// It fails once the site has a single article.
const COUNT = `---
import { stories } from "nightdesk/theme";
import Sheet from "nightdesk/components/sheet.astro";
const second: string = stories[1].meta.title;
---
<Sheet title="Second" path="/second/"><p>{second}</p></Sheet>
`;

const themeTroubles = () => desk.sql("select title, detail from troubles where kind = 'theme' and current");

test("a theme replaces a component and adds a route; its fault leaves the site alone, and cannot hold up a takedown", async () => {
  await desk.run("content-engine");
  await write({
    "theme/components/header.astro": HEADER,
    "theme/pages/second.astro": COUNT,
    "theme/public/mark.png": drawCover("a"),
  });
  expect(new Set(Object.values(results(await pushAs("token"))))).toEqual(new Set(["waiting"]));
  await pushAs("person");
  await release(desk);
  expect(await themeTroubles()).toEqual([]);
  const [gone, stays] = await desk.list("article_list");
  const page = await pageAt(`/articles/${stays.slug}/`);
  expect(page.querySelector(".own + .masthead")).not.toBeNull();
  expect(await (await desk.visit(page.querySelector("link[href^='/_astro/']").href)).text()).toContain(".own");
  expect((await pageAt("/second/")).querySelector(".own").textContent).toContain("Own header of Nightdesk");

  await write({
    "theme/components/header.astro": HEADER.replace("site.name", "cite.name"),
    "pages/new.md": "# New\n\n[A route of the theme](/second/)",
  });
  await pushAs("person");
  await release(desk);
  expect(await themeTroubles()).toMatchObject([{ detail: "theme/components/header.astro:5: cite is not defined" }]);
  expect((await pageAt("/new/")).querySelectorAll(".own, .prose a[href='/second/']")).toHaveLength(2);

  await desk.call("article_takedown", { id: gone.slug });
  await desk.drain();
  expect((await desk.visit(`/articles/${gone.slug}/`)).status).toBe(404);
  expect((await pageAt("/")).querySelector(".own")).toBeNull();
  expect(await themeTroubles()).toContainEqual({
    title: "Your theme failed, so a takedown uses the shipped one",
    detail: expect.stringMatching(/^theme\/pages\/second.astro:4: /),
  });
});
