// The session on the Claude Agent SDK, as lean as its options allow. Plain JavaScript, so that it pays for no type stripping.
import { createRequire } from "node:module";

const [peers = "", model, name, answer] = process.argv.slice(2);
const { resolve } = createRequire(`${peers}/`);
const { createSdkMcpServer, query, tool } = await import(resolve("@anthropic-ai/claude-agent-sdk"));
const { z } = await import(`${peers}/node_modules/zod/index.js`);

const find = tool(name, "Search the lessons.", { query: z.string() }, async () => ({
  content: [{ type: "text", text: answer }],
}));
const options = {
  model,
  systemPrompt: "Do as you are told.",
  title: "Benchmark",
  tools: [],
  mcpServers: { desk: createSdkMcpServer({ name: "desk", tools: [find] }) },
  allowedTools: [`mcp__desk__${name}`],
  settingSources: [],
  strictMcpConfig: true,
  persistSession: false,
  maxTurns: 30,
};
for await (const { type } of query({ prompt: "Work.", options })) if (type === "result") break;
