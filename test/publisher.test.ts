import { expect, test, vi } from "vitest";
import { usageDuring } from "../local/usage.ts";
import { type TestDesk, until } from "./support/desk.ts";
import { gateway } from "./support/sessions.ts";
import { editArticle, linkTo, pathOf, withQueuedArticles } from "./transfer/support.ts";

const PROJECT = "nightdesk-main";
const statusOf = async (desk: TestDesk, article: { slug: string }) => (await desk.visit(pathOf(article))).status;
/** Up to the article's end. The related articles below it follow what else is on the site. */
const pageOf = async (desk: TestDesk, article: { slug: string }) =>
  (await (await desk.visit(pathOf(article))).text()).split("</article>")[0];

test("waiting articles share one release, whose upload outlasts its token and whose lost reply makes no second deployment", async () => {
  const { desk, articles, publish } = await withQueuedArticles();
  desk.outside.pages.faults.add({ fault: "expired-jwt", on: "assets/upload" });
  desk.outside.pages.faults.add({ fault: "lost-reply" });
  await publish();
  await desk.advance({ minutes: 2 });

  expect(await desk.list("release_list")).toMatchObject([
    { state: "live", paths: expect.arrayContaining(articles.map(pathOf)) },
  ]);
  expect(desk.outside.pages.deployments(PROJECT)).toHaveLength(1);
  expect(desk.outside.pages.faults.struck).toEqual(["expired-jwt", "lost-reply"]);
  expect(await desk.list("outbox_list", { state: "unknown" })).toEqual([]);
  expect(await desk.list("article_list", { state: "live" })).toHaveLength(3);
});

test("a build's sandbox gets no real token, can deploy only static files, and only once", async () => {
  const { desk } = await withQueuedArticles({ settings: { articles: { perDay: 1 } } });
  // The real build waits at its first call until the test has had its turn.
  const { pages } = desk.outside;
  const [answer, goOn] = [pages.fetch, Promise.withResolvers<void>()];
  vi.spyOn(pages, "fetch").mockImplementation(async (request) => {
    if (request.url.endsWith("/check-missing")) await goOn.promise;
    return answer(request);
  });
  await desk.call("switch_on", { name: "publisher" });
  await until(() => desk.stack.boxes.running().length > 0);
  const [{ lease }] = await desk.sql("select lease from runs where state = 'running'");
  const deploy = (site: object) => gateway(desk, `main.${lease}`, "/pages/deployments", JSON.stringify(site));

  const direct = new Request("https://api.cloudflare.com/client/v4/pages/assets/check-missing", {
    method: "POST",
    headers: { authorization: `Bearer main.${lease}` },
    body: '{"hashes":[]}',
  });
  expect((await answer(direct)).ok).toBe(false);
  expect(await gateway(desk, `main.${lease}`, "/pages/upload-token")).toMatchObject({ status: 403 });
  for (const site of [
    { files: {}, "_worker.bundle": "x" },
    { files: {}, "_routes.json": "{}" },
    { files: { "/_worker.js": "0" } },
  ]) {
    expect(await deploy(site)).toMatchObject({ status: 403, text: expect.stringContaining("Only static files") });
  }
  await Promise.all(Array.from({ length: 10 }, () => deploy({ files: {} })));
  goOn.resolve();
  await desk.drain();
  expect(desk.outside.pages.deployments(PROJECT)).toHaveLength(1);
  expect(await desk.list("article_list", { state: "live" })).toEqual([]);
});

test("one bad item holds up no other, is given up after five failures, and can be tried again", async () => {
  const { desk, articles, publish } = await withQueuedArticles();
  await desk.call("switch_off", { name: "healer" });
  const [bad, ...good] = articles;
  const [{ content }] = await desk.sql("select content from pages where subject = ?", bad.id);
  await desk.sql("update pages set content = content || '\n[gone](/articles/gone/)\n' where subject = ?", bad.id);
  await publish();
  for (const article of good) expect(await statusOf(desk, article)).toBe(200);
  for (const minutes of [1, 5, 15, 15]) await desk.advance({ minutes });

  expect(await statusOf(desk, bad)).toBe(404);
  expect(await desk.list("release_list")).toHaveLength(6);
  expect(desk.outside.pages.deployments(PROJECT)).toHaveLength(1);
  expect(await desk.list("approval_list")).toMatchObject([
    { title: `Gave up on publishing ${pathOf(bad)}` },
    { title: "Releases fail, so the site is not being updated" },
  ]);
  expect(desk.outside.ntfy.messages).toHaveLength(1);
  expect((await desk.call("article_show", { id: bad.id })).publishing).toContain("/articles/gone/");

  await desk.sql("update pages set content = ? where subject = ?", content, bad.id);
  await desk.call("release_retry");
  await desk.drain();
  expect(await statusOf(desk, bad)).toBe(200);
  await desk.advance({ minutes: 5 });
  expect(await desk.list("approval_list")).toEqual([]);
});

