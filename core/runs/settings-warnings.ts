import { aDesk } from "../base/settings/editorial.ts";
import { money } from "../base/settings/money.ts";
import type { Settings } from "../base/settings/settings.ts";
import type { DocumentKind } from "../governance/documents/documents.ts";
import { priceOf } from "../model/prices.ts";
import { tasksIn } from "./tasks.ts";

const SHIPPED = money.parse({});

function moneyWarnings(
  { currency, perDollar, daySoft, dayHard, tasks: caps }: Settings["money"],
  tasks: string[],
): (string | false)[] {
  const wrongRate =
    currency === "USD" ? perDollar !== 1 : currency !== SHIPPED.currency && perDollar === SHIPPED.perDollar;
  return [
    wrongRate &&
      `money.perDollar says that a dollar costs ${currency} ${perDollar}. Every cap is counted at that rate.`,
    daySoft >= dayHard &&
      dayHard > 0 &&
      "money.daySoft is not below money.dayHard, so work stops at the hard cap without an alert.",
    ...Object.keys(caps).map(
      (task) => !tasks.includes(task) && `money.tasks.${task} names no task, so it caps nothing.`,
    ),
  ];
}

function blockWarnings({ blocks, categories }: Settings["site"]): string[] {
  const known = { desks: aDesk.options as string[], categories: categories.map(({ slug }) => slug) };
  return blocks.flatMap((block, n) =>
    (["desks", "categories"] as const).flatMap((field) =>
      (block[field] ?? [])
        .filter((name) => !known[field].includes(name))
        .map((name) => `site.blocks.${n}.${field} names ${name}, which is not one of ${known[field].join(", ")}.`),
    ),
  );
}

/** Settings that are valid, and would silently not do what they seem to. */
export const doubtfulSettings: DocumentKind = {
  matches: /^settings\.yaml$/,
  problems: () => [],
  warnings({ ports }, _path, { bodies, settings }) {
    const documents = [...bodies].map(([path, body]) => ({ path, body }));
    const tasks = tasksIn(ports.areas, documents).map(({ name }) => name);
    return [
      ...moneyWarnings(settings.money, tasks),
      ...blockWarnings(settings.site),
      !priceOf(settings, settings.articles.translationModel) &&
        "articles.translationModel has no price, so no quote is translated.",
    ].filter((warning) => warning !== false);
  },
};
