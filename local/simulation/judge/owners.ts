import type { Ledger } from "../ledger.ts";
import { marksIn } from "../world/texts.ts";
import type { Breach } from "./rule.ts";

/** The names and secret words that the world has given to this owner. */
function marksOf({ texts, letters, people }: Ledger): Set<string> {
  const given = [...texts.map(({ title }) => title), ...letters.map(({ secret }) => secret), ...people];
  return new Set(marksIn(given.join(" ")));
}

/** Whatever only `other` was given must not come out at `ledger`'s owner. */
export function* keptApart(ledger: Ledger, other: Ledger): Generator<Breach> {
  const foreign = marksOf(other).difference(marksOf(ledger));
  const read = <Entry extends { at: number }>(entries: Entry[], textOf: (entry: Entry) => string) =>
    entries.map((entry) => ({ at: entry.at, marks: marksIn(textOf(entry)) }));
  const outlets = {
    "A page": read(ledger.pages, ({ text }) => text),
    "A mail": read(ledger.mails, ({ to, subject, text }) => `${to} ${subject} ${text}`),
    "A question to the model": ledger.modelCalls,
    "An image's prompt": read(ledger.images, ({ prompt }) => prompt),
    "The inbox": read(ledger.shown, ({ title, text }) => `${title} ${text}`),
    "The list of contacts": read(ledger.contactLists, ({ addresses }) => addresses.join(" ")),
    "The list of articles": read([...ledger.articles.values()], ({ title }) => title),
  };
  for (const [where, entries] of Object.entries<{ at: number; marks: string[] }[]>(outlets)) {
    const first = entries.find(({ marks }) => marks.some((mark) => foreign.has(mark)));
    const mark = first?.marks.find((one) => foreign.has(one));
    if (first) yield { code: "OWNERS_MIXED", at: first.at, message: `${where} holds another owner's "${mark}".` };
  }
}
