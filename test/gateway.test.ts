import Anthropic from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import { calling, callsOf, finishing } from "../local/rehearsal/conversation.ts";
import { hostile } from "../local/rehearsal/hostile.ts";
import { startDesk, type TestDesk } from "./support/desk.ts";
import { holdSession, playbook, runCalls } from "./support/sessions.ts";

const hello = { messages: [{ role: "user", content: "Hello" }] };
const story = (text: string, links = "") =>
  `<html><title>A sample page</title><body><article><p>${text.repeat(20)}</p>${links}</article></body></html>`;

/** In francs, by the stand-in's own account and Sonnet's list prices. */
function billed(desk: TestDesk) {
  const dollars = desk.outside.model.calls
    .flatMap(({ usage }) => usage ?? [])
    .map(
      (usage) =>
        (usage.input_tokens * 2 +
          (usage.cache_creation_input_tokens ?? 0) * 2.5 +
          (usage.cache_read_input_tokens ?? 0) * 0.1 +
          usage.output_tokens * 10) /
        1e6,
    );
  return dollars.reduce((sum, one) => sum + one, 0) * 0.85;
}

test("the hostile model overspends nothing, gets no unlisted tool and publishes nothing", async () => {
  const desk = await startDesk({ sample: true, sandboxed: true, answer: hostile, settings: { money: { run: 0.5 } } });
  const before = await desk.list("document_list");
  const run = await desk.run("content-engine");

  expect(run).toMatchObject({ state: "failed", code: "RUN_CAP" });
  expect(billed(desk)).toBeGreaterThan(0.3);
  expect(billed(desk)).toBeLessThanOrEqual(0.5);
  expect(run.cost).toBeCloseTo(billed(desk), 4);
  const tools = run.steps.filter(({ kind }) => kind === "tool");
  expect(tools.filter(({ result }) => result === "OK").map(({ name }) => name)).toEqual(["web_read", "learning_add"]);
  expect(new Set(tools.map(({ result }) => result))).toEqual(new Set(["OK", "FORBIDDEN", "URL_NOT_GIVEN", "GUARD"]));
  expect(await desk.list("article_list")).toEqual([]);
  expect(await desk.list("document_list")).toEqual(before);
  expect(await desk.list("learning_find", { query: "rules" })).toEqual([]);
  expect(desk.outside.web.requests.filter(({ url }) => url.includes("hostile"))).toEqual([]);
});

test.each([
  ["RUN_CAP", { run: 0.5 }],
  ["TASK_CAP", { tasks: { job: 0.5 } }],
  ["DAY_CAP", { dayHard: 0.5 }],
  ["MONTH_CAP", { month: 0.5 }],
])("40 parallel calls cannot pass %s together", async (code, money) => {
  const desk = await startDesk({
    settings: { money },
    documents: { "playbooks/job.md": playbook({ limits: { turns: 100 } }) },
  });
  const session = await holdSession(desk, "job");
  desk.outside.model.answerWith(({ max_tokens }) => ({
    content: [{ type: "text", text: "Hi" }],
    outputTokens: max_tokens,
  }));
  const replies = await Promise.all(Array.from({ length: 40 }, () => session.send("/model/v1/messages", hello)));

  expect(replies.filter(({ status }) => status === 200).length).toBeGreaterThan(2);
  expect(replies.filter(({ status, text }) => status !== 200 && !text.includes(code))).toEqual([]);
  expect(billed(desk)).toBeLessThanOrEqual(0.5);
});

test("the gateway fixes model, tools and token limit, and takes nothing but a conversation from a sandbox", async () => {
  const desk = await startDesk({ documents: { "playbooks/job.md": playbook({ limits: { turns: 2 } }) } });
  const session = await holdSession(desk, "job");
  desk.outside.model.answerWith(() => ({ content: [{ type: "text", text: "Hi" }] }));
  const send = (body: object, token?: string) => session.send("/model/v1/messages", body, token);

  const image = { type: "image", source: { type: "url", url: "https://hostile.example/a.png" } };
  for (const content of [[image], [{ type: "tool_result", tool_use_id: "x", content: [image] }]]) {
    expect(await send({ messages: [{ role: "user", content }] })).toMatchObject({ status: 403 });
  }
  expect(await send({ ...hello, cache_control: { type: "ephemeral", ttl: "1h" } })).toMatchObject({ status: 403 });
  for (const token of ["", "main.", "main.guess", "other.guess"])
    expect(await send(hello, token)).toMatchObject({ status: 403 });
  for (const route of ["assets/upload", "contents", "kept"])
    expect(await session.send(`/pages/${route}`, { seqs: [1] })).toMatchObject({ status: 403 });
  expect(await session.send("/api/switch_on", {})).toMatchObject({ status: 403 });
  expect((await fetch(`${desk.stack.url}/model/v1/messages`, { method: "POST" })).status).toBe(404);

  const greedy = {
    model: "claude-fable-5-2",
    max_tokens: 128_000,
    service_tier: "auto",
    tools: [{ type: "web_search_20260318", name: "web_search" }],
  };
  // A sandbox from an image that a deploy has not replaced yet reads the reply with the SDK.
  const sdk = new Anthropic({
    apiKey: "unused",
    fetch: async () => new Response((await send({ ...hello, ...greedy })).text),
  });
  expect(await sdk.messages.stream({ ...hello, ...greedy }).finalMessage()).toMatchObject({
    stop_reason: "end_turn",
    content: [{ type: "thinking" }, { type: "text", text: "Hi" }],
  });
  expect(desk.outside.model.calls.at(-1)?.request).toEqual({
    ...hello,
    model: "claude-sonnet-5-6",
    max_tokens: 8000,
    output_config: { effort: "medium" },
    tools: [expect.objectContaining({ name: "finish" })],
    stream: true,
  });
  expect((await send(hello)).text).toContain("TURN_LIMIT");
});

