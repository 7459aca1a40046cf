import { z } from "zod";
import { refused } from "../base/refusal.ts";
import { ask } from "../model/ask.ts";
import type { Task } from "../runs/task.ts";
import { modelsInUse } from "./facts.ts";

const SYSTEM_PROMPT = "This tests the connection. Answer with the word that the work gives, unchanged.";
const WORD = "lantern";
const QUESTION = `<work>\n${JSON.stringify({ job: "echo", word: WORD })}\n</work>`;

export const checkModels: Task = {
  name: "check-models",
  summary: {
    en: "Asks each model in use one short question, through the meter. Part of `nightdesk verify`.",
    de: "Stellt jedem verwendeten Modell eine kurze Frage und erfasst die Kosten. Teil von nightdesk verify.",
  },
  limits: { minutes: 3, runsPerHour: 20, concurrency: 1, cost: 0.25 },
  async execute(ctx, _run, signal) {
    const models = await modelsInUse(ctx);
    for (const model of models) {
      const asker = { model, effort: "low", maxTokens: 1024, system: SYSTEM_PROMPT, signal } as const;
      const answer = await ask(ctx, asker, QUESTION, z.object({ word: z.string() }));
      if (refused(answer)) return { state: "failed", code: answer.code, summary: `${model}: ${answer.message}` };
      if (answer.word !== WORD) return { state: "failed", code: "BAD_ANSWER", summary: `${model} gave another word.` };
    }
    return { state: "done", summary: `${models.join(", ")} answered.` };
  },
};
