import type { Run } from "../../d1/schema/runs.ts";
import type { Context } from "../base/context.ts";
import { nextLocal } from "../base/time.ts";
import { currentTroubles, endItems, reportTrouble, type Trouble } from "../governance/troubles/troubles.ts";
import { taskCap } from "../model/meter.ts";
import type { RunEnding } from "./conclude.ts";
import { nextSlot } from "./slots.ts";

const CAP = "cap";

/** Which cap has held a run back, and until when; undefined if it was none. */
function capOf(ctx: Context, { task }: Run, code: string | null): Omit<Trouble, "kind" | "detail"> | undefined {
  const { settings } = ctx;
  const { currency, dayHard, month } = settings.money;
  const midnight = () => nextLocal(ctx.now(), "00:00", settings.timeZone);
  if (code === "MONTH_CAP")
    return {
      title: `The month's cap of ${currency} ${month} holds work back`,
      cure: "Raise money.month, or wait for the next month.",
      expiresAt: nextSlot("0 0 1 * *", settings.timeZone, ctx.now()) ?? undefined,
    };
  if (code === "DAY_CAP")
    return {
      title: `The day's hard cap of ${currency} ${dayHard} holds work back`,
      cure: "Raise money.dayHard, or wait for tomorrow.",
      expiresAt: midnight(),
    };
  if (code === "TASK_CAP")
    return {
      subject: task,
      title: `${task} has used up its ${currency} ${taskCap(settings, task)} for today`,
      cure: `Raise money.tasks.${task}, or wait for tomorrow.`,
      expiresAt: midnight(),
      urgent: false,
    };
}

/** Tells the operator of a cap that holds work back, until its period ends or that work has been done. */
export const capEnding: RunEnding = async (ctx, run, { state, code }) => {
  const cap = capOf(ctx, run, code);
  if (cap) {
    const fate = state === "skipped" ? `The slot of ${run.task} was skipped` : `A run of ${run.task} waits`;
    const detail = `${fate}, since its next call could pass the cap. It goes on at once if you raise that.`;
    const held = { kind: CAP, cause: code ?? "", items: [run.task], runId: run.id, lasting: true };
    return reportTrouble(ctx, { ...cap, ...held, detail, quotable: true });
  }
  if (state !== "done") return undefined;
  const gotPast = (await currentTroubles(ctx, CAP)).filter(({ items }) => items[run.task]);
  return gotPast.map((trouble) => endItems(ctx, trouble, [run.task]));
};