test("a deployment that succeeds but is not served does not count as live", async () => {
  const { desk, publish } = await withQueuedArticles({ barePages: true, settings: { articles: { perDay: 1 } } });
  desk.outside.pages.faults.add({ fault: "stale-site" });
  await publish();
  expect(await desk.list("article_list", { state: "live" })).toEqual([]);

  await desk.advance({ minutes: 11 });
  expect(await desk.list("release_list")).toMatchObject([
    { state: "live" },
    { state: "failed", reason: expect.stringContaining("does not serve it") },
  ]);
  expect((await desk.call("release_log", { number: 1 })).message).toContain("Your site was deployed");
  expect(await desk.list("article_list", { state: "live" })).toHaveLength(1);
});

test("a takedown goes out alone despite the kill switch, unlinks visibly, and survives rollback and restore", async () => {
  const { desk, articles, publish } = await withQueuedArticles();
  const [gone, linking, other] = articles;
  await publish();
  await expect(editArticle(desk, linking.id, linkTo(pathOf({ slug: "not-there" })))).rejects.toMatchObject({
    code: "GUARD",
  });
  await editArticle(desk, linking.id, linkTo(pathOf(gone)));
  expect(await pageOf(desk, linking)).toContain(`href="${pathOf(gone)}"`);

  await desk.call("switch_off");
  await editArticle(desk, other.id, linkTo(pathOf(linking)));
  const otherBefore = await pageOf(desk, other);
  await desk.call("article_takedown", { id: gone.slug });
  await desk.drain();
  expect(await statusOf(desk, gone)).toBe(404);
  expect(await (await desk.visit(pathOf(linking))).text()).not.toContain(gone.slug);
  expect(await pageOf(desk, other)).toBe(otherBefore);
  expect((await desk.list("article_history", { id: linking.id }))[0].note).toContain("left the site");

  await desk.call("switch_on");
  await desk.advance();
  expect(await pageOf(desk, other)).toContain(`href="${pathOf(linking)}"`);
  await desk.sql("update pages set state = 'live' where subject = ? and content is not null", gone.id);
  await desk.sql("update articles set state = 'live' where id = ?", gone.id);
  await desk.call("switch_off");
  expect((await desk.call("release_rollback", { number: 2 })).message).toContain("when you resume");
  await expect(desk.call("release_rollback", { number: 3 })).rejects.toThrow("An earlier rollback");
  await desk.call("switch_on");
  await desk.advance();
  expect(await statusOf(desk, gone)).toBe(404);
  expect(await pageOf(desk, other)).not.toContain(`href="${pathOf(linking)}"`);
  expect(await desk.call("article_show", { id: gone.id })).toMatchObject({ state: "down" });
  expect((await desk.list("release_list")).filter(({ state }) => state !== "live")).toEqual([]);
});

test("a second owner publishes to a Pages project of its own, with its own settings and spending", async () => {
  const { desk } = await withQueuedArticles({ settings: { articles: { perDay: 1 } } });
  const documents = (await desk.list("document_list", { bodies: true })).map(({ path, body }) => ({
    path,
    body: body.replace("name: Nightdesk", "name: Second Site"),
  }));
  await desk.call("owner_add", { id: "second", documents });
  const [{ id }] = (await desk.call("approval_list", {}, "second")).items;
  await desk.person(
    "approval_decide",
    { id, decision: "approve", hash: (await desk.call("approval_show", { id }, "second")).hash },
    "second",
  );
  const spent = (await desk.call("status_show")).spend.today;
  await desk.call("feed_add", { url: "https://sample-news.example/feed.xml" }, "second");
  await desk.call("task_run", { task: "content-engine" }, "second");
  await desk.drain();

  expect(await (await desk.visit("/", "nightdesk-second")).text()).toContain("Second Site");
  expect(desk.outside.pages.deployments(PROJECT)).toEqual([]);
  expect((await desk.call("status_show")).spend.today).toBe(spent);
});

test("a rollback and a takedown make no more queries for several articles than for one", async () => {
  const { desk, articles, publish } = await withQueuedArticles({ barePages: true });
  const [first, second, third] = articles;
  async function queriesOf(name: string, input: object) {
    const usage = await usageDuring(desk.stack.runtime.fetch, () => desk.call(name, input));
    return usage.find(({ invocation }) => invocation.includes(name))!.queries;
  }
  await publish();
  for (const { id } of [first, second]) await editArticle(desk, id, linkTo(pathOf(third)));
  await desk.call("switch_off");

  const forOne = await queriesOf("release_rollback", { number: 2 });
  await desk.sql("delete from pages where state = 'queued'");
  expect(await queriesOf("release_rollback", { number: 1 })).toBe(forOne);

  const linkedTwice = await queriesOf("article_takedown", { id: third.id });
  expect(await queriesOf("article_takedown", { id: first.id })).toBe(linkedTwice);
});
