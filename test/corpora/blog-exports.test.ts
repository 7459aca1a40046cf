import { expect, test } from "vitest";
import { prepare } from "../../cli/transfer/archive/prepare.ts";
import { readArchive } from "../../cli/transfer/archive/read-archive.ts";
import { postsIn } from "../../cli/transfer/markdown-blog.ts";
import { dataFile, expectedOf } from "./data.ts";

const expected = expectedOf("exports");
const exports = (expected.files ?? expected).filter(({ format }) => format === "wxr" || format === "ghost-json");

test.each(exports)("$file gives its published posts, with dates and addresses", async ({ file, format, entries }) => {
  const site = format === "wxr" ? undefined : "https://blog.example";
  const posts = (await readArchive(dataFile("exports", file), { site })).flatMap((entry) =>
    "post" in entry ? prepare(entry.post, new Set()).finish(new Map()).post : [],
  );
  const wanted = entries.filter(({ type, status }) => type === "post" && /^publish(ed)?$/.test(status));
  expect(wanted.length).toBeGreaterThan(0);
  expect(posts).toMatchObject(
    wanted.map((one) => ({
      title: one.title,
      url: one.link ?? `${site}/${one.slug}/`,
      published: new Date(`${(one.date_gmt ?? one.published_at).replace(" ", "T").replace("Z", "")}Z`).toISOString(),
      categories: one.categories ?? one.tags,
      authors: one.authors ?? expect.arrayContaining([expect.any(String)]),
    })),
  );
  for (const { html } of posts) expect(html).not.toMatch(/<script|<iframe|__GHOST_URL__|<!--/);
});

test("a Hugo site without accents has the address that Hugo gives it", async () => {
  expect(await Array.fromAsync(postsIn(dataFile("faults", "files/hugo-without-accents"), {}))).toMatchObject([
    { url: "https://blog.example.org/post/2024/frische-brotchen-fur-zurich/" },
  ]);
});
