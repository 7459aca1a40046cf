import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { afterAll, expect, test } from "vitest";
import { moveIn } from "../../cli/transfer/archive/move-in.ts";
import { readArchive } from "../../cli/transfer/archive/read-archive.ts";
import { SAMPLE_BLOG, sampleWxr } from "../../cli/transfer/archive/sample-export.ts";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { release } from "../site/support.ts";
import { openTestDesk } from "../support/desk.ts";

const internet = async ({ url }: Request) =>
  url === `${SAMPLE_BLOG}/a.png` ? new Response(drawCover("a")) : new Response("", { status: 404 });
const desk = await openTestDesk({ publisher: false, internet });
afterAll(() => desk.close());

const FIRST = `<p>See <a href="${SAMPLE_BLOG}/2020/03/second.html">the second</a>, <a href="/gr%C3%BC%C3%9Fe/">third</a> and <a href="/lost/">a lost one</a>.</p><img src="/a.png"><img src="/none.png">`;
const HOSTILE = "<p><script>x()</script><b onclick=x()>See</b>";
const ITEMS = [
  { path: "/2020/first/", html: FIRST },
  ...["/2020/03/second.html", "/gr%C3%BC%C3%9Fe/", "/bare", "/archive/2020/old/"].map((path) => ({ path })),
];

async function importing(items: Parameters<typeof sampleWxr>[0]) {
  const file = join(desk.dir, "export.xml");
  await writeFile(file, sampleWxr(items));
  const lines: any[] = [];
  const waiting = await moveIn(desk.client(false), await readArchive(file, {}), (line) => lines.push(line));
  return { lines, states: lines.map(({ state }) => state), id: waiting?.approval };
}
const pageAt = async (path: string) => parseHTML(await (await desk.visit(path)).text()).document;
const statesOfPosts = async () => [...new Set((await desk.list("post_list")).map(({ state }) => state))];
let image = "";

test("nothing goes live from an import with a broken post, from half an import, or on a token's word", async () => {
  const undated = { path: "/undated/", first: "<wp:post_date_gmt>0000-00-00 00:00:00</wp:post_date_gmt>" };
  await expect(importing([...ITEMS, undated])).rejects.toThrow("post-5: It has no date.");
  expect(await statesOfPosts()).toEqual([]);

  const { id } = await importing(ITEMS);
  const { hash } = await desk.call("approval_show", { id });
  await expect(desk.call("approval_decide", { id, hash, decision: "approve" })).rejects.toThrow("Only a person");
  const [{ change }] = await desk.sql("select change from pages");
  await expect(desk.call("post_propose", { id: change, posts: 6 })).rejects.toThrow("5 of 6 posts");
  expect(await statesOfPosts()).toEqual(["staged"]);
  await desk.decide(id, "reject", { note: "Not ours" });
  expect(await statesOfPosts()).toEqual([]);
});

test("once a person declares them, the posts are their authors' own, and each old address answers 200 or one 301", async () => {
  const { id, lines } = await importing(ITEMS);
  expect(lines[0].note).toMatch(/links to \/lost\/.*none\.png is left out/);
  // As a token could have sent it, past the command line's cleaning.
  const rewrite = (from: string, to: string) => desk.sql("update pages set content = replace(content, ?, ?)", from, to);
  await rewrite("<p>See", HOSTILE);
  await desk.decide(id, "approve");
  await release(desk);
  await rewrite(HOSTILE, "<p>See");

  const answers = [];
  for (const { path } of ITEMS) {
    const { status, headers } = await desk.visit(path);
    answers.push(status === 301 ? [301, (await desk.visit(headers.get("location"))).status] : [status]);
  }
  expect(answers).toEqual([[200], [301, 200], [200], [301, 200], [301, 200]]);
  const page = await pageAt("/2020/first/");
  expect(page.querySelector(".prose p").innerHTML).toBe(
    '<b>See</b> <a href="/2020/03/second/">the second</a>, <a href="/gr%C3%BC%C3%9Fe/">third</a> and a lost one.',
  );
  expect(page.querySelector(".dateline").textContent).toMatch(/Ada Sample · .*2020/);
  expect(page.querySelector(".disclosure").textContent).toContain("neither written nor checked");
  expect(page.documentElement.outerHTML).not.toMatch(/ai-generated|TrainedAlgorithmic|are written by an AI and list/);
  expect(await (await desk.visit("/feed.xml")).text()).toContain("<description>A sample post.</description>");
  expect((await pageAt("/category/news/")).querySelectorAll(".teaser")).toHaveLength(5);
  image = page.querySelector(".prose img").src;
  expect((await fetch(image)).headers.get("content-type")).toBe("image/webp");
  expect(
    await desk.sql(
      "select 1 from outbox where kind like '%announce%' union all select 1 from tallies where name = 'articles'",
    ),
  ).toEqual([]);
  expect(JSON.stringify(await desk.call("article_find", { query: "sample post" }))).toContain("/2020/first/");
  const [{ title }] = await desk.sql("select title from known_pages where path = '/2020/first/'");
  const found = (query: string) => desk.list("overview_search", { query });
  expect(await found(title.toUpperCase())).toContainEqual(
    expect.objectContaining({ kind: "post", title, page: "site/2020/first/" }),
  );
  expect(await found(`${title} towels`)).toEqual([]);
});

test("a repeat doubles nothing, a post follows its new address, and one that was taken down stays down", async () => {
  expect(await importing(ITEMS)).toMatchObject({ id: undefined, states: ITEMS.map(() => "unchanged") });

  await desk.call("post_takedown", { id: `${SAMPLE_BLOG}/2020/first/` });
  expect((await fetch(image)).status).toBe(404);
  const { id, states } = await importing([...ITEMS.with(3, { path: "/moved/" }), ITEMS[2]]);
  expect(states).toEqual(["skipped", "unchanged", "unchanged", "changed", "unchanged", "failed"]);
  await desk.decide(id, "approve");
  await release(desk);
  await release(desk);
  expect((await desk.visit("/2020/first/")).status).toBe(404);
  expect((await desk.visit("/bare")).headers.get("location")).toBe("/moved/");
  expect(await desk.list("post_list")).toHaveLength(4);
  const page = { path: "pages/moved.md", body: "# Moved" };
  await expect(desk.person("document_save", { changes: [page] })).rejects.toThrow("is served at /moved/");
});

test("a rollback undoes an import, which can then be made again", async () => {
  const [{ number }] = await desk.list("release_list");
  const more = [...ITEMS.with(3, { path: "/moved/" }), { path: "/2021/late/" }];
  await desk.decide((await importing(more)).id, "approve");
  await release(desk);
  expect((await desk.visit("/2021/late/")).status).toBe(200);
  await desk.person("release_rollback", { number });
  await release(desk);
  expect([(await desk.visit("/2021/late/")).status, (await desk.visit("/moved/")).status]).toEqual([404, 200]);
  expect((await importing(more)).states.at(-1)).toBe("new");
});
