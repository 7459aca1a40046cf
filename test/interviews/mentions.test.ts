import { expect, test } from "vitest";
import { writeArticle } from "../../core/editorial/format/article-file.ts";
import { SAMPLE_WEBHOOK } from "../../local/services/site.ts";
import { type MailDesk, startMailDesk } from "../support/mail.ts";
import { OPEN_WINDOWS, onlyPlaybooks } from "./support.ts";

const SITE = "https://news.example";
const [ADA, BEN, CLEO, EVE] = ["ada@bakery.example", "ben@mill.example", "cleo@rye.example", "eve@yeast.example"];

/** Stores an article as if it had just gone live. Its id is `a_SLUG`. */
async function putLive(desk: MailDesk, slug: string, body: string) {
  const now = desk.stack.now();
  const sources = [{ n: 1, id: "s_1", title: "A sample", file: "sample.txt", retrieved: now.toISOString() }];
  const labels = { title: slug, description: "A sample article. ".repeat(4), slug, category: "news", keyword: slug };
  const content = writeArticle({ meta: { ...labels, language: "en", published: now.toISOString(), sources }, body });
  await desk.sql(
    `insert into articles (owner_id, id, slug, state, revision, title, category, keyword, source_ids, sketch, created_at, published_at)
     values ('main', 'a_' || ?1, ?1, 'live', 1, ?1, 'news', ?1, '[]', '', ?2, ?2)`,
    slug,
    now.getTime(),
  );
  await desk.sql(
    `insert into revisions (owner_id, article_id, number, author, note, links, created_at, content)
     values ('main', 'a_' || ?, 1, '', '', '[]', 0, ?)`,
    slug,
    content,
  );
  await addPage(desk, `/articles/${slug}/`, `a_${slug}`, content);
}

/** A live page, or without content the removal that a rollback queues. */
const addPage = (desk: MailDesk, path: string, subject: string, content: string | null) =>
  desk.sql(
    `insert into pages (owner_id, path, kind, subject, revision, change, takedown, state, not_before, content)
     values ('main', ?1, iif(?2 like 'a%', 'article', 'profile'), ?2, 1, 'sample', 0, iif(?3 is null, 'queued', 'live'), 0, ?3)`,
    path,
    subject,
    content,
  );

const linkedSlugs = (desk: MailDesk, address: string) =>
  desk.mailbox.to(address).flatMap(({ text }) => /\/articles\/(\w+)/.exec(text)?.[1] ?? []);

test("a mention is told once and by consent, a link is thanked for once, and its loss is only noted", async () => {
  const desk = await startMailDesk({
    settings: { ...OPEN_WINDOWS, site: { url: SITE } },
    barePages: true,
    documents: onlyPlaybooks(),
  });
  const { web } = desk.outside;
  await desk.call("switch_off", { name: "outreach" });
  await desk.addContact(ADA, { name: "Sample Bakery", website: "https://bakery.example/" });
  await desk.addContact(BEN, { name: "Sample Mill", basis: "none" });
  await desk.addContact(CLEO, { name: "Rye" });
  await desk.addContact("dora@other.example", { name: "Sample Bake" });
  await desk.addContact(EVE, { name: "Sample Yeast", website: "https://yeast.example/" });
  await putLive(desk, "bread", "Rye from **Sample** Mill goes to Sample Bakery and Sample Yeast [1].");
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
  await desk.drain();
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

  // Mentions within the rest take turns, each as its live page has it, and lapse with their page or the name.
  for (const slug of ["buns", "cake", "pies", "tarts", "rolls"]) await putLive(desk, slug, "By Sample Bakery [1].");
  const toldAfter = async (days: number) => {
    await desk.moveClock({ days });
    await desk.run("mention-notifier");
    return linkedSlugs(desk, ADA);
  };
  expect(await toldAfter(0)).toEqual(["bread", "buns"]);
  await addPage(desk, "/articles/cake/", "a_cake", null);
  await desk.sql("update pages set content = replace(content, 'Sample Bakery', 'somebody') where subject = 'a_pies'");
  await desk.sql("update articles set state = 'waiting', revision = 2, title = 'Unchecked' where id = 'a_tarts'");
  expect(await toldAfter(13)).toEqual(["bread", "buns"]);
  expect(await toldAfter(1)).toEqual(["bread", "buns", "tarts"]);
  expect(desk.mailbox.to(ADA).at(-1)!.text).toContain("“tarts”");
  expect(await toldAfter(14)).toEqual(["bread", "buns", "tarts", "rolls"]);
  expect(await toldAfter(14)).toHaveLength(4);
});

