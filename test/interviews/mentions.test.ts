import { expect, test } from "vitest";
import { writeArticle } from "../../core/editorial/format/article-file.ts";
import { startMailDesk } from "../support/mail.ts";
import { OPEN_WINDOWS, onlyPlaybooks } from "./support.ts";

const SITE = "https://news.example";
const [ADA, BEN, CLEO, EVE] = ["ada@bakery.example", "ben@mill.example", "cleo@rye.example", "eve@yeast.example"];

test("a mention is told once and by consent, a link is thanked for once, and its loss is only noted", async () => {
  const desk = await startMailDesk({ settings: { ...OPEN_WINDOWS, site: { url: SITE } }, documents: onlyPlaybooks() });
  const { web } = desk.outside;
  await desk.call("switch_off", { name: "outreach" });
  await desk.addContact(ADA, { name: "Sample Bakery", website: "https://bakery.example/" });
  await desk.addContact(BEN, { name: "Sample Mill", basis: "none" });
  await desk.addContact(CLEO, { name: "Rye" });
  await desk.addContact("dora@other.example", { name: "Sample Bake" });
  await desk.addContact(EVE, { name: "Sample Yeast", website: "https://yeast.example/" });
  const now = desk.stack.now();
  const sources = [{ n: 1, id: "s_1", title: "A sample", file: "sample.txt", retrieved: now.toISOString() }];
  const labels = {
    title: "Bread",
    description: "A sample article. ".repeat(4),
    slug: "bread",
    category: "news",
    keyword: "bread",
  };
  const meta = { ...labels, language: "en", published: now.toISOString(), sources };
  const content = writeArticle({ meta, body: "Rye from **Sample** Mill goes to Sample Bakery and Sample Yeast [1]." });
  await desk.sql(
    `insert into articles (owner_id, id, slug, state, revision, title, category, keyword, source_ids, sketch, created_at, published_at)
     values ('main', 'a_1', 'bread', 'live', 1, 'Bread', 'news', 'bread', '[]', '', ?1, ?1)`,
    now.getTime(),
  );
  await desk.sql(
    `insert into revisions (owner_id, article_id, number, author, note, links, created_at, content)
     values ('main', 'a_1', 1, '', '', '[]', 0, ?)`,
    content,
  );
  const top = JSON.stringify({ referrers: [{ name: "blog.example/post" }, { name: "spam.example" }] });
  await desk.sql(
    `insert into traffic_days (owner_id, day, top, service, visitors, views, fetched_at)
     values ('main', '2027-02-01', ?, 'plausible', 2, 2, 0)`,
    top,
  );
  web.set("https://blog.example/post", `<a href="${SITE}/">News</a>`);
  web.set("https://spam.example/", { status: 302, headers: { location: `${SITE}/` } });
  web.set(`${SITE}/`, '<a href="/about/">About</a>');
  web.set("https://bakery.example/", '<a href="/press/">Press</a>');

  // Eve's consent ends while her mention and her thanks wait in the outbox.
  web.set("https://yeast.example/", `<a href="${SITE}/">News</a>`);
  await desk.call("switch_off", { name: "social" });
  await desk.run("mention-notifier");
  await desk.run("mention-notifier");
  await desk.sql("update contacts set basis = 'none' where email = ?", EVE);
  await desk.call("switch_on", { name: "social" });
  await desk.advance({ minutes: 2 });
  const dropped = { reason: expect.stringContaining("have not consented") };
  expect(await desk.sql("select reason from outbox where kind = 'mail' and state != 'done'")).toEqual([
    dropped,
    dropped,
  ]);
  expect(desk.mailbox.all).toMatchObject([{ to: ADA, text: expect.stringContaining(`${SITE}/articles/bread/`) }]);
  expect((await desk.open("mail-draft")).map(({ why }): string => why.slice(0, 14)).sort()).toEqual([
    "The name could",
    "They have not ",
  ]);
  expect(await desk.list("backlink_list")).toContainEqual(
    expect.objectContaining({ url: "https://blog.example/post", kind: "link" }),
  );
  expect(await desk.list("backlink_list")).toHaveLength(2);

  const week = async (press: Parameters<typeof web.set>[1]) => {
    web.set("https://bakery.example/press/", press);
    await desk.moveClock({ days: 7 });
    await desk.run("mention-notifier");
    return (await desk.list("backlink_list")).find(({ url }) => url === "https://bakery.example/press/").goneAt;
  };
  const link = `<a href="${SITE}/articles/bread/">Bread</a>`;
  expect(await week(link)).toBeNull();
  expect(await week({ status: 503 })).toBeNull();
  expect(await week("Nothing")).not.toBeNull();
  expect(await week(link)).toBeNull();
  expect(desk.mailbox.to(ADA).map(({ subject }) => subject)).toEqual([
    "You are mentioned in Nightdesk",
    "Thank you for the link",
  ]);
});
