import * as fc from "fast-check";
import { expect, test } from "vitest";
import { runSession } from "../../core/runs/session/tool-loop.ts";
import { sessionResult } from "../../core/runs/session-job.ts";
import { connectGateway } from "./gateway-client.ts";

type Step = () => Response;
type Block = { type: string; input?: object; [field: string]: unknown };

const job = { model: "sample", maxTokens: 64_000, maxTurns: 10, system: "Rules", tools: [], prompt: "Work" };
const said = { type: "text", text: "Done.\u2028event: error\ndata: {}\n" };
const use = (name: string, input = {}) => ({ type: "tool_use", id: `id-${name}`, name, input });
const sse = (events: { type: string }[]) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

function reply(reason: string, ...content: Block[]): Step {
  const message = { content, stop_reason: reason, stop_details: { category: "bio" } };
  return () => new Response(sse([{ type: "ping" }, { type: "message_start", message }, { type: "message_stop" }]));
}

function failure(status: number, code?: string, headers = {}): Step {
  const error = { type: "api_error", message: "No. ".repeat(1000), details: { error_code: code } };
  return () => Response.json({ type: "error", error }, { status, headers });
}

const finish = reply("tool_use", use("finish"));
const unfinished = sse([{ type: "message_start", message: { stop_reason: "tool_use", content: [use("unfinished")] } }]);
const cut: Step = () => new Response(unfinished.slice(0, -2));
const overloaded: Step = () =>
  new Response(sse([{ type: "ping" }, { type: "error", error: { type: "overloaded_error" } }]));
const broken: Step = () =>
  new Response(new ReadableStream({ pull: (stream) => stream.error(new TypeError("terminated")) }));
const unreachable: Step = () => {
  throw new TypeError("fetch failed");
};

/** The model's last step repeats. A tool answers with its name once `toolFaults` are used up. */
async function session(model: Step[], toolFaults: Step[] = []) {
  const asked = [];
  const called = [];
  const waits = [];
  function answer(path: string, body: object) {
    if (path === "/model/v1/messages") return model[Math.min(asked.push(body), model.length) - 1]();
    const name = path.replace("/tools/", "");
    const fault = toolFaults[called.push({ name, ...body }) - 1];
    return fault?.() ?? Response.json({ content: name, isError: name === "refused", ends: name === "finish" });
  }
  async function post(path: string, body: object) {
    const response = answer(path, structuredClone(body));
    return { status: response.status, headers: Object.fromEntries(response.headers), text: await response.text() };
  }
  const result = await runSession(
    job,
    connectGateway(post, async (ms) => waits.push(ms)),
  );
  return { ...sessionResult.parse(result), asked, called, waits };
}

test("tools run in order, their answers go back, and nothing follows the call that ends the run", async () => {
  const turn = [
    { type: "thinking", thinking: "", signature: "signed" },
    said,
    use("read", { page: 2 }),
    use("refused"),
  ];
  const { code, asked, called } = await session([
    reply("tool_use", ...turn),
    reply("tool_use", use("finish"), use("late")),
  ]);

  expect(code).toBe("FINISHED");
  expect(called.map(({ name }) => name)).toEqual(["read", "refused", "finish"]);
  expect(called[0]).toEqual({ name: "read", id: "id-read", input: { page: 2 } });
  expect(asked).toHaveLength(2);
  expect(asked[1]).toEqual({
    system: [{ type: "text", text: "Rules", cache_control: { type: "ephemeral" } }],
    cache_control: { type: "ephemeral" },
    messages: [
      { role: "user", content: "Work" },
      { role: "assistant", content: turn },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "id-read", content: "read", is_error: false },
          { type: "tool_result", tool_use_id: "id-refused", content: "refused", is_error: true },
        ],
      },
    ],
  });
});

test("a reply that was cut off is dropped, and the model is told to do less at once", async () => {
  const tooLong = reply("max_tokens", use("unfinished"));
  const run = await session([tooLong, reply("tool_use", use("read")), tooLong, finish]);

  expect(run).toMatchObject({ code: "FINISHED", called: [{ name: "read" }, { name: "finish" }] });
  expect(run.asked[1].messages.at(-1)).toEqual({ role: "user", content: expect.stringContaining("one call a turn") });
  expect(JSON.stringify(run.asked)).not.toContain("unfinished");
});

test.each([
  ["max_tokens", "MAX_TOKENS", 2],
  ["model_context_window_exceeded", "CONTEXT_EXCEEDED", 1],
  ["refusal", "MODEL_REFUSED", 1],
  ["schema_enforcement_failed", "SCHEMA_FAILED", 3],
  ["pause_turn", "PAUSE_LIMIT", 6],
  ["not_yet_invented", "UNEXPECTED_STOP", 1],
])("a model that keeps stopping with %s ends as %s, and no tool runs", async (reason, code, calls) => {
  const run = await session([reply(reason, use("finish"))]);

  expect(run).toMatchObject({ code, transient: false, called: [] });
  expect(run.asked).toHaveLength(calls);
});

