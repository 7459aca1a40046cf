import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { answering } from "../local/rehearsal/conversation.ts";
import { jobOf } from "../local/rehearsal/jobs.ts";
import { rehearse } from "../local/rehearsal/rehearse.ts";
import { openTestDesk, type TestDesk } from "./support/desk.ts";
import { playbook } from "./support/sessions.ts";

let desk: TestDesk;
const model = () => desk.outside.model;

beforeAll(async () => {
  const job = playbook({ model: "claude-sonnet-5-6" });
  const documents = { "playbooks/job.md": job, "playbooks/other-job.md": job };
  desk = await openTestDesk({ publisher: false, watch: true, documents });
});
afterAll(() => desk.close());
beforeEach(() => {
  model().answerWith(rehearse);
  model().calls.length = 0;
});

async function lastCharge() {
  return (await desk.sql("select reserved, settled from charges order by seq desc limit 1"))[0];
}

test("a question that the model thinks about until the limit is asked once more, and only once", async () => {
  model().faults.add({ fault: "endless-thought" });
  expect(await desk.run("check-models")).toMatchObject({ state: "done", attempt: 1 });

  model().calls.length = 0;
  model().faults.add({ fault: "endless-thought", times: 2 });
  expect(await desk.run("check-models")).toMatchObject({ state: "failed", code: "MAX_TOKENS" });
  expect(model().calls).toHaveLength(2);
});

test("an answer that is itself too long is not paid for twice", async () => {
  model().answerWith(() => answering({ word: "long ".repeat(2000) }));
  expect(await desk.run("check-models")).toMatchObject({ code: "MAX_TOKENS" });
  expect(model().calls).toHaveLength(1);
});

test("an overload inside the stream costs what was used, and a lost reply the worst case", async () => {
  const costs = [];
  for (const fault of ["error-first", "stream-error", "cut-stream"] as const) {
    model().faults.add({ fault });
    expect(await desk.run("check-models")).toMatchObject({ code: "MODEL_UNAVAILABLE" });
    const { reserved, settled } = await lastCharge();
    costs.push(settled / reserved);
  }
  const [first, midway, lost] = costs;
  expect([first, lost]).toEqual([0, 1]);
  expect(midway).toBeGreaterThan(0);
  expect(midway).toBeLessThan(0.25);
});

test.for([
  ["contract-cap", "spend limits"],
  ["on-hold", "Appeal"],
  ["geo-required", "inference geo"],
] as const)("%s concerns the account, so it pauses the model and names its cure", async ([fault, cure]) => {
  model().faults.add({ fault });
  await desk.run("check-models");
  const { id } = (await desk.list("approval_list")).find(({ title }) => title.includes("the model is paused"));
  expect(JSON.stringify(await desk.call("approval_show", { id }))).toContain(cure);
  await desk.call("switch_on", { name: "model" });
  await desk.drain();
});

test.for([
  ["no-retention", "data retention"],
  ["no-such-model", "has no model claude-haiku-5-5"],
] as const)("%s concerns one model, so only the work that names it waits", async ([fault, cure]) => {
  const incidents = async () => (await desk.list("approval_list")).filter(({ title }) => title.includes("refuses"));
  const useModel = (name: string) => desk.edit("playbooks/job.md", (body) => body.replace(/claude-[\w-]+/, name));
  await useModel("claude-haiku-5-5");
  model().faults.add({ fault, on: "claude-haiku-5-5", times: Infinity });
  const { id, ...held } = await desk.run("job");
  expect(held).toMatchObject({ state: "queued", code: "NO_MODEL", summary: expect.stringContaining(cure) });
  expect(await desk.run("other-job")).toMatchObject({ state: "done" });
  const [incident, ...more] = await incidents();
  expect([JSON.stringify(await desk.call("approval_show", { id: incident.id })), more]).toEqual([
    expect.stringContaining(cure),
    [],
  ]);

  if (fault === "no-such-model") await useModel("claude-sonnet-5-6").then(desk.drain);
  model().faults.clear();
  if (fault === "no-retention") await desk.advance({ minutes: 61 });
  expect([(await desk.call("run_show", { id })).state, await incidents()]).toEqual(["done", []]);
});

test("a text that is one character too long is shortened, and the question is not asked again", async () => {
  const text = "All was calm. ".repeat(143).trim();
  expect(text).toHaveLength(2001);
  model().answerWith((request) =>
    jobOf(request)?.job === "daily-report" ? answering({ text, commitments: [] }) : rehearse(request),
  );
  await desk.run("daily-report");
  const jobs = model().calls.map(({ request }) => jobOf(request)?.job);
  expect(jobs).toEqual(["daily-report", "shorten"]);
  expect(JSON.stringify(await desk.list("report_list"))).toContain("All was calm.");
});
