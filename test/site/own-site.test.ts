import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parseHTML } from "linkedom";
import { afterAll, expect, test } from "vitest";
import { projectFiles } from "../../cli/project.ts";
import { pull, push } from "../../cli/sync.ts";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { openTestDesk, scratchDir } from "../support/desk.ts";
import { release } from "./support.ts";

const desk = await openTestDesk({ publisher: false });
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
