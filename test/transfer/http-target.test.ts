import { expect, test } from "vitest";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { Faults } from "../../local/stand-ins/faults.ts";
import { changeSettings } from "../site/support.ts";
import type { DeskOptions } from "../support/desk.ts";
import { playbook, runCalls } from "../support/sessions.ts";
import { editArticle, linkTo, pathOf, SITE, startReceiver, withQueuedArticles } from "./support.ts";

const ENDPOINT = `${SITE}/nightdesk`;

async function withReceiver(options: DeskOptions = {}) {
  const faults = new Faults<"lost-reply" | "lost-request">();
  const received: { body: string; headers: Headers }[] = [];
  async function internet(request: Request) {
    if (!request.url.startsWith(SITE)) throw new Error("No such host");
    const body = await request.clone().text();
    const fault = faults.take(body);
    if (fault === "lost-request") throw new Error("Network connection lost.");
    if (body) received.push({ body, headers: request.headers });
    const response = await receiver.edge(request);
    if (fault) throw new Error("Network connection lost.");
    return response;
  }
  const started = await withQueuedArticles({ internet, ...options });
  await started.desk.person("target_http", { endpoint: ENDPOINT, siteUrl: SITE });
  const { secret } = await started.desk.person("target_secret");
  const receiver = await startReceiver(secret, started.desk.stack.now);
  const sent = (action: string) => received.filter(({ body }) => JSON.parse(body).action === action);
  const visit = (path: string) => receiver.edge(new Request(new URL(path, SITE)));
  return { ...started, receiver, faults, sent, visit, secret };
}

test("a release arrives once and whole, can go back to draft and be taken down, and only its own secret signs it", async () => {
  const { desk, articles, publish, receiver, faults, sent, visit, secret } = await withReceiver();
  const [gone, withdrawn, stays] = articles;
  await desk.sql("update pages set not_before = not_before + 36e5 where subject = ?", withdrawn.id);
  faults.add({ fault: "lost-request", on: '"action":"release"' });
  faults.add({ fault: "lost-reply", on: '"action":"release"' });
  await publish();
  for (const minutes of [2, 3, 5, 9]) await desk.advance({ minutes });

  expect(sent("release")).toHaveLength(1);
  expect(await desk.list("outbox_list", { state: "unknown" })).toEqual([]);
  expect(JSON.parse(sent("release")[0].body).live.find(({ slug }) => slug === gone.slug)).toMatchObject({
    path: pathOf(gone),
    title: gone.title,
    category: { slug: "news", name: "News" },
    markdown: expect.stringContaining("## Sources"),
    html: expect.stringContaining("<h2>Sources</h2>"),
  });
  const image = await fetch(JSON.parse(sent("release")[0].body).live[0].image.url);
  expect(image.headers.get("content-type")).toBe("image/webp");
  expect(await (await visit(pathOf(gone))).text()).toContain("An AI wrote");
  expect((await receiver.origin(new Request(SITE + pathOf(gone)))).status).toBe(404);

  await desk.advance({ hours: 1 });
  const { body, headers } = sent("release")[1];
  const replay = (text = body) =>
    new Request(ENDPOINT, {
      method: "POST",
      headers: [...headers].filter(([name]) => name.startsWith("nightdesk")),
      body: text,
    });
  await desk.call("release_rollback", { number: 1 });
  await desk.drain();
  expect((await receiver.edge(replay())).status).toBe(200);
  expect((await visit(pathOf(withdrawn))).status).toBe(404);
  expect((await receiver.origin(replay())).status).toBe(404);
  expect((await receiver.edge(replay(body.replace("News", "Nows")))).status).toBe(401);
  await desk.moveClock({ minutes: 6 });
  expect((await receiver.edge(replay())).status).toBe(401);

  await desk.call("switch_off");
  await desk.call("article_takedown", { id: gone.slug });
  await desk.drain();
  const stored = (article) =>
    receiver.db.prepare("select live, draft from pages where path = ?").bind(pathOf(article)).first();
  expect(await stored(gone)).toEqual({ live: null, draft: null });
  expect(await stored(withdrawn)).toEqual({ live: null, draft: expect.stringContaining(withdrawn.title) });
  expect((await desk.list("release_list")).map(({ state }) => state)).toEqual(["live", "live", "live", "live"]);

  // Links are judged by what the site says is live.
  await desk.call("switch_on");
  await receiver.db.prepare("update pages set live = null where path = ?").bind(pathOf(stays)).run();
  await expect(editArticle(desk, stays.id, linkTo(pathOf(stays)))).rejects.toThrow("DEAD_LINK");
  await receiver.db.prepare("insert into pages (path, live) values ('/about/', '{}')").run();
  await editArticle(desk, stays.id, linkTo("/about/"));

  // Another pattern of addresses moves what is live, and a takedown reaches the former address too.
  await changeSettings(desk, ({ site }) => ({ site: { ...site, articlePath: "/blog/:slug/" } }));
  await desk.run("publisher");
  const moved = `/blog/${stays.slug}/`;
  expect((await desk.call("article_show", { id: stays.id })).url).toBe(SITE + moved);
  expect([(await visit(moved)).status, (await visit(pathOf(stays))).headers.get("location")]).toEqual([200, moved]);
  await desk.call("article_takedown", { id: stays.slug });
  await desk.drain();
  const left = receiver.db.prepare("select live, draft from pages where path in (?, ?)").bind(moved, pathOf(stays));
  expect((await left.all()).results).toEqual(Array(2).fill({ live: null, draft: null }));
  expect((await desk.list("release_list"))[0].state).toBe("live");

  await expect(desk.call("target_secret")).rejects.toMatchObject({ code: "NEEDS_PERSON" });
  await desk.call("owner_add", { id: "second" });
  await desk.person("target_http", { endpoint: ENDPOINT, siteUrl: SITE }, "second");
  expect((await desk.person("target_secret", {}, "second")).secret).not.toBe(secret);
});

test("the go-live gate links to the agent's draft, which only its address reaches, and approving it makes it live", async () => {
  const { desk, articles, publish, faults, sent, visit } = await withReceiver({
    settings: { articles: { perDay: 1, approveAll: true } },
    documents: { "playbooks/show.md": playbook({ tools: ["article_push_draft"] }) },
  });
  const [{ id }] = await desk.list("approval_list");
  const link = async () =>
    (await desk.call("approval_show", { id })).view.blocks.find(({ label }) => label === "On your site");
  expect(await link()).toBeUndefined();
  faults.add({ fault: "lost-reply", on: '"action":"draft"' });
  expect(await runCalls(desk, "show", ["article_push_draft", { id: articles[0].slug }])).toEqual([
    { message: expect.stringContaining("on its way") },
  ]);
  desk.outside.model.answerWith(rehearse);
  await desk.advance({ minutes: 2 });

  const draft = await visit((await link()).items[0].url);
  expect([draft.status, draft.headers.get("x-robots-tag")]).toEqual([200, "noindex"]);
  expect((await visit(pathOf(articles[0]))).status).toBe(404);
  await desk.decide(id, "approve");
  await publish();
  expect((await visit(pathOf(articles[0]))).status).toBe(200);
  expect(JSON.parse(sent("release")[0].body).live[0].image).toEqual(JSON.parse(sent("draft")[0].body).page.image);

  await desk.edit("settings.yaml", (body) => body.replace("perDay: 1", "perDay: 2"));
  await desk.run("content-engine");
  const [second] = await desk.list("article_list", { state: "waiting" });
  expect(JSON.parse(sent("draft").at(-1).body).page.path).toBe(pathOf(second));
});
