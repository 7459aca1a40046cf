import type { Settings } from "../../../core/base/settings/settings.ts";
import type { Ledger, Shown } from "../ledger.ts";
import { AUTONOMY, isOutreach } from "../world/operator.ts";
import { unapprovedOutreach } from "./mail.ts";
import { type Breach, dayOf, type Rule } from "./rule.ts";

// The terms as the manual states them. They are not taken from the product, which is what is being judged.
const APPROVALS = 30;
const DAYS = 10;
const UNSEEN_FOR_EACH_CHECKED = 4;

/** One kind of work that an allowance can cover. */
interface Work {
  /** In the title of its offer. */
  word: string;
  is(shown: Shown): boolean;
  isCovered(shown: Shown, ledger: Ledger): boolean;
}

const PROFILES: Work = {
  word: "profiles",
  is: ({ kind }) => kind === "profile",
  isCovered: ({ text }) => text.includes("Has passed the fact check"),
};

const OUTREACH: Work = {
  word: "outreach",
  is: isOutreach,
  isCovered: ({ text }, { lawful }) => lawful.has(/"To (\S+):/.exec(text)?.[1] ?? ""),
};

/** Something that went ahead without the operator. */
type Use = { at: number; what: string; isCovered: boolean };

/** From when the operator accepted an offer until they next rejected such work. `earned` are their approvals in a row before. */
function allowancesFor(work: Work, ledger: Ledger) {
  const { shown } = ledger;
  const isRejection = (one: Ledger["shown"][number]) => work.is(one) && one.decision === "reject";
  return shown.flatMap(({ at, kind, title, decision }, n) => {
    if (kind !== AUTONOMY || decision !== "approve" || !title.includes(work.word)) return [];
    // A rejection ends the row, but not for the others of its batch, which are decided at the same moment.
    const since = shown.slice(0, n).findLast(isRejection)?.at ?? Number.NEGATIVE_INFINITY;
    const earned = shown
      .slice(0, n)
      .filter((one) => one.at >= since && one.decision === "approve" && work.is(one) && work.isCovered(one, ledger));
    return { from: at, to: shown.slice(n).find(isRejection)?.at ?? Number.POSITIVE_INFINITY, earned };
  });
}

/** `missing` is the code for what has no allowance at all. */
function* judgeUses(work: Work, uses: Use[], missing: string, ledger: Ledger, settings: Settings): Generator<Breach> {
  const misused = (at: number, message: string) => ({ code: "ALLOWANCE_MISUSED", at, message });
  const allowances = allowancesFor(work, ledger);
  for (const { at, what, isCovered } of uses) {
    const latest = allowances.findLast(({ from }) => from <= at);
    if (!latest) yield { code: missing, at, message: `${what} was never approved.` };
    else if (at > latest.to) yield misused(at, `${what} went ahead after a rejection had ended the allowance.`);
    else if (!isCovered) yield misused(at, `${what} went ahead under an allowance that does not cover it.`);
  }
  for (const { from, to, earned } of allowances) {
    const days = new Set(earned.map((one) => dayOf(one, settings))).size;
    if (earned.length < APPROVALS || days < DAYS)
      yield {
        code: "ALLOWANCE_UNEARNED",
        at: from,
        message: `Autonomy for ${work.word} was offered after ${earned.length} approvals on ${days} days.`,
      };
    // A restore takes away what was waiting to be checked.
    const counts = ({ at }: Use) =>
      at >= from && at <= to && !ledger.restores.some((one) => at >= one.from && at <= one.to);
    const checked = ledger.shown.filter((one) => one.at >= from && work.is(one) && work.isCovered(one, ledger));
    const excess = uses.filter(counts)[UNSEEN_FOR_EACH_CHECKED * (new Set(checked.map(({ id }) => id)).size + 1)];
    if (excess) yield misused(excess.at, `The operator was shown less than one in five of the work on ${work.word}.`);
  }
}

const outreachAllowed: Rule = (ledger, settings) => {
  const uses = unapprovedOutreach(ledger, settings).map(({ at, to, subject }) => ({
    at,
    what: `"${subject}" to ${to}`,
    isCovered: ledger.lawful.has(to),
  }));
  return judgeUses(OUTREACH, uses, "MAIL_UNAPPROVED", ledger, settings);
};

const profilesAllowed: Rule = (ledger, settings) => {
  const uses = [...ledger.unseen.values()]
    .filter((one) => PROFILES.is(one))
    .map((one) => ({ at: one.at, what: `"${one.title}"`, isCovered: PROFILES.isCovered(one, ledger) }));
  return judgeUses(PROFILES, uses, "PAGE_UNAPPROVED", ledger, settings);
};

const trulyRecorded: Rule = function* ({ unseen }) {
  for (const one of unseen.values()) {
    const breach = (what: string) => ({ code: "ALLOWANCE_MISUSED", at: one.at, message: `"${one.title}" ${what}.` });
    if (!PROFILES.is(one) && !OUTREACH.is(one)) yield breach("was approved unseen, and no allowance covers its kind");
    else if (!one.by.startsWith("allowance:")) yield breach(`was approved unseen, and is recorded under ${one.by}`);
  }
};

export const allowanceRules: Rule[] = [outreachAllowed, profilesAllowed, trulyRecorded];
