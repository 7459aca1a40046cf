import Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { anthropicStandIn } from "./stand-in.ts";

const text = (words, more = {}) => ({ type: "text", text: words, ...more });
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const cached = (words, ttl = "5m") => text(words, { cache_control: { type: "ephemeral", ttl } });
const format = (schema) => ({ output_config: { format: { type: "json_schema", schema } } });
const object = (properties) => ({ type: "object", properties, additionalProperties: false });
const lookUp = { name: "look_up", input_schema: { type: "object" } };
const call = { type: "tool_use", id: "toolu_1", name: "look_up", input: {} };
const base = { model: "claude-sonnet-5-6", max_tokens: 1000, messages: [user("Hello")] };

function setUp(reply = { content: [text("Good evening.")] }) {
  const clock = { minutes: 0 };
  const model = anthropicStandIn({ apiKey: "key", answer: () => reply, now: () => new Date(clock.minutes * 60_000) });
  const fetch = (url, init) => model.fetch(new Request(url, init));
  const { messages } = new Anthropic({ apiKey: "key", baseURL: "https://model.example", fetch, maxRetries: 0 });
  return {
    model,
    clock,
    create: (params, options) => messages.create({ ...base, ...params }, options),
    stream: (params, options) => messages.stream({ ...base, ...params }, options).finalMessage(),
  };
}