test("nothing that waits goes out once the page that it points at has left the site", async () => {
  const settings = { site: { url: SITE }, announcements: { webhook: SAMPLE_WEBHOOK } };
  const desk = await startMailDesk({ settings, account: { transport: "resend" }, documents: onlyPlaybooks() });
  await desk.call("switch_off", { name: "outreach" });
  await desk.call("switch_off", { name: "social" });
  const slugs = ["down", "withdrawn", "kept", "unlisted"];
  for (const slug of slugs) {
    await desk.addContact(`${slug}@told.example`, { name: `Told ${slug}` });
    await desk.addContact(`${slug}@drafted.example`, { name: `Drafted ${slug}`, basis: "none" });
    await desk.addContact(`${slug}@interviewed.example`);
    await putLive(desk, slug, `Of Told ${slug} and Drafted ${slug} [1].`);
    await desk.sql(
      `insert into interviews (owner_id, id, contact_id, organisation_id, stage, wishes, article_id, due_at, moved_at)
       select 'main', 'iv_' || ?1, id, organisation_id, 'listing', '{"language":"en","form":"formal"}', 'a_' || ?1, 0, 0
       from contacts where email = ?1 || '@interviewed.example'`,
      slug,
    );
    await desk.sql(
      `insert into outbox (owner_id, id, kind, payload, state, reason, created_at, expires_at, due_at)
       values ('main', 'announcement:a_' || ?1, 'announcement', json_object('path', '/articles/' || ?1 || '/'), 'pending', 'Held', 0, 2 * ?2, ?2)`,
      slug,
      desk.stack.now().getTime(),
    );
  }
  const [{ id }] = await desk.sql("select organisation_id as id from interviews where id = 'iv_unlisted'");
  await desk.person("profile_publish", { id });
  await desk.sql("update pages set state = 'live' where subject = ?", id);
  await desk.run("mention-notifier");
  await desk.advance({ minutes: 1 });
  const [, withdrawn, ...others] = await desk.open("mail-draft");
  expect(await desk.sql("select 1 from outbox where state = 'pending'")).toHaveLength(12);

  await desk.call("article_takedown", { id: "a_down" });
  expect(await desk.open("mail-draft")).toEqual([withdrawn, ...others]);
  await addPage(desk, "/articles/withdrawn/", "a_withdrawn", null);
  await expect(desk.decide(withdrawn.id, "approve")).rejects.toMatchObject({ code: "OUTDATED" });
  await desk.call("profile_remove", { id });
  await desk.call("switch_on", { name: "social" });
  await desk.drain();
  await desk.advance({ hours: 2 });

  expect(desk.mailbox.all.map(({ to }) => to).sort()).toEqual([
    "kept@interviewed.example",
    "kept@told.example",
    "unlisted@told.example",
  ]);
  const announced = desk.outside.site.webhook.received.map(({ body }) => String(JSON.parse(body).article.title));
  expect(announced.sort()).toEqual(["kept", "unlisted"]);
  // What a takedown calls back troubles nobody.
  const failed = await desk.sql("select reason from outbox where state = 'failed'");
  expect(failed).toEqual(Array(4).fill({ reason: expect.stringContaining("left the site") }));

  // The repeat of a mail whose outcome is unknown may be its first copy.
  await desk.addContact(ADA, { name: "Sample Bakery" });
  await putLive(desk, "late", "By Sample Bakery [1].");
  desk.outside.mail.resend.faults.add({ fault: "lost-reply", on: ADA });
  await desk.run("mention-notifier");
  await addPage(desk, "/articles/late/", "a_late", null);
  await desk.advance({ minutes: 2 });
  expect(await desk.sql("select due_at from outbox where state = 'unknown'")).toEqual([{ due_at: null }]);
});
