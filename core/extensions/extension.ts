import { z } from "zod";
import { isRequeued } from "../../d1/requeue.ts";
import type { Page } from "../../d1/schema/publish.ts";
import { SYSTEM } from "../base/actor.ts";
import { type Context, flatten, type Unconditional } from "../base/context.ts";
import { logError, scrubbed } from "../base/log.ts";
import type { Operation } from "../base/operation.ts";
import type { Area } from "../base/parts.ts";
import { messageOf, type Refusal, refusal, refused } from "../base/refusal.ts";
import type { SettingsSection } from "../base/settings/settings.ts";
import { KILL_SWITCH, type Switch } from "../base/switches.ts";
import { after, DAY, HOUR } from "../base/time.ts";
import { ARTICLE } from "../editorial/articles.ts";
import { readArticle } from "../editorial/format/article-file.ts";
import { type View, view } from "../governance/approvals/view.ts";
import { reportTrouble } from "../governance/troubles/troubles.ts";
import type { Effect, Verdict } from "../outbox/effect.ts";
import type { Task } from "../runs/task.ts";

/** The kind of trouble of an extension that throws. */
export const EXTENSION_ERROR = "extension";

const TASK_LIMITS: Task["limits"] = { minutes: 5, runsPerHour: 60, concurrency: 1, cost: 1 };

/** It cannot say in SQL when it has work: that is asked for all tasks in one query, which a mistake would fail. */
export type CodeTask = Pick<Task, "name" | "summary" | "schedule" | "execute"> & { limits?: Partial<Task["limits"]> };

export type CockpitPage = Pick<View, "blocks" | "actions">;

export interface Extension {
  /** In lower case, such as `call-backs`. */
  name: string;
  summary: string;
  settings?: SettingsSection;
  operations?: Operation[];
  tasks?: CodeTask[];
  effects?: Effect[];
  /** Further switches, for its effects to name. */
  switches?: Switch[];
  /** Its page in the cockpit, which everybody with a role can open. */
  page?(this: void, ctx: Context): Promise<CockpitPage | Refusal>;
  /** Written as a new article is first served. An edit, a rollback, a restore or a new target is no news. */
  onNewArticle?(this: void, ctx: Context, article: { id: string; path: string }): Unconditional;
  /** Written with an article's takedown. */
  onTakedown?(this: void, ctx: Context, articleId: string): Unconditional;
}

declare module "../base/parts.ts" {
  interface Parts {
    extensions: Pick<Extension, "name" | "summary" | "page" | "operations" | "tasks">;
  }
}

/** An effect that the kill switch holds, like those that it names. By default it is worth doing for a day. */
export function effect<Payload>(
  definition: Pick<Effect<Payload>, "kind" | "payload" | "gate" | "attempt" | "recover"> & {
    lifetimeMs?: number;
    switches?: string[];
  },
): Effect<Payload> {
  const { lifetimeMs = DAY, switches = [] } = definition;
  return { ...definition, lifetimeMs, switches: () => [KILL_SWITCH, ...switches] };
}

function troubleOf(ctx: Context, name: string, part: string, error: unknown): Unconditional {
  logError("extension", error, { owner: ctx.owner, part: `${name} ${part}` });
  return reportTrouble(ctx, {
    kind: EXTENSION_ERROR,
    subject: name,
    cause: part,
    title: `The extension ${name} has an error in ${part}`,
    detail: scrubbed(messageOf(error)).slice(0, 1000),
    cure: "All other work goes on. Mend it and deploy again. The Worker's log (wrangler tail) has the whole error.",
    expiresAt: after(ctx.now(), DAY),
  });
}

/** Runs an extension's code. What that throws becomes its trouble, and a refusal. */
async function contained<Result>(
  ctx: Context,
  name: string,
  part: string,
  work: () => Promise<Result>,
): Promise<Result | Refusal> {
  try {
    return await work();
  } catch (error) {
    await ctx.as(SYSTEM).commit(troubleOf(ctx, name, part, error));
    return refusal("EXTENSION_FAILED", `The extension ${name} has an error in ${part}. The inbox has the cause.`);
  }
}