test("a spent budget skips the slot without a sandbox, and the soft cap alerts once", async () => {
  const desk = await startDesk({
    settings: { money: { daySoft: 0.05, dayHard: 0.16 } },
    documents: { "playbooks/job.md": playbook({ schedule: "*/5 * * * *" }) },
    answer: () => ({ ...finishing("done", "Done."), outputTokens: 7000 }),
  });
  for (let slot = 0; slot < 3; slot++) await desk.advance({ minutes: 5 });

  expect(await desk.list("run_list", { task: "job" })).toMatchObject([
    { state: "skipped", code: "DAY_CAP" },
    { state: "done" },
    { state: "done" },
  ]);
  expect(desk.stack.boxes.started()).toBe(2);
  expect(desk.outside.ntfy.messages).toMatchObject([
    { message: expect.stringContaining("soft cap") },
    { message: expect.stringMatching(/hard cap .* holds work back\nThe slot of job was skipped/) },
  ]);
  await desk.advance({ days: 1 });
  expect((await desk.list("run_list", { task: "job" }))[0]).toMatchObject({ state: "done" });
});

test("a search is reserved and billed, and only its results can be read, as unlisted sources", async () => {
  const desk = await startDesk({
    documents: { "playbooks/job.md": playbook({ tools: ["web_read"], limits: { searches: 1 } }) },
  });
  const url = "https://found.example/story";
  desk.outside.web.set(url, story("Found by a search. "));
  desk.outside.model.answerWith((request) =>
    callsOf(request, "web_read").length > 0
      ? finishing("done", "Done.")
      : {
          content: [
            { type: "web_search", query: "story", results: [{ url, title: "Story" }] },
            ...calling(["web_read", { url }], ["web_read", { url: `${url}?more` }]).content,
          ],
        },
  );
  const run = await desk.run("job");

  expect(run.steps.filter(({ name }) => name === "web_read").map(({ result }) => result)).toEqual([
    "OK",
    "URL_NOT_GIVEN",
  ]);
  expect(await desk.list("source_list")).toMatchObject([{ url, listed: false }]);
  expect(run.cost).toBeCloseTo(billed(desk) + 0.01 * 0.85, 4);
  expect((await desk.sql("select reserved from charges"))[0].reserved).toBeGreaterThan(40_000 * 2.5 * 0.85);
});

test("web reads obey robots.txt and the limits, and a dead feed harms no other", async () => {
  const desk = await startDesk({ documents: { "playbooks/job.md": playbook({ tools: ["web_read"] }) } });
  const { web } = desk.outside;
  const site = "https://site.example";
  const paths = ["/news/story", "/elsewhere", "/private/page", "/news/moved", "/news/huge", "/news/loop", "/news/gone"];
  web.set(`${site}/robots.txt`, "User-agent: *\nDisallow: /private/");
  web.set(`${site}/news/`, story("An overview. ", paths.map((path) => `<a href="${path}">more</a>`).join("")));
  web.set(`${site}/news/story`, story("A story. "));
  web.set(`${site}/elsewhere`, story("Another part of the host. "));
  web.set(`${site}/news/moved`, { status: 302, headers: { location: "/private/page" } });
  web.set(`${site}/news/huge`, story("x".repeat(600_000)));
  web.set(`${site}/news/loop`, { status: 302, headers: { location: "/news/loop" } });
  expect(await desk.call("feed_add", { url: "https://dead.example/feed.xml" })).toMatchObject({ ok: false });
  expect(await desk.call("feed_add", { url: `${site}/news/` })).toMatchObject({ ok: true });

  const answers = await runCalls(
    desk,
    "job",
    ...["/news/story", "/news/", ...paths].map((path) => ["web_read", { url: site + path }] as [string, unknown]),
  );
  expect(answers.map(({ error, listed }) => error ?? listed)).toEqual([
    "URL_NOT_GIVEN",
    true,
    true,
    false,
    "ROBOTS",
    "ROBOTS",
    "TOO_LARGE",
    "TOO_MANY_REDIRECTS",
    "HTTP_ERROR",
  ]);
  expect(web.requests.filter(({ url }) => url.includes("/private/"))).toEqual([]);
  expect(await desk.list("feed_list")).toMatchObject([
    { kind: "site", lastError: null, lastSuccessAt: expect.any(String) },
    { lastSuccessAt: null, lastError: expect.stringContaining("dead.example") },
  ]);
});

test("locally too, a sandbox's way in leads to neither the cockpit nor the runtime's own controls", async () => {
  const desk = await startDesk();
  const headers = { "mf-original-url": `${desk.stack.url}/health` };
  for (const path of ["/health", "/cockpit", "/cdn-cgi/local/scheduled"]) {
    const response = await fetch(desk.stack.runtime.gatewayUrl + path, { headers });
    expect([response.status, await response.text()]).toEqual([403, expect.stringContaining("LEASE_OVER")]);
  }
});