test("a paused turn is sent back as it is, and one that failed its schema is discarded", async () => {
  const { code, asked } = await session([
    reply("pause_turn", said),
    reply("schema_enforcement_failed", use("read")),
    finish,
  ]);

  expect(code).toBe("FINISHED");
  expect(asked[2].messages.slice(1)).toEqual([{ role: "assistant", content: [said] }]);
});

test("a model that ends without an outcome is reminded once", async () => {
  const mute = await session([reply("end_turn")]);

  expect(mute.code).toBe("NO_OUTCOME");
  expect(mute.asked.at(-1).messages.slice(1)).toEqual([{ role: "user", content: expect.stringContaining("`finish`") }]);
  expect((await session([reply("end_turn", said), finish])).code).toBe("FINISHED");
});

test("a model that never finishes runs out of turns", async () => {
  const { code, asked } = await session([reply("tool_use", use("read"))]);

  expect([code, asked.length]).toEqual(["TURN_LIMIT", job.maxTurns]);
});

const outages = Object.entries({
  cut,
  overloaded,
  broken,
  unreachable,
  "a proxy's page": () => new Response("Bad Gateway", { status: 502 }),
  408: failure(408),
  429: failure(429),
  529: failure(529),
});

const between = (least: number, most: number) => expect.toSatisfy((ms) => ms >= least && ms <= most);

test.each(outages)("an outage of the model (%s) is retried, and ends as transient if it lasts", async (_, fault) => {
  expect(await session([fault, finish])).toMatchObject({ code: "FINISHED", called: [{ name: "finish" }] });
  expect(await session([fault])).toMatchObject({
    code: "MODEL_UNAVAILABLE",
    transient: true,
    waits: [between(900, 1000), between(1800, 2000), between(3600, 4000)],
  });
});

test.each([
  [{ "retry-after": "7" }, [between(7000, 7700)], "FINISHED"],
  [{ "retry-after": "7", "retry-after-ms": "50" }, [between(50, 55)], "FINISHED"],
  [{ "retry-after": "3600" }, [], "MODEL_UNAVAILABLE"],
  [{ "x-should-retry": "false" }, [], "MODEL_UNAVAILABLE"],
])("the retry headers %j are obeyed", async (headers, waits, code) => {
  expect(await session([failure(429, undefined, headers), finish])).toMatchObject({ code, waits });
});

test("a wait that is too long for a session is handed on", async () => {
  const limited = failure(429, undefined, { "retry-after": "3600" });
  expect(await session([limited])).toMatchObject({ transient: true, retryAfterMs: 3_600_000 });
});

test.each([
  ["MODEL_REJECTED", failure(400)],
  ["MODEL_REJECTED", failure(403, "upstream_code")],
  ["MODEL_REJECTED", failure(413)],
])("%s is final", async (code, fault) => {
  expect(await session([fault, finish])).toMatchObject({ code, transient: false, waits: [] });
});

test("the gateway's own refusal ends the session with its code, on both routes", async () => {
  const refusal = failure(403, "LEASE_OVER", { "x-should-retry": "false" });
  const ended = { code: "LEASE_OVER", transient: false, waits: [] };

  expect(await session([refusal])).toMatchObject(ended);
  expect(await session([finish], [refusal])).toMatchObject(ended);
});

test("a tool call is repeated under the same id through an outage", async () => {
  const { code, called } = await session([finish], [unreachable, failure(503), broken]);

  expect([code, ...called.map(({ id }) => id)]).toEqual(["FINISHED", ...Array(4).fill("id-finish")]);
  expect(await session([finish], Array(4).fill(unreachable))).toMatchObject({
    code: "TOOL_UNAVAILABLE",
    transient: true,
  });
});

test("whatever comes back, the history only grows and no call of an unusable reply runs", async () => {
  const unusable = [
    cut,
    overloaded,
    reply("max_tokens", use("unfinished")),
    reply("schema_enforcement_failed", use("unfinished")),
  ];
  const usable = [
    finish,
    reply("tool_use", use("read")),
    reply("pause_turn", said),
    reply("end_turn"),
    reply("end_turn", said),
  ];
  const steps = fc.array(fc.constantFrom(...usable, ...unusable, unreachable), { minLength: 1, maxLength: 12 });

  await fc.assert(
    fc.asyncProperty(steps, async (model) => {
      const { asked, called } = await session(model);
      for (const [index, { messages }] of asked.slice(0, -1).entries()) {
        expect(asked[index + 1].messages.slice(0, messages.length)).toEqual(messages);
      }
      expect(called.map(({ name }) => name)).not.toContain("unfinished");
    }),
    { seed: 1 },
  );
});
