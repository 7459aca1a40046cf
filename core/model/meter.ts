import { and, eq, isNull, lte, type SQL, sql } from "drizzle-orm";
import { type Batch, type BatchedAsk, batches, type Charge, charges } from "../../d1/schema/model.ts";
import { runs } from "../../d1/schema/runs.ts";
import { plus } from "../../d1/store.ts";
import { runOf, SYSTEM } from "../base/actor.ts";
import { type Context, onlyIf, type Precondition, type Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import type { Settings } from "../base/settings/settings.ts";
import { addTo, hasRoom, type Tally, today, usedOf } from "../base/tallies.ts";
import { nextLocal } from "../base/time.ts";
import { reportTrouble } from "../governance/troubles/troubles.ts";
import { toMicro } from "./prices.ts";

/** Refusals that a new day or month lifts. */
export const BUDGET_CODES = ["TASK_CAP", "DAY_CAP", "MONTH_CAP"];

export const spendOn = (period: string): Tally => ({ name: "cost", period });
export const monthOf = (day: string): string => day.slice(0, 7);

export const IS_OPEN = eq(batches.state, "open");

interface Cap {
  tally: Tally;
  limit: number;
  otherwise: Refusal;
  /** Which of the open batches count against it, if not all. */
  among?: SQL;
}

/** What one task may spend in a day. */
export function taskCap({ money }: Settings, task: string): number {
  return (Object.hasOwn(money.tasks, task) ? money.tasks[task] : undefined) ?? money.taskDay;
}

function capsOf({ settings }: Context, task: string, day: string): Cap[] {
  const { money } = settings;
  const cap = (tally: Tally, amount: number, code: string, which: string, setting: string): Cap => ({
    tally,
    limit: toMicro(amount),
    otherwise: refusal(
      code,
      `The next call could pass ${which} of ${money.currency} ${amount}. Wait, or raise money.${setting}.`,
    ),
  });
  return [
    cap(spendOn(monthOf(day)), money.month, "MONTH_CAP", "the month's cap", "month"),
    cap(spendOn(day), money.dayHard, "DAY_CAP", "the day's hard cap", "dayHard"),
    {
      ...cap(
        { name: `cost:task:${task}`, period: day },
        taskCap(settings, task),
        "TASK_CAP",
        "this task's daily cap",
        `tasks.${task}`,
      ),
      among: eq(batches.task, task),
    },
  ];
}

function book(ctx: Context, charge: Charge, amount: number): Write {
  const tallies = [
    ...capsOf(ctx, charge.task, charge.day).map(({ tally }) => tally),
    { name: `cost:model:${charge.model}`, period: charge.day },
  ];
  return [
    addTo(ctx, tallies, amount),
    ctx.store.update(runs, { cost: plus(runs.cost, amount) }, eq(runs.id, charge.runId)),
  ];
}

/** What open batches have reserved. It is in no tally, and so counts on every day and in every month that they are open. */
function inBatches(ctx: Context, among?: SQL): SQL {
  return ctx.store.select(batches, sql`coalesce(sum(${batches.reserved}), 0)`, and(IS_OPEN, among));
}

export async function reservedByBatches(ctx: Context, among?: SQL): Promise<number> {
  const [sum] = await ctx.store.pick(
    batches,
    { all: sql<number>`total(${batches.reserved})` },
    { where: and(IS_OPEN, among) },
  );
  return sum?.all ?? 0;
}

/**
 * Refuses a change unless every cap has room for this much. Batches hold their room for hours, so together they may take
 * only half of what is left: the other half is for mail, news and all else that cannot wait.
 */
export function roomFor(ctx: Context, amount: number, { batched = false } = {}): Precondition[] {
  const run = runOf(ctx.actor);
  const withBatches = (among?: SQL) => sql`(${inBatches(ctx, among)} + ${amount})`;
  const runHasRoom = lte(sql`${runs.cost} + ${withBatches(eq(batches.runId, run.id))}`, runs.maxCost);
  return [
    ...capsOf(ctx, run.task, today(ctx)).map(({ tally, limit, otherwise, among }) =>
      hasRoom(ctx, tally, sql`${withBatches(among)} * ${batched ? 2 : 1}`, limit, otherwise),
    ),
    onlyIf(
      ctx.store.exists(runs, and(eq(runs.id, run.id), runHasRoom)),
      "RUN_CAP",
      "The next call could pass this run's cap. Raise the playbook's limits.cost, or money.run.",
    ),
  ];
}

/** Books the worst case of a paid call if every cap has room for it, in one transaction with `also`. */
export async function reserve(ctx: Context, model: string, amount: number, also?: Write): Promise<Charge | Refusal> {
  const run = runOf(ctx.actor);
  const charge = {
    id: newId("c"),
    runId: run.id,
    task: run.task,
    model,
    day: today(ctx),
    reserved: amount,
    createdAt: ctx.now(),
  };
  const no = await ctx.commit(also, roomFor(ctx, amount), ctx.store.insert(charges, charge), book(ctx, charge, amount));
  return no ?? charge;
}

const SOFT_CAP = refusal("SOFT_CAP", "Spending has passed the soft cap.");

function softCapAlert(ctx: Context, day: string): Write {
  const { currency, daySoft, dayHard } = ctx.settings.money;
  return reportTrouble(ctx, {
    kind: "soft-cap",
    subject: day,
    lasting: true,
    expiresAt: nextLocal(ctx.now(), "00:00", ctx.settings.timeZone),
    title: `Spending has passed the soft cap of ${currency} ${daySoft}`,
    detail: `On ${day} spending passed ${currency} ${daySoft}. Work goes on up to the hard cap of ${currency} ${dayHard}.`,
    cure: "Look at the costs by task. Switch off what should not be spending, or raise money.daySoft.",
  });
}

/** Commits writes that add this much to a day's spending, with an alert if that passes the soft cap. */
async function commitSpending(ctx: Context, day: string, amount: number, writes: Write): Promise<Refusal | undefined> {
  const no = await ctx.commit(
    writes,
    hasRoom(ctx, spendOn(day), amount, toMicro(ctx.settings.money.daySoft), SOFT_CAP),
  );
  return no === SOFT_CAP ? ctx.commit(writes, softCapAlert(ctx, day)) : no;
}

/** Replaces a reservation by the real cost, once, even if the run's lease has ended meanwhile. */
export async function settle(ofRun: Context, charge: Charge, cost: number, also?: Write): Promise<void> {
  const ctx = ofRun.as(SYSTEM);
  const unsettled = and(eq(charges.id, charge.id), isNull(charges.settled));
  const difference = cost - charge.reserved;
  await commitSpending(ctx, charge.day, difference, [
    onlyIf(ctx.store.exists(charges, unsettled), "SETTLED", "This call is settled already."),
    ctx.store.update(charges, { settled: cost }, unsettled),
    book(ctx, charge, difference),
    also,
  ]);
}

/** Books on this day what the asks of a batch have cost. `release` ends its reservation, and refuses a second time. */
export function payForBatch(
  ctx: Context,
  { id, runId, task }: Batch,
  paid: (BatchedAsk & { cost: number })[],
  release: Write,
): Promise<Refusal | undefined> {
  const day = today(ctx);
  const total = (some: typeof paid, part: "reserved" | "cost") => some.reduce((sum, one) => sum + one[part], 0);
  const bookings = [...Map.groupBy(paid, ({ model }) => model)].map(([model, some], n) => {
    const [reserved, settled] = [total(some, "reserved"), total(some, "cost")];
    const charge = { id: `${id}-${n}`, runId, task, model, day, reserved, settled, createdAt: ctx.now() };
    return [ctx.store.insert(charges, charge), book(ctx, charge, settled)];
  });
  return commitSpending(ctx, day, total(paid, "cost"), [release, bookings]);
}

/** Why a task could not make a call of this size now; asked before a sandbox is started for it. */
export async function budgetRefusal(ctx: Context, task: string, amount: number): Promise<Refusal | undefined> {
  const caps = capsOf(ctx, task, today(ctx));
  const taken = (tally: Tally, among?: SQL) => Promise.all([usedOf(ctx, tally), reservedByBatches(ctx, among)]);
  const used = await Promise.all(
    caps.map(({ tally, among }) => taken(tally, among).then(([spent, held]) => spent + held)),
  );
  return caps.find(({ limit }, n) => (used[n] ?? 0) + amount > limit)?.otherwise;
}
