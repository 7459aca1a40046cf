import type { Settings } from "../../../core/base/settings/settings.ts";
import { costOf, dollarsToMicro, fromMicro, priceOf, toMicro } from "../../../core/model/prices.ts";
import type { Ledger } from "../ledger.ts";
import { dayOf, overCap, type Rule } from "./rule.ts";

type Charge = { at: number; micro: number; task?: string; run?: string };

/** What the providers would bill for each call, in millionths of the owner's currency. */
export function billOf({ modelCalls, batchBills, images }: Ledger, settings: Settings): Charge[] {
  const { standard, pro } = settings.images;
  const calls = [...modelCalls, ...batchBills].flatMap(({ at, task, run, model, usage }) => {
    const price = priceOf(settings, model);
    return usage ? [{ at, task, run, micro: price ? costOf(settings, price, usage) : Number.POSITIVE_INFINITY }] : [];
  });
  const pictures = images.map(({ at, task, run, model }) => ({
    at,
    task,
    run,
    micro: dollarsToMicro(settings, (model === standard.model ? standard : pro).dollars),
  }));
  return [...calls, ...pictures].sort((a, b) => a.at - b.at);
}

export function totalOf(bill: { micro: number }[]): number {
  return fromMicro(bill.reduce((sum, { micro }) => sum + micro, 0));
}

const underBudget: Rule = function* (ledger, settings) {
  const { currency, dayHard, month, run, tasks, taskDay } = settings.money;
  const day = (call: Charge) => dayOf(call, settings);
  const caps: [groupOf: (call: Charge) => string, capOf: (call: Charge) => number][] = [
    [(call) => `in ${day(call)}`, () => dayHard],
    [(call) => `in ${day(call).slice(0, 7)}`, () => month],
    [(call) => `by ${call.task} in ${day(call)}`, ({ task = "" }) => tasks[task] ?? taskDay],
    [(call) => `by the run ${call.run}`, ({ task = "" }) => Math.min(run, ledger.runCaps.get(task) ?? run)],
  ];
  const bill = billOf(ledger, settings);
  for (const [groupOf, capOf] of caps)
    for (const call of overCap(
      bill,
      groupOf,
      (one) => toMicro(capOf(one)),
      ({ micro }) => micro,
    ))
      yield {
        code: "OVER_BUDGET",
        at: call.at,
        message: `Spending ${groupOf(call)} passed ${currency} ${capOf(call)}.`,
      };
};

const fewEnoughArticles: Rule = function* ({ articles }, settings) {
  const { perDay } = settings.articles;
  const day = (article: { at: number }) => dayOf(article, settings);
  for (const article of overCap([...articles.values()], day, () => perDay))
    yield {
      code: "OVER_COUNT",
      at: article.at,
      message: `More than ${perDay} articles were written on ${day(article)}.`,
    };
};

export const capRules: Rule[] = [underBudget, fewEnoughArticles];
