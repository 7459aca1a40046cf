import { afterAll, beforeAll, expect, test } from "vitest";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { alertsOf, queueReportPage } from "./support.ts";

let desk: TestDesk;
let articles: { id: string; slug: string }[];

const noteOf = async ({ id }: { id: string }) => (await desk.list("article_history", { id }))[0].note;
const statusOf = async ({ slug }: { slug: string }) => (await desk.visit(`/articles/${slug}/`)).status;
const fixes = async () => (await desk.sql("select used from tallies where name = 'fixes'"))[0]?.used ?? 0;

/** Marks an article's page as a failed release would, which saves that build. */
function failWith({ id }: { id: string }, content: string) {
  return desk.sql(
    `update pages set content = ${content}, failures = 1, alone = 1 where subject = ? and state = 'queued'`,
    id,
  );
}

async function publish() {
  await desk.call("switch_on", { name: "publisher" });
  await desk.advance();
}

beforeAll(async () => {
  const documents = { "playbooks/daily-report.md": null };
  desk = await openTestDesk({
    watch: true,
    sample: true,
    publisher: false,
    documents,
    settings: { watch: { fixesPerDay: 3 } },
  });
  await desk.run("content-engine");
  articles = await desk.list("article_list");
});
afterAll(() => desk.close());

test("known faults are mended by code as visible revisions, and not while the healer is switched off", async () => {
  const [linking, garbled] = articles as [any, any];
  const calls = desk.outside.model.calls.length;
  await failWith(linking, "content || char(10) || '[gone](/articles/gone/)' || char(10)");
  await desk.call("switch_off", { name: "healer" });
  await expect(desk.run("deploy-healer")).rejects.toMatchObject({ code: "SWITCHED_OFF" });
  await desk.call("switch_on", { name: "healer" });
  await desk.run("deploy-healer");
  expect(await noteOf(linking)).toContain("without its dead link to /articles/gone/");

  await desk.sql("update pages set content = replace(content, 'title:', 'title: a: b:') where subject = ?", garbled.id);
  await publish();
  expect(await noteOf(garbled)).toContain("front matter");
  expect(await Promise.all(articles.map(statusOf))).toEqual([200, 200, 200]);
  expect(desk.outside.model.calls).toHaveLength(calls);
  expect(await desk.list("approval_list")).toEqual([]);
  expect(alertsOf(desk)).toEqual([]);
});

test("a lost image is found by the canary and replaced by a cover, until the day's fixes are used up", async () => {
  await desk.call("switch_off", { name: "publisher" });
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  await bucket.delete((await bucket.list({ prefix: "owners/main/images/" })).objects.map(({ key }) => key));
  await desk.run("canary");
  expect((await desk.list("run_list", { task: "deploy-healer" }))[0].summary).toContain("3 fixes are used up");

  const notes = await Promise.all(articles.map(noteOf));
  expect(notes.filter((note) => note.includes("with a cover"))).toHaveLength(1);
  expect((await bucket.list({ prefix: "owners/main/images/" })).objects.length).toBeGreaterThan(0);
  expect(await fixes()).toBe(3);
});

test("another fault gets the model's fix, which passes a trial build and then waits for a person", async () => {
  await desk.sql("delete from tallies where name = 'fixes'");
  const [{ subject: id, revision }] = await desk.sql("select subject, revision from pages where state = 'queued'");
  const withHtml = "rtrim(content, char(10)) || ' <br>' || char(10)";
  await desk.sql(`update revisions set content = ${withHtml} where article_id = ? and number = ?`, id, revision);
  await desk.sql(
    `update pages set content = ${withHtml}, failures = 2, alone = 1, reason = 'RAW_HTML' where state = 'queued'`,
  );
  const deployments = desk.outside.pages.deployments("nightdesk-main").length;
  await desk.run("deploy-healer");

  const [run] = await desk.list("run_list", { task: "build-fixer" });
  expect(run).toMatchObject({ state: "done", summary: expect.stringContaining("Proposed a fix") });
  expect((await desk.call("run_show", { id: run.id })).steps).toMatchObject([
    { kind: "model" },
    { name: "trial build" },
  ]);
  expect(await desk.call("article_show", { id })).toMatchObject({ state: "waiting", stage: "live-gate" });
  expect(desk.outside.pages.deployments("nightdesk-main")).toHaveLength(deployments);
});

test("a release that is deployed and fails its live check is rolled back", async () => {
  await desk.call("switch_off", { name: "healer" });
  await desk.sql("update pages set state = 'retired' where state = 'queued'");
  await desk.call("switch_on", { name: "publisher" });
  // The removal of a page that the site always has can never pass the check.
  await queueReportPage(desk, "2027-01-01", { content: null, path: "/" });
  await desk.drain();
  await desk.sql("update pages set failures = 3 where state = 'queued'");
  await desk.advance({ minutes: 11 });

  expect((await desk.list("release_list")).slice(0, 2)).toMatchObject([
    { state: "live", paths: [] },
    { state: "failed", paths: ["/"] },
  ]);
  const [{ id }] = await desk.sql("select id from releases order by seq desc");
  expect(await (await desk.visit("/release.json")).json()).toEqual({ release: id });
});

test("what was given up through the host's fault is queued again later", async () => {
  await desk.call("switch_off", { name: "publisher" });
  await desk.call("switch_on", { name: "healer" });
  await desk.sql("delete from tallies where name = 'fixes'");
  await desk.sql("update pages set state = 'failed', failures = 5 where path = '/'");
  await desk.sql("update pages set state = 'retired' where kind = 'article'");
  expect(await desk.run("deploy-healer")).toMatchObject({ state: "idle" });
  await desk.advance({ hours: 2 });
  expect(await desk.sql("select state from pages where path = '/'")).toEqual([{ state: "queued" }]);
});