describe("replies", () => {
  test("a stream adds up to what the answerer said, whatever the text", async () => {
    const property = fc.asyncProperty(fc.string({ unit: "binary", minLength: 1 }), async (words) => {
      const content = [text(words), { type: "tool_use", name: "look_up", input: { words } }];
      const { model, stream } = setUp({ content });
      const message = await stream({ tools: [lookUp] });
      expect(message).toMatchObject({
        stop_reason: "tool_use",
        content: [{ type: "thinking", thinking: "" }, ...content],
      });
      expect(message.usage).toEqual(model.calls[0].usage);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("output is cut at max_tokens", async () => {
    const message = await setUp({ content: [text("ü".repeat(100))] }).create({ max_tokens: 5 });
    expect(message).toMatchObject({ stop_reason: "max_tokens", usage: { output_tokens: 5 } });
    expect(message.content[1].text).toBe("ü".repeat(7));
  });

  test("searches are billed up to max_uses, and a paused turn can be continued", async () => {
    const search = { type: "web_search", query: "buses", results: [{ url: "https://a.example/", title: "Buses" }] };
    const { stream } = setUp({ content: [search, search], stopReason: "pause_turn" });
    const tools = [{ type: "web_search_20260318", name: "web_search", max_uses: 1 }];
    const { content, usage } = await stream({ tools });

    expect(usage.server_tool_use.web_search_requests).toBe(1);
    expect(content[2].content).toMatchObject(search.results);
    expect(content[4].content.error_code).toBe("max_uses_exceeded");
    await expect(stream({ tools, messages: [...base.messages, assistant(content)] })).resolves.toHaveProperty("id");
  });

  test("an image counts the same whatever its size", async () => {
    const { create } = setUp();
    const image = (data) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } });
    const { usage } = await create({ messages: [user([image("AAAA".repeat(1_000_000))])] });
    expect(usage.input_tokens).toBe(1600);
  });

  test("a schema from the SDK's zod helper is accepted", async () => {
    const output = zodOutputFormat(z.object({ kind: z.enum(["a", "b"]), score: z.number().min(0).nullable() }));
    const message = await setUp({ content: [text('{"kind":"a","score":1}')] }).stream({
      output_config: { format: output },
    });
    expect(message.parsed_output).toEqual({ kind: "a", score: 1 });
  });

  test("an answerer that throws is a server error", async () => {
    const { model, create, stream } = setUp();
    model.answerWith(() => Promise.reject(new Error("out of script")));
    await expect(create()).rejects.toMatchObject({ status: 500 });
    await expect(stream()).rejects.toThrow("out of script");
  });
});

describe("refusals", () => {
  const result = { type: "tool_result", tool_use_id: "toolu_1", content: "Found." };
  const cited = {
    type: "document",
    source: { type: "text", media_type: "text/plain", data: "A." },
    citations: { enabled: true },
  };
  const optionals = Object.fromEntries(Array.from({ length: 25 }, (_, index) => [`p${index}`, { type: "string" }]));

  test.each([
    ["temperature", { temperature: 0 }],
    ["budget_tokens", { thinking: { type: "enabled", budget_tokens: 2000 } }],
    ["forced tool use", { tools: [lookUp], tool_choice: { type: "any" } }],
    ["must be unique", { tools: [lookUp, lookUp] }],
    ["prefill", { messages: [user("Hello"), assistant("{")] }],
    ["non-empty content", { messages: [user("")] }],
    ["non-whitespace", { messages: [user([text(" ")])] }],
    ["surrogate", { messages: [user("🚌".slice(0, 1))] }],
    ["without `tool_result`", { messages: [user("Hello"), assistant([call]), user("Go on")] }],
    ["immediately after", { messages: [user("Hello"), assistant([call]), user([text("Here:"), result])] }],
    ["unexpected `tool_use_id`", { messages: [user([result])] }],
    [
      "maximum of 4",
      { system: ["a", "b", "c", "d"].map((word) => cached(word)), cache_control: { type: "ephemeral" } },
    ],
    ["must not come after", { system: [cached("a"), cached("b", "1h")] }],
    ["additionalProperties", format({ type: "object" })],
    ["'maximum'", format(object({ score: { type: "number", maximum: 5 } }))],
    ["recursive", format(object({ child: { $ref: "#" } }))],
    ["too many optional", format(object(optionals))],
    [
      "'minLength'",
      { tools: [{ ...lookUp, strict: true, input_schema: object({ q: { type: "string", minLength: 1 } }) }] },
    ],
    ["Citations cannot", { ...format(object({})), messages: [user([cited])] }],
    ["too long", { system: "word ".repeat(700_000) }],
  ])("400 that names %s", async (reason, params) => {
    const { model, create } = setUp();
    await expect(create(params)).rejects.toMatchObject({ status: 400, message: expect.stringContaining(reason) });
    expect(model.calls.filter(({ usage }) => usage)).toEqual([]);
  });

  test("key, version, model and size are checked", async () => {
    const { model } = setUp();
    const status = async (headers, params = {}) => {
      const init = { method: "POST", headers, body: JSON.stringify({ ...base, ...params }) };
      return (await model.fetch(new Request("https://model.example/v1/messages", init))).status;
    };
    const version = { "anthropic-version": "2026-10-21" };
    const good = { ...version, "x-api-key": "key" };

    expect(await status(good)).toBe(200);
    expect(await status({ ...version, authorization: "Bearer key" })).toBe(200);
    expect(await status({ ...version, authorization: "Bearer other" })).toBe(401);
    expect(await status(version)).toBe(401);
    expect(await status({ "x-api-key": "key" })).toBe(400);
    expect(await status(good, { model: "claude-unknown" })).toBe(404);
    expect(await status(good, { system: "a".repeat(32_000_000) })).toBe(413);
  });

  test("history may grow and its breakpoints may move, but it may not change", async () => {
    const { create } = setUp();
    const { content } = await create({ system: "Be brief.", messages: [user([cached("Hello")])] });
    const later = [assistant(content), user([cached("More")])];
    const next = (params) => create({ system: "Be brief.", messages: [user("Hello"), ...later], ...params });

    await expect(next()).resolves.toHaveProperty("id");
    for (const change of [{ system: "Be long." }, { tools: [lookUp] }, { messages: [user("Hi"), ...later] }]) {
      await expect(next(change)).rejects.toThrow("Invalid `signature`");
    }
  });
});

describe("caching", () => {
  const rules = "abc".repeat(2000);
  const split = ({ usage }) => [usage.cache_read_input_tokens, usage.cache_creation_input_tokens, usage.input_tokens];

  test("an entry is renewed by reading, expires when left alone, and belongs to one model", async () => {
    const { create, clock } = setUp();
    const at = async (minutes, params) => {
      clock.minutes = minutes;
      return split(await create({ system: [cached(rules)], ...params }));
    };
    expect(await at(0)).toEqual([0, 2000, 2]);
    expect(await at(4)).toEqual([2000, 0, 2]);
    expect(await at(8)).toEqual([2000, 0, 2]);
    expect(await at(8, { model: "claude-opus-5-6" })).toEqual([0, 2000, 2]);
    expect(await at(8, { model: "claude-haiku-5-5" })).toEqual([0, 0, 2002]);
    expect((await at(8, { tools: [lookUp] }))[0]).toBe(0);
    expect(await at(14)).toEqual([0, 2000, 2]);
  });

  test("an hour's entry outlasts the five-minute entry behind it", async () => {
    const { create, clock } = setUp();
    const params = { system: [cached(rules, "1h")], cache_control: { type: "ephemeral" } };
    const { usage } = await create(params);
    expect(usage.cache_creation).toEqual({ ephemeral_1h_input_tokens: 2000, ephemeral_5m_input_tokens: 2 });
    clock.minutes = 30;
    expect(split(await create(params))).toEqual([2000, 2, 0]);
  });

  test.each([
    [19, 2000],
    [20, 0],
  ])("a breakpoint %i blocks after an entry reads %i tokens", async (added, read) => {
    const { create } = setUp();
    const ask = (blocks) =>
      create({ cache_control: { type: "ephemeral" }, messages: [user([text(rules), ...blocks])] });
    await ask([]);
    expect(split(await ask(Array(added).fill(text("abc"))))[0]).toBe(read);
  });
});

describe("faults", () => {
  test.each([
    ["unauthorized", 401, null],
    ["billing", 402, null],
    ["rate-limit", 429, "1"],
    ["spend-cap", 429, null],
    ["own-limit", 400, null],
    ["contract-cap", 429, null],
    ["on-hold", 400, null],
    ["no-such-model", 404, null],
    ["server-error", 500, null],
    ["overloaded", 529, null],
  ])("%s gives %i, once", async (fault, status, retryAfter) => {
    const { model, create } = setUp();
    model.faults.add({ fault });
    const error = await create().catch((thrown) => thrown);
    expect([error.status, error.headers.get("retry-after")]).toEqual([status, retryAfter]);
    await expect(create()).resolves.toHaveProperty("id");
  });

  test.each(["stream-error", "cut-stream", "short-stream", "lost-reply"])(
    "%s fails a call that is billed",
    async (fault) => {
      const { model, stream } = setUp();
      model.faults.add({ fault });
      await expect(stream()).rejects.toThrow();
      expect(model.calls).toMatchObject([{ status: 200, usage: { output_tokens: 5 } }]);
    },
  );

  test("a hanging call, and a stream whose answer never comes, end when aborted", async () => {
    const { model, stream } = setUp();
    model.faults.add({ fault: "hang" });
    model.answerWith(() => new Promise(() => {}));
    for (const count of [1, 2]) {
      const caller = new AbortController();
      const pending = stream({}, { signal: caller.signal });
      await expect.poll(() => model.calls.length).toBe(count);
      caller.abort();
      await expect(pending).rejects.toThrow("aborted");
    }
  });
});
