import { ask, defineConfig, effect, enqueue, extension, operation, refused, refusedOutcome, said, z } from "nightdesk";
import { callBacks } from "../../examples/extension/call-backs.ts";

function fail(): never {
  throw new Error("A sample mistake");
}

const payload = z.object({});
const gated = effect({ kind: "faulty-gate", payload, gate: fail, attempt: async () => ({ state: "done" }) });
const attempted = effect({ kind: "faulty-attempt", payload, attempt: fail });
const common = {
  summary: "A sample.",
  callers: ["operator" as const],
  reads: true as const,
  input: payload,
  output: said,
};

const faulty = extension({
  name: "faulty",
  summary: "Throws wherever it can.",
  operations: [
    operation({ ...common, name: "faulty_throw", run: fail }),
    operation({ ...common, name: "faulty_answer", run: async () => ({}) as never }),
  ],
  effects: [gated, attempted],
  tasks: [
    { name: "faulty-task", summary: "Throws.", execute: fail },
    { name: "faulty-outcome", summary: "Gives nothing.", execute: async () => undefined as never },
    {
      name: "faulty-sender",
      summary: "Asks the model, and queues both effects.",
      async execute(ctx) {
        const asker = { model: "claude-sonnet-5-6", effort: "low", maxTokens: 1024, system: "Greet." } as const;
        const answer = await ask(ctx, asker, "Good morning.", z.object({ greeting: z.string() }));
        if (refused(answer)) return refusedOutcome(ctx, answer);
        const writes = [enqueue(ctx, gated, "one", {}), enqueue(ctx, attempted, "one", {})];
        return { state: "done", summary: answer.greeting, writes };
      },
    },
  ],
  page: fail,
  onNewArticle: fail,
  onTakedown: () => () => fail(),
});

export default defineConfig({ extensions: [callBacks, faulty] });
