import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { runs } from "../../../d1/schema/runs.ts";
import { newId } from "../../base/ids.ts";
import { operation } from "../../base/operation.ts";
import { refusal } from "../../base/refusal.ts";
import { aName, pageOf, said, sliceOf, slicing } from "../../base/shapes.ts";
import { switchRefusal } from "../../base/switches.ts";
import { inEnglish } from "../../base/translated.ts";
import { switchesOf } from "../admit.ts";
import { queuedRun } from "../queue-run.ts";
import { nextSlot } from "../slots.ts";
import { tasksOf } from "../tasks.ts";

export const listTasks = operation({
  name: "task_list",
  summary: "List the tasks, soonest first, with their schedules.",
  callers: ["operator"],
  reads: true,
  input: z.object(slicing),
  output: pageOf(
    z.object({ name: z.string(), schedule: z.string().nullable(), nextAt: z.date().nullable(), summary: z.string() }),
  ),
  async run(ctx, slice) {
    const items = (await tasksOf(ctx)).map(({ name, summary, schedule = null }) => ({
      name,
      summary: inEnglish(summary),
      schedule,
      nextAt: (schedule && nextSlot(schedule, ctx.settings.timeZone, ctx.now())) || null,
    }));
    const time = (at: Date | null) => at?.getTime() ?? Number.MAX_SAFE_INTEGER;
    return sliceOf(
      items.sort((a, b) => time(a.nextAt) - time(b.nextAt)),
      slice,
    );
  },
});

export const runTask = operation({
  name: "task_run",
  summary: "Run a task now. Its switches, caps and rate limit still apply.",
  callers: ["operator"],
  role: "editor",
  subject: ({ task }) => task,
  loses: "nothing",
  input: z.object({ task: aName }),
  output: said.extend({ run: z.string() }),
  async run(ctx, { task: name }) {
    const tasks = await tasksOf(ctx);
    const task = tasks.find((one) => one.name === name);
    if (!task)
      return refusal("NOT_FOUND", `There is no task ${name}. Use one of: ${tasks.map((one) => one.name).join(", ")}.`);
    const off = await switchRefusal(ctx, await switchesOf(ctx, task));
    if (off) return off;
    const waiting = await ctx.store.one(
      runs,
      and(eq(runs.task, name), eq(runs.state, "queued"), eq(runs.trigger, "manual")),
    );
    const run = queuedRun(ctx, {
      id: waiting?.id ?? `${name}:${newId("manual")}`,
      task: name,
      trigger: "manual",
      at: ctx.now(),
    });
    const write = waiting
      ? ctx.store.update(runs, { notBefore: ctx.now() }, eq(runs.id, run.id))
      : ctx.store.insert(runs, run);
    const message = waiting
      ? `A run of ${name} was queued already. No second one was added.`
      : `A run of ${name} is queued.`;
    return (await ctx.commit(write, { to: "task", task: name })) ?? { run: run.id, message };
  },
});
