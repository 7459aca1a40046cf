// The least that a session can be: no sandbox, no limit and no record.
import Anthropic from "@anthropic-ai/sdk";

const [, model = "", name = "", answer] = process.argv.slice(2);
const client = new Anthropic();
/** @type {Anthropic.Tool[]} */
const tools = [{ name, input_schema: { type: "object", properties: { query: { type: "string" } } } }];
/** @type {Anthropic.MessageParam[]} */
const messages = [{ role: "user", content: "Work." }];

for (;;) {
  const { content } = await client.messages.stream({ model, max_tokens: 8000, tools, messages }).finalMessage();
  const call = content.find((block) => block.type === "tool_use");
  if (!call) break;
  messages.push(
    { role: "assistant", content },
    { role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content: answer }] },
  );
}
