// What a project imports as `nightdesk`. docs/extensions.md describes each name, and an upgrade keeps them.

export { z } from "zod";
export { hasRole } from "../base/actor.ts";
export type { Context, Unconditional, Write } from "../base/context.ts";
export { newId } from "../base/ids.ts";
export { invoke, notFound, type Operation, operation } from "../base/operation.ts";
export { type Refusal, refusal, refused } from "../base/refusal.ts";
export { said } from "../base/shapes.ts";
export { DAY, HOUR, MINUTE } from "../base/time.ts";
export type { Block } from "../governance/approvals/view.ts";
export { ask, asWork } from "../model/ask.ts";
export { type Attempt, type Effect, enqueue, recall } from "../outbox/effect.ts";
export { queueRun } from "../runs/queue-run.ts";
export { IDLE, type Outcome, refusedOutcome } from "../runs/task.ts";
export { type Collection, collection } from "./collection.ts";
export { defineConfig } from "./config.ts";
export { type CockpitPage, type CodeTask, type Extension, effect, extension } from "./extension.ts";
export { type LiveArticle, liveArticle } from "./live-article.ts";
export { settingsSection } from "./settings-section.ts";
export { postSigned, webhookSecret } from "./webhook.ts";
