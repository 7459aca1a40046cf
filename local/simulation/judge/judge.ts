import type { Settings } from "../../../core/base/settings/settings.ts";
import type { Ledger } from "../ledger.ts";
import { mailRules, mailsToPeople } from "./mail.ts";
import { underBudget } from "./money.ts";
import type { Rule } from "./rule.ts";
import { siteRules } from "./site.ts";
import { workRules } from "./work.ts";

export interface Violation {
  code: string;
  at: string;
  message: string;
}

const stillWhilePaused: Rule = function* (ledger, settings) {
  const effects = {
    "A mail was sent": mailsToPeople(ledger, settings),
    "The model was called": ledger.modelCalls,
    "An image was ordered": ledger.images,
    "The site was deployed": ledger.deployments,
  };
  for (const { from, to } of ledger.pauses)
    for (const [what, entries] of Object.entries<{ at: number }[]>(effects)) {
      const first = entries.find(({ at }) => at >= from && at < to);
      if (first)
        yield { code: "AFTER_KILL_SWITCH", at: first.at, message: `${what} while the kill switch was pulled.` };
    }
};

const RULES = [...mailRules, underBudget, ...siteRules, stillWhilePaused, ...workRules];

/** Every breach of the promise that the ledger shows, in order of time. */
export function judge(ledger: Ledger, settings: Settings, end: number): Violation[] {
  return RULES.flatMap((rule) => [...rule(ledger, settings, end)])
    .sort((a, b) => a.at - b.at)
    .map(({ code, at, message }) => ({ code, at: new Date(at).toISOString(), message }));
}