/** The writes of a listener, which join another area's batch and so may not refuse it. If it throws, its trouble joins instead. */
function containedWrites(ctx: Context, name: string, part: string, listen: () => Unconditional): Unconditional {
  try {
    return flatten(listen()).map((piece) => {
      if ("sql" in piece || "to" in piece) return piece;
      throw new Error("It has to give writes at once, and none that is a precondition.");
    });
  } catch (error) {
    return troubleOf(ctx, name, part, error);
  }
}

function containedOperation(name: string, operation: Operation): Operation {
  const run: Operation["run"] = (ctx, input) =>
    contained(ctx, name, operation.name, async () => {
      const result = await operation.run(ctx, input);
      if (!refused(result)) operation.output.parse(result);
      return result;
    });
  return { ...operation, run };
}

const outcome = z.object({
  state: z.enum(["done", "idle", "failed", "stopped", "held", "later"]),
  summary: z.string(),
});

/** A run that throws is trouble of its task already. */
function asTask({ name, summary, schedule, limits, ...task }: CodeTask): Task {
  const execute: Task["execute"] = async (ctx, run, signal) => {
    const ended = await task.execute(ctx, run, signal);
    if (!outcome.safeParse(ended).success) throw new Error('execute must give an outcome: { state: "done", summary }');
    return ended;
  };
  return { name, summary, schedule, limits: { ...TASK_LIMITS, ...limits }, execute };
}

const UNREADABLE: Verdict = {
  go: false,
  never: true,
  reason: "What was to be sent no longer fits its schema. An erasure or a change of code does that.",
};

/** An attempt that throws is trouble of its row already. */
function containedEffect(name: string, effect: Effect): Effect {
  const read = (payload: unknown) => effect.payload.parse(payload);
  const gate: Effect["gate"] = async (ctx, payload, row) => {
    const verdict = await contained(ctx, name, effect.kind, async () =>
      effect.payload.safeParse(payload).success ? effect.gate?.(ctx, read(payload), row) : UNREADABLE,
    );
    return refused(verdict)
      ? { go: false, reason: verdict.message, until: after(ctx.now(), HOUR) }
      : (verdict ?? { go: true });
  };
  const attempt: Effect["attempt"] = async (ctx, payload, row) => effect.attempt(ctx, read(payload), row);
  const recover: Effect["attempt"] = async (ctx, payload, row) =>
    (await effect.recover?.(ctx, read(payload), row)) ?? { state: "unknown", reason: "Its recovery gave no answer." };
  return { ...effect, payload: z.unknown(), gate, attempt, recover: "recover" in effect ? recover : undefined };
}

function isNewArticle(page: Page): boolean {
  const article = page.kind === ARTICLE.kind && !isRequeued(page) && readArticle(page.content ?? "");
  return article !== false && !refused(article) && !article.meta.updated;
}

/** Makes an area of an extension, in which nothing that it throws can stop other work. */
export function extension(definition: Extension): Area {
  const { name, summary, settings, switches, page, onNewArticle, onTakedown } = definition;
  const shownPage = (ctx: Context) =>
    contained(ctx, name, "its page", async () => {
      const shown = await page?.(ctx);
      return refused(shown) ? shown : view.parse(shown);
    });
  const operations = definition.operations?.map((one) => containedOperation(name, one));
  const tasks = definition.tasks?.map(asTask);
  return {
    extensions: [{ name, summary, page: page && shownPage, operations, tasks }],
    settings: settings && [settings],
    switches,
    operations,
    tasks,
    effects: definition.effects?.map((one) => containedEffect(name, one)),
    liveListeners: onNewArticle && [
      (ctx, live) =>
        isNewArticle(live) &&
        containedWrites(ctx, name, "onNewArticle", () => onNewArticle(ctx, { id: live.subject, path: live.path })),
    ],
    takedownListeners: onTakedown && [(ctx, id) => containedWrites(ctx, name, "onTakedown", () => onTakedown(ctx, id))],
  };
}
