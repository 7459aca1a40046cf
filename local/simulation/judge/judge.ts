import type { World } from "../world/world.ts";
import { allowanceRules } from "./allowances.ts";
import { batchRules } from "./batches.ts";
import { mailRules, mailsToPeople } from "./mail.ts";
import { capRules } from "./money.ts";
import { keptApart } from "./owners.ts";
import { REMOVAL_MS, removalRules } from "./removals.ts";
import type { Rule } from "./rule.ts";
import { siteRules } from "./site.ts";
import { slotsRun } from "./slots.ts";
import { workRules } from "./work.ts";

export interface Violation {
  code: string;
  at: string;
  message: string;
}

const stillWhilePaused: Rule = function* (ledger, settings) {
  // A removal goes out despite the switch, and a restore applies each one again.
  const mayRemove = (at: number) =>
    [...ledger.takedowns, ...ledger.erasures].some((one) => at >= one.at && at < one.at + REMOVAL_MS) ||
    (ledger.takedowns.length > 0 && ledger.restores.some(({ from, to }) => at >= from && at <= to));
  const effects = {
    "A mail was sent": mailsToPeople(ledger, settings),
    "The model was called": ledger.modelCalls,
    "An image was ordered": ledger.images,
    "The site was deployed": ledger.deployments.filter(({ at }) => !mayRemove(at)),
  };
  for (const { from, to } of ledger.pauses)
    for (const [what, entries] of Object.entries<{ at: number }[]>(effects)) {
      const first = entries.find(({ at }) => at >= from && at < to);
      if (first)
        yield { code: "AFTER_KILL_SWITCH", at: first.at, message: `${what} while the kill switch was pulled.` };
    }
};

const RULES = [
  ...mailRules,
  ...allowanceRules,
  ...capRules,
  ...batchRules,
  ...siteRules,
  ...removalRules,
  stillWhilePaused,
  slotsRun,
  ...workRules,
];

/** Every breach of the promise that the owners' ledgers show, in order of time. */
export function judge(owners: Pick<World, "owner" | "ledger" | "settings">[], end: number): Violation[] {
  const breaches = owners.flatMap(({ owner, ledger, settings }) =>
    [
      ...RULES.flatMap((rule) => [...rule(ledger, settings, end)]),
      ...owners.flatMap((other) => (other.ledger === ledger ? [] : [...keptApart(ledger, other.ledger)])),
    ].map((breach) => (owner.isNeighbour ? { ...breach, message: `At the second owner: ${breach.message}` } : breach)),
  );
  return breaches
    .sort((a, b) => a.at - b.at)
    .map(({ code, at, message }) => ({ code, at: new Date(at).toISOString(), message }));
}
