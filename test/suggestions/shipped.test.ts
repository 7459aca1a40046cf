import { afterAll, expect, test } from "vitest";
import { DAY } from "../../core/base/time.ts";
import { openingOf } from "../../local/rehearsal/conversation.ts";
import { changeSettings, release } from "../site/support.ts";
import { openTestDesk } from "../support/desk.ts";
import { playbook } from "../support/sessions.ts";
import { type Call, pageWith, play, waiting } from "./support.ts";

const desk = await openTestDesk({
  barePages: true,
  sample: true,
  watch: true,
  publisher: false,
  settings: { articles: { perDay: 1 } },
  documents: { "playbooks/round.md": playbook({ work: "each-article", revisit: { afterDays: 10 }, tools: [] }) },
});
afterAll(() => desk.close());

const idle = { state: "idle", steps: [] };
const lastOpening = () => openingOf(desk.outside.model.calls.at(-1).request);

test("with nothing to work on, none of the three starts a session", async () => {
  for (const task of ["directory-keeper", "directory-scout", "article-refresher"])
    expect(await desk.run(task)).toMatchObject(idle);
});

test("the scout starts with a description, is given each new article once, and stops at the day's count", async () => {
  await desk.run("content-engine");
  await release(desk);
  const [{ title }] = await desk.list("article_list");
  await changeSettings(desk, () => ({ directory: { lookFor: "Firms that work for towns.", findsPerDay: 1 } }));
  await desk.run("directory-scout");
  expect(lastOpening()).toContain(title);
  await desk.run("directory-scout");
  expect(lastOpening()).toContain('"newArticles":[]');

  const website = "https://forge.example/";
  desk.outside.web.set(website, pageWith("Sample Forge makes gates by hand."));
  await desk.edit("playbooks/directory-scout.md", (body) => `${body}\n${website}\n`);
  const { codes } = await play(
    desk,
    "directory-scout",
    () => [["web_read", { url: website }]],
    ([{ id }]) => [
      [
        "profile_add",
        { name: "Sample Forge", website, reason: "It fits.", quotes: [{ source: id, quote: "makes gates by hand" }] },
      ],
    ],
  );
  expect(codes).toEqual(["OK", "OK"]);
  await desk.sql("update runs set started_at = 0 where task = 'directory-scout'");
  expect(await desk.run("directory-scout")).toMatchObject(idle);
});

test("the keeper suggests a move that the website states", async () => {
  await desk.decide((await waiting(desk, "new-profile"))[0].id, "approve");
  desk.outside.web.set("https://forge.example/", pageWith("Sample Forge is based in Thun."));
  await desk.run("directory-keeper");
  await desk.decide((await waiting(desk, "profile"))[0].id, "approve");
  expect(await desk.list("profile_list")).toMatchObject([{ name: "Sample Forge", city: "Thun" }]);
});

test("the refresher gets counts and no stranger's words, and its update enters the pipeline once it is approved", async () => {
  const [{ id, slug }] = await desk.list("article_list");
  const [{ url }] = await desk.sql("select url from sources, articles where cites like '%' || sources.id || '%'");
  const page = `https://nightdesk-main.pages.dev/articles/${slug}/`;
  const top = { impressions: [{ name: page, count: 900 }], queries: [{ name: "a stranger's query", count: 9 }] };
  await desk.sql(
    "insert into traffic_days (owner_id, service, day, visitors, views, top, fetched_at) values ('main', 'search-console', '2027-02-01', 9, 900, ?, 0)",
    JSON.stringify(top),
  );
  expect(await desk.run("article-refresher")).toMatchObject(idle);

  await desk.sql("update articles set published_at = 0");
  const news = "The town has now ended the scheme for good.";
  desk.outside.web.set(url, pageWith(news));
  await desk.run("article-refresher");
  expect(lastOpening()).toContain('"impressions":900');
  expect(JSON.stringify(desk.outside.model.calls)).not.toContain("a stranger's query");
  expect(await desk.run("article-refresher")).toMatchObject(idle);

  await desk.call("switch_off", { name: "researcher" });
  await desk.decide((await waiting(desk, "article-update"))[0].id, "approve");
  expect(await desk.call("assignment_show", { id })).toMatchObject({ stage: "research" });
});

test("a topic in other words is the same suggestion", async () => {
  await desk.sql("delete from visits");
  await desk.sql("update articles set state = 'live'");
  const topic = (title: string): Call => ["topic_add", { title, reason: "Readers ask." }];
  const { codes } = await play(desk, "article-refresher", () => [
    topic("Do night buses reduce road accidents?"),
    topic("Do night buses really reduce road accidents?"),
  ]);
  expect(codes).toEqual(["OK", "ALREADY_SUGGESTED"]);
});

test("each live article has its turn once it is old enough, as the site shows it, and then rests", async () => {
  const [{ id, title }] = await desk.list("article_list");
  async function round(age: number) {
    await desk.sql("update articles set published_at = ?", Number(desk.stack.now()) - age * DAY);
    let given: unknown;
    const { run } = await play(desk, "round", (_, { articles }) => {
      given = articles;
      return [["finish", { outcome: "done", summary: "Seen." }]];
    });
    return given ?? run;
  }
  await desk.sql("update articles set title = 'An unchecked title'");
  expect(await round(9)).toMatchObject(idle);
  expect(await round(10)).toMatchObject([{ id, title }]);
  expect(await round(10)).toMatchObject(idle);
  await desk.sql("update visits set seen_on = date(seen_on, '-10 days')");
  expect(await round(20)).toMatchObject([{ id }]);
  await desk.sql("delete from visits");
  await desk.person("article_takedown", { id });
  expect(await round(20)).toMatchObject(idle);
});
