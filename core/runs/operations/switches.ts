import { and, count, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { switches } from "../../../d1/schema/desk.ts";
import { batches } from "../../../d1/schema/model.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { holds } from "../../../d1/store.ts";
import { actorName, SYSTEM } from "../../base/actor.ts";
import type { Context, Unconditional, Write } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { aReason, pageOf, said, sliceOf, slicing } from "../../base/shapes.ts";
import { KILL_SWITCH, MODEL_SWITCH, type Switch, setSwitch, switchRefusal } from "../../base/switches.ts";
import { inEnglish } from "../../base/translated.ts";
import { wakeWaiting } from "../../base/waiting.ts";
import { startWasApproved } from "../../governance/owners.ts";
import { actorLabels } from "../../governance/people.ts";
import { endTrouble } from "../../governance/troubles/troubles.ts";
import { lookAtBatches } from "../../model/batches/rows.ts";
import { IS_OPEN } from "../../model/meter.ts";
import { taskSwitch } from "../task.ts";
import { tasksOf } from "../tasks.ts";
import { skippedSlots } from "../waiting.ts";

const SWITCHED_OFF = "SWITCHED_OFF";

export const FIXED_SWITCHES: Switch[] = [
  { name: KILL_SWITCH, summary: "The kill switch. Off stops every task and effect but takedowns and alerts." },
  { name: MODEL_SWITCH, summary: "All use of the model. It goes off by itself when the provider refuses for good." },
  { name: "outreach", summary: "First-contact mail and its follow-ups." },
  { name: "healer", summary: "Automatic mending of failed builds." },
];

/** A switch that is off outlasts its playbook, so that a task comes back from the trash as it went in. */
async function allSwitches(ctx: Context): Promise<Switch[]> {
  const [tasks, off] = await Promise.all([
    tasksOf(ctx),
    ctx.store.all(switches, { where: eq(switches.enabled, false) }),
  ]);
  const inUse = [
    ...ctx.parts("switches"),
    ...tasks.map(({ name, summary }) => ({ name: taskSwitch(name), summary: inEnglish(summary) })),
  ];
  const left = off.filter(({ name }) => !inUse.some((one) => one.name === name));
  return [...inUse, ...left.map(({ name }) => ({ name, summary: "Its playbook is gone." }))];
}

/** A task's name will do for its switch. */
async function switchNamed(ctx: Context, name: string): Promise<string | Refusal> {
  const names = (await allSwitches(ctx)).map((one) => one.name);
  return (
    [name, taskSwitch(name)].find((one) => names.includes(one)) ??
    refusal("NOT_FOUND", `There is no switch ${name}. Use one of: ${names.join(", ")}.`)
  );
}

const aSwitch = z.string().max(60).default(KILL_SWITCH).describe("global, model, outreach, social, healer, or a task");

export const listSwitches = operation({
  name: "switch_list",
  summary: "List the switches, each with who last moved it, when and why.",
  callers: ["operator"],
  reads: true,
  input: z.object(slicing),
  output: pageOf(
    z.object({
      name: z.string(),
      enabled: z.boolean(),
      changedBy: z.string().nullable(),
      changedAt: z.date().nullable(),
      reason: z.string().nullable(),
      summary: z.string(),
    }),
  ),
  async run(ctx, slice) {
    const [all, rows] = await Promise.all([allSwitches(ctx), ctx.store.all(switches)]);
    const labels = await actorLabels(
      ctx,
      rows.map(({ changedBy }) => changedBy),
    );
    const moved = new Map(
      rows.map((row) => [row.name, { ...row, changedBy: labels.get(row.changedBy) ?? row.changedBy }]),
    );
    const unmoved = { enabled: true, changedBy: null, changedAt: null, reason: null };
    return sliceOf(
      all.map((one) => ({ ...unmoved, ...moved.get(one.name), ...one })),
      slice,
    );
  },
});

const NO_REASON = "No reason given.";
const MAX_REASONS_LENGTH = 8000;

/** A switch that is off keeps its time and its reason, and gains this one. Nothing can refuse it. */
function turnOff(ctx: Context, name: string, reason: string): Unconditional {
  const { enabled, changedAt, changedBy, reason: earlier } = switches;
  const row = { name, enabled: false, reason, changedBy: actorName(ctx.actor), changedAt: ctx.now() };
  const addsNothing = sql`${reason} = ${NO_REASON} or instr(${earlier}, ${reason}) or length(${earlier}) > ${MAX_REASONS_LENGTH}`;
  const set = {
    enabled: false,
    reason: sql`case when ${enabled} then ${reason} when ${addsNothing} then ${earlier} else ${earlier} || ' Also: ' || ${reason} end`,
    changedAt: sql`iif(${enabled}, ${row.changedAt.getTime()}, ${changedAt})`,
    // What went off by itself goes on by itself, unless a person has pulled it too.
    changedBy: sql`iif(${enabled} or ${changedBy} = ${actorName(SYSTEM)}, ${row.changedBy}, ${changedBy})`,
  };
  return ctx.store.insert(switches, row, { key: [switches.name], set });
}

export const switchOff = operation({
  name: "switch_off",
  summary: "Turn a switch off; by default the kill switch. Sandboxes that depend on it are destroyed.",
  callers: ["operator"],
  role: "editor",
  subject: ({ name }) => name,
  loses: "nothing",
  input: z.object({ name: aSwitch, reason: aReason.default(NO_REASON) }),
  output: said,
  async run(ctx, input) {
    const name = await switchNamed(ctx, input.name);
    if (refused(name)) return name;
    const before = await ctx.store.one(switches, and(eq(switches.name, name), eq(switches.enabled, false)));
    const affected = and(IS_OPEN, holds(batches.switches, name));
    const open = await ctx.store.count(batches, affected);
    const no = await ctx.commit(
      turnOff(ctx, name, input.reason),
      open > 0 && [lookAtBatches(ctx, affected), { to: "owner" }],
    );
    const cancelled = ` Open batches are being cancelled: ${open}. What Anthropic has already begun of them is still billed.`;
    const state = before ? `was off already. Its reason stays: ${before.reason}` : "is off.";
    return no ?? { message: `The ${name} switch ${state}${open > 0 ? cancelled : ""}` };
  },
});

export const showBacklog = operation({
  name: "switch_backlog",
  summary: "Show what waits, and would start or go out once the switches are on.",
  callers: ["operator"],
  reads: true,
  input: z.object({}),
  output: z.object({
    items: z.array(z.object({ waiting: z.int(), what: z.string() })),
    skipped: z.array(z.string()).describe("The tasks whose last slot a switch has skipped or stopped"),
  }),
  async run(ctx) {
    const [queued, pending, skipped] = await Promise.all([
      ctx.store.pick(
        runs,
        { name: runs.task, waiting: count() },
        { where: eq(runs.state, "queued"), groupBy: [runs.task] },
      ),
      ctx.store.pick(
        outbox,
        { name: outbox.kind, waiting: count() },
        { where: eq(outbox.state, "pending"), groupBy: [outbox.kind] },
      ),
      ctx.store.pick(runs, { task: runs.task }, { where: skippedSlots(ctx, [SWITCHED_OFF]) }),
    ]);
    return {
      items: [
        ...queued.map(({ name, waiting }) => ({ waiting, what: `runs of ${name}` })),
        ...pending.map(({ name, waiting }) => ({ waiting, what: `${name} in the outbox` })),
        ...skipped.map(({ task }) => ({ waiting: 1, what: `skipped slot of ${task}, if you catch up` })),
      ],
      skipped: skipped.map(({ task }) => task),
    };
  },
});

/** Turns a switch on, ends its trouble and wakes what has waited. Nobody chose the model's pause, so its slots are always made good. */
export async function turnOn(ctx: Context, name: string, reason: string, catchUp = false): Promise<Write> {
  const off = await ctx.store.one(switches, and(eq(switches.name, name), eq(switches.enabled, false)));
  const pausedAt = name === MODEL_SWITCH && off?.changedBy === actorName(SYSTEM) ? off.changedAt : null;
  return [
    setSwitch(ctx, name, true, reason),
    endTrouble(ctx, { kind: "switch", subject: name }),
    wakeWaiting(ctx, { codes: [SWITCHED_OFF], catchUpSince: catchUp ? new Date(0) : (pausedAt ?? undefined) }),
  ];
}

export const switchOn = operation({
  name: "switch_on",
  summary: "Turn a switch on; by default the kill switch. The backlog starts at once.",
  callers: ["operator"],
  subject: ({ name }) => name,
  async overwrites(ctx, { name = KILL_SWITCH }) {
    return { inWords: (await switchRefusal(ctx, [name, taskSwitch(name)]))?.message ?? "The switch is on." };
  },
  input: z.object({
    name: aSwitch,
    reason: aReason.default("Resumed."),
    catchUp: z.boolean().default(false).describe("Also run, once, each task whose last slot a switch has skipped"),
  }),
  output: said,
  async run(ctx, input) {
    const name = await switchNamed(ctx, input.name);
    if (refused(name)) return name;
    const no = await ctx.commit(
      name === KILL_SWITCH && startWasApproved(ctx),
      await turnOn(ctx, name, input.reason, input.catchUp),
    );
    return no ?? { message: `The ${name} switch is on.` };
  },
});
