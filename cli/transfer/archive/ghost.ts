import { z } from "zod";
import { PLAIN, pathOf } from "../generators.ts";
import { type Entry, momentOf } from "./post.ts";

const id = z.union([z.string(), z.number()]).transform(String);
const text = z.string().nullish();
const moment = z.union([z.string(), z.number().transform((time) => new Date(time).toISOString())]).nullish();
const rows = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).default([]);
const order = z.number().nullish();

const tables = z.object({
  posts: z.array(
    z.object({
      id,
      slug: z.string(),
      title: z.string(),
      status: z.string(),
      visibility: text,
      type: text,
      html: text,
      page: z.union([z.boolean(), z.number()]).nullish(),
      author_id: id.nullish(),
      published_at: moment,
      updated_at: moment,
      custom_excerpt: text,
      feature_image: text,
    }),
  ),
  users: rows({ id, name: z.string(), slug: text }),
  tags: rows({ id, name: z.string(), slug: text }),
  posts_authors: rows({ post_id: id, author_id: id, sort_order: order }),
  posts_tags: rows({ post_id: id, tag_id: id, sort_order: order }),
  posts_meta: rows({ post_id: id, feature_image_alt: text }),
  settings: rows({ key: z.string(), value: z.unknown() }),
});
type Post = z.infer<typeof tables>["posts"][number];

/** A part of a public post that only some readers see. */
const GATED =
  /<!--kg-gated-block:begin(?![^>]*nonMember:true)[\s\S]*?(<!--kg-gated-block:end-->|$)|<!--members-only-->[\s\S]*/g;

function whyNotPublic({ status, visibility, type, page }: Post): string | undefined {
  if (status !== "published") return `It is not published: its status is ${status}.`;
  if ((visibility ?? "public") !== "public") return "It is for members.";
  if (page || type === "page") return "It is a page. Write it as pages/NAME.md.";
}

/** The entries of a Ghost export, which says neither where the blog is nor how its addresses are made. */
export function ghostEntries(json: string, site: string | undefined, pattern = "/:slug/"): Entry[] {
  const whole = JSON.parse(json);
  const parsed = tables.safeParse((whole?.db?.[0] ?? whole)?.data);
  const [fault] = parsed.error?.issues ?? [];
  if (!parsed.success)
    throw new Error(`it is no export of Ghost: ${["data", ...(fault?.path ?? [])].join(".")}: ${fault?.message}`);
  const { data } = parsed;
  if (!site) throw new Error("Ghost does not say where the blog is. Give --site https://blog.example.org");
  if (data.settings.some(({ key, value }) => key === "is_private" && String(value) === "true"))
    throw new Error("the whole blog has a password, so none of its posts is public");
  const base = site.replace(/\/+$/, "");
  const placed = (written: string) => written.replaceAll("__GHOST_URL__", base);
  const byId = <Row extends { id: string }>(all: Row[]) => new Map(all.map((row) => [row.id, row]));
  const byPost = <Row extends { post_id: string; sort_order?: number | null }>(all: Row[]) =>
    Map.groupBy(
      all.toSorted((a, b) => (a.sort_order ?? 0) - (b.sort_order ?? 0)),
      (row) => row.post_id,
    );
  const [users, tags] = [byId(data.users), byId(data.tags)];
  const [written, tagged, meta] = [byPost(data.posts_authors), byPost(data.posts_tags), byPost(data.posts_meta)];

  return data.posts.map((post): Entry => {
    const file = post.slug;
    const skipped = whyNotPublic(post);
    if (skipped) return { file, skipped };
    const published = momentOf(post.published_at);
    if (!published) return { file, error: "It has no date that can be read." };
    if (!post.html) return { file, skipped: "The export has no HTML of it." };
    const authors = (written.get(post.id) ?? [post]).flatMap(({ author_id }) => users.get(author_id ?? "") ?? []);
    // A tag that starts with # is for the blog's own use.
    const topics = (tagged.get(post.id) ?? [])
      .flatMap(({ tag_id }) => tags.get(tag_id) ?? [])
      .filter(({ name }) => !name.startsWith("#"));
    const values = () => ({ primary_tag: topics[0]?.slug ?? "all", primary_author: authors[0]?.slug ?? "" });
    const path = pathOf({ ...PLAIN, values }, { file, fields: { slug: post.slug, date: published } }, pattern);
    const html = post.html.replace(GATED, "");
    const alt = meta.get(post.id)?.[0]?.feature_image_alt ?? undefined;
    const found = {
      key: `${new URL(site).host} ${post.id}`,
      url: base + path,
      title: post.title,
      description: post.custom_excerpt ?? undefined,
      published,
      updated: momentOf(post.updated_at),
      authors: authors.map(({ name }) => name),
      categories: topics.map(({ name }) => name),
      html: placed(html),
      image: post.feature_image ? { src: placed(post.feature_image), alt } : undefined,
      notes: html === post.html ? [] : ["A part for members is left out."],
    };
    return { file, post: found };
  });
}
