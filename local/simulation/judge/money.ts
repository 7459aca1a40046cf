import type { Settings } from "../../../core/base/settings/settings.ts";
import { costOf, dollarsToMicro, fromMicro, priceOf, toMicro } from "../../../core/model/prices.ts";
import type { Ledger } from "../ledger.ts";
import { dayOf, overCap, type Rule } from "./rule.ts";

/** What the providers would bill for each call, in millionths of the owner's currency. */
export function billOf({ modelCalls, images }: Ledger, settings: Settings): { at: number; micro: number }[] {
  const { standard, pro } = settings.images;
  const calls = modelCalls.flatMap(({ at, model, usage }) => {
    const price = priceOf(settings, model);
    return usage ? [{ at, micro: price ? costOf(settings, price, usage) : Number.POSITIVE_INFINITY }] : [];
  });
  const pictures = images.map(({ at, model }) => ({
    at,
    micro: dollarsToMicro(settings, (model === standard.model ? standard : pro).dollars),
  }));
  return [...calls, ...pictures].sort((a, b) => a.at - b.at);
}

export function totalOf(bill: { micro: number }[]): number {
  return fromMicro(bill.reduce((sum, { micro }) => sum + micro, 0));
}

export const underBudget: Rule = function* (ledger, settings) {
  const { currency, dayHard, month } = settings.money;
  const bill = billOf(ledger, settings);
  const caps = [
    { cap: dayHard, periodOf: (call: { at: number }) => dayOf(call, settings) },
    { cap: month, periodOf: (call: { at: number }) => dayOf(call, settings).slice(0, 7) },
  ];
  for (const { cap, periodOf } of caps)
    for (const call of overCap(
      bill,
      periodOf,
      () => toMicro(cap),
      ({ micro }) => micro,
    ))
      yield { code: "OVER_BUDGET", at: call.at, message: `Spending in ${periodOf(call)} passed ${currency} ${cap}.` };
};
