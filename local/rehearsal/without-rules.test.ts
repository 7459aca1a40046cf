import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { expect, test } from "vitest";
import { z } from "zod";
import { textOf } from "./conversation.ts";
import { rehearse } from "./rehearse.ts";

const request = { model: "m", max_tokens: 1024, messages: [{ role: "user" as const, content: "A new kind of work." }] };

test("a routine that no role plays gets an answer in its own form, which does nothing", async () => {
  const note = z.object({ text: z.string().min(1), urgent: z.boolean(), kind: z.enum(["none", "fix"]) });
  const schema = z.object({ note, again: note, changes: z.array(note), due: z.string().nullable(), count: z.int() });
  const { content } = await rehearse({ ...request, output_config: { format: zodOutputFormat(schema) } });

  const answer = schema.parse(JSON.parse(textOf(content.filter((block) => block.type === "text"))));
  expect(answer).toMatchObject({ note: { urgent: false }, changes: [], due: null, count: 0 });
});

test("a session that no role plays finishes with nothing to do", async () => {
  const { content } = await rehearse({ ...request, tools: [{ name: "finish", input_schema: { type: "object" } }] });
  expect(content).toMatchObject([{ name: "finish", input: { outcome: "nothing_to_do" } }]);
});
