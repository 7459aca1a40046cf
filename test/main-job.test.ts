import { expect, test } from "vitest";
import { SAMPLE_SEARCH } from "../local/sample/found-papers.ts";
import { startDesk } from "./support/desk.ts";

test("the tick at 08:00 ends in live, cited articles, all on record, and a paper that is found updates one", async () => {
  const desk = await startDesk({ sample: true, sandboxed: true });
  await desk.advance({ minutes: 9 });
  expect(desk.stack.boxes.started()).toBe(0);
  await desk.advance({ minutes: 1 });

  const articles = await desk.list("article_list", { state: "live" });
  expect(articles).toHaveLength(3);
  const page = await (await desk.visit(`/articles/${articles[0].slug}/`)).text();
  expect(page).toContain('href="#ref-1"');
  expect(page).toContain("https://sample-news.example/");
  expect(page).toMatch(/rehearsal/i);

  const [run] = await desk.list("run_list", { task: "content-engine" });
  expect(run).toMatchObject({ id: "content-engine:2027-02-02T07:00Z", trigger: "schedule", state: "done" });
  for (const figure of ["durationMs", "cost", "inputTokens", "cachedTokens", "outputTokens"])
    expect(run[figure]).toBeGreaterThan(0);
  const { steps, documents } = await desk.call("run_show", { id: run.id, transcript: true });
  expect(documents).toMatchObject({ "settings.yaml": 1, "playbooks/content-engine.md": 1, "rules/03-sourcing.md": 1 });
  expect(steps.find((step) => step.name === "web_read").said).toContain("Sampleton");

  const audit = await desk.list("audit_list", { limit: 200 });
  const byAgent = audit.filter(({ actor }) => actor === `agent:${run.id}`).map(({ action }) => action);
  expect(byAgent.reverse()).toEqual(steps.filter(({ kind }) => kind === "tool").map(({ name }) => name));

  // As a first rehearsal goes on: a standing search finds papers, and one of them contradicts an article.
  await desk.call("search_add", SAMPLE_SEARCH);
  await desk.drain();
  await desk.run("paper-watch");
  const [update] = await desk.list("approval_list", { kind: "article" });
  expect(update.title).toMatch(/^Update: New street lamps/);
  const { blocks } = (await desk.call("approval_show", { id: update.id })).view;
  expect(blocks.find(({ type }) => type === "changes").changes[0].after).toContain("will not pay for itself");
  expect(await desk.list("article_list", { live: true })).toHaveLength(3);
  expect(desk.stack.boxes.running()).toEqual([]);
  expect(desk.logged).toEqual([]);
});
