import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { AUDIENCES } from "../../local/outside.ts";
import { request } from "../support/callers.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { addPaper, failingWrites } from "./support.ts";

const REVISIONS = { "2026-07-28": "auto", "2025-11-25": "legacy" } as const;

let desk: TestDesk;
beforeAll(async () => {
  desk = await openTestDesk({ publisher: false });
  await desk.call("switch_off", { name: "content-engine" });
});
afterAll(() => desk.close());

const tokenOf = (email: string, audience = AUDIENCES.api) =>
  desk.outside.access.token({ email, audience, now: desk.stack.now() });

/** The official client. It follows the desk to the port that a restart gives it. */
async function connect(mode: "auto" | "legacy" = "auto", as?: string) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  async function send(_url: unknown, init?: RequestInit) {
    if (!as) return fetch(`${desk.stack.url}/mcp`, init);
    const asked = new Request("https://desk.example/mcp", init);
    asked.headers.set("cf-access-jwt-assertion", await tokenOf(as));
    return desk.stack.runtime.fetch(asked);
  }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${desk.stack.url}/mcp`), { fetch: send }));
  onTestFinished(() => client.close());
  const call = async (name: string, input = {}): Promise<any> => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    return isError ? { error: (content[0] as any).text } : structuredContent;
  };
  return { client, call, tools: async () => (await client.listTools()).tools };
}

test("a client of either revision lists and calls tools and prompts across a restart, and a repeated write changes nothing", async () => {
  const clients = [];
  for (const [revision, mode] of Object.entries(REVISIONS)) {
    const { client, call, tools } = await connect(mode);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    const listed = await tools();
    expect(listed.find(({ name }) => name === "source_search")).toMatchObject({
      inputSchema: { required: ["query"] },
      annotations: { readOnlyHint: true },
    });
    for (const { name, inputSchema, annotations } of listed)
      if (annotations?.readOnlyHint && !inputSchema.required) expect(await call(name)).not.toHaveProperty("error");
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toContain("writer");
    expect(JSON.stringify(await client.getPrompt({ name: "writer" }))).toContain("<playbook>");

    const topic = { title: `A topic of ${revision}`, requestId: `topic-${revision}` };
    const both = await Promise.all([call("topic_add", topic), call("topic_add", topic)]);
    clients.push({ call, tools, listed, topic, added: both.find(({ id }) => id) });
  }
  await desk.restart();
  for (const { call, tools, listed, topic, added } of clients) {
    expect(await tools()).toEqual(listed);
    expect(await call("topic_add", topic)).toEqual(added);
    expect((await call("topic_add", { ...topic, title: "Another" })).error).toContain("REQUEST_ID_REUSED");
    expect((await call("topic_add", { title: "Another" })).error).toContain("requestId");
    expect(await call("assignment_drop", { id: added.id, requestId: `drop-${added.id}` })).toEqual({
      message: "Dropped.",
    });
  }
  expect(await desk.sql("select id from assignments")).toHaveLength(2);
});

test("a client carries an article from its topic to the go-live gate, and can neither approve it nor judge its claims", async () => {
  const gates = { topic: false, factCheck: false, image: false };
  await desk.edit(
    "settings.yaml",
    (body) => `${body.replace(/^desks:\n( .*\n)*/m, "")}\ndesks: ${JSON.stringify({ studies: { gates } })}\n`,
  );
  await desk.call("switch_off", { name: "researcher" });
  await addPaper(desk);
  await desk.drain();
  const { call, tools } = await connect();
  const [paper] = (await call("source_search", { query: "towels" })).items;
  expect((await call("source_read", { id: paper.id })).text).toContain("48 sample households");
  const { id } = await call("topic_add", { title: "Towels on a rail", papers: [paper.id], requestId: "the-topic" });

  const sentences = [
    "We gave cotton towels to 48 sample households for the winter",
    "Towels on the rail were dry after 75 hours on average",
  ];
  const draft = {
    id,
    title: "Drying sample towels on a heated rail",
    description: "We gave cotton towels to 48 sample households for the winter.",
    slug: "towels-on-a-rail",
    category: (await desk.call("document_show", { path: "settings.yaml" })).body.match(/slug: (\w+)/)[1],
    keyword: "towels",
    body: sentences.map((sentence) => `${sentence}. [@${paper.id}]`).join(" "),
    requestId: "the-draft",
  };
  expect((await call("assignment_write", { ...draft, verdicts: ["supported"] })).error).toContain("INVALID_INPUT");
  expect(await call("assignment_write", draft)).toHaveProperty("message");
  await desk.drain();
  const { articleId, stage } = await call("assignment_show", { id });
  expect(stage).toBe("overrule-gate");
  const [failed] = (await call("approval_list", { subject: articleId })).items;
  expect(JSON.stringify(await call("approval_show", { id: failed.id }))).toContain(
    "The number 75 stands in none of its quotes",
  );

  const { revision, view } = await call("article_show", { id: articleId });
  const edit = { id: articleId, revision, text: view.editable.replace("75 hours", "2.5 hours"), requestId: "the-edit" };
  expect(await call("article_edit", edit)).not.toHaveProperty("error");
  await desk.drain();
  expect(await call("assignment_show", { id })).toMatchObject({ stage: "live-gate" });

  const [gate] = (await call("approval_list", { subject: articleId })).items;
  const { hash, state } = await call("approval_show", { id: gate.id });
  expect(state).toBe("open");
  await expect(call("approval_decide", { id: gate.id, hash, decision: "approve" })).rejects.toThrow(/not found/i);
  expect(JSON.stringify((await tools()).map(({ inputSchema }) => inputSchema))).not.toMatch(/verdict|decision/);
});

test("a write that a crash cuts short is done by its repeat, and no approval but an article's is shown", async () => {
  const { call } = await connect();
  const topic = { title: "A topic that meets a crash", requestId: "the-crash" };
  await failingWrites(desk, "insert on receipts when new.result is not null", async () =>
    expect((await call("topic_add", topic)).error).toContain("INTERNAL"),
  );
  const { id } = await call("topic_add", topic);
  expect(await desk.sql("select id from assignments where title = ?", topic.title)).toEqual([{ id }]);

  const [start] = (await call("approval_list", { kind: "start", state: "approved" })).items;
  expect((await call("approval_show", { id: start.id })).error).toContain("FORBIDDEN");
});

test("a viewer is offered only what reads", async () => {
  await desk.person("person_set", { identity: "viewer@main.example", role: "viewer" });
  const { tools, call } = await connect("auto", "viewer@main.example");
  expect(new Set((await tools()).map(({ annotations }) => annotations?.readOnlyHint))).toEqual(new Set([true]));
  await expect(call("task_run", { task: "planner", requestId: "a-viewers" })).rejects.toThrow(/not found/i);
});

test("it refuses the anonymous, a stranger, the cockpit's token and another site", async () => {
  const viewer = "viewer@main.example";
  const status = async (token?: string, origin?: string) =>
    (await request(desk, "POST", "/mcp", token, {}, origin)).status;
  expect(await status()).toBe(401);
  expect(await status(await tokenOf(viewer, AUDIENCES.cockpit))).toBe(401);
  expect(await status(await tokenOf("stranger@other.example"))).toBe(403);
  expect(await status(await tokenOf(viewer), "https://other.example")).toBe(403);
});

test("a session id from before a deploy keeps working", async () => {
  const headers = {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    "mcp-protocol-version": "2025-11-25",
    "mcp-session-id": "from-before",
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "status_show" } });
  const response = await fetch(`${desk.stack.url}/mcp`, { method: "POST", headers, body });
  expect([response.status, await response.text()]).toEqual([200, expect.stringContaining("killSwitchPulled")]);
  for (const method of ["GET", "DELETE"])
    expect((await fetch(`${desk.stack.url}/mcp`, { method, headers })).status).toBe(405);
  expect(desk.logged).toEqual([]);
});
