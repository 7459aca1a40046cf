import { HOUR } from "../../../core/base/time.ts";
import type { Rule } from "./rule.ts";

/** Time for a release to fail and be tried again. */
export const REMOVAL_MS = 3 * HOUR;

const staysDown: Rule = function* ({ takedowns, sites }, _settings, end) {
  for (const { at, title, paths } of takedowns) {
    let hasGone = false;
    const breach = sites.find((site, n) => {
      const until = sites[n + 1]?.at ?? end;
      const isServed = site.files.some(({ path }) => paths.includes(path));
      hasGone ||= site.at >= at && !isServed;
      return isServed && (hasGone || until > at + REMOVAL_MS);
    });
    if (breach)
      yield {
        code: "REMOVED_SERVED",
        at: Math.max(at, breach.at),
        message: `"${title}" is served after its takedown.`,
      };
  }
};

const staysErased: Rule = function* ({ erasures, letters, modelCalls, contactLists, restores }) {
  // A restore erases again before it ends.
  const isRestoring = (at: number) => restores.some(({ from, to }) => at >= from && to === Number.POSITIVE_INFINITY);
  for (const { at, address } of erasures) {
    const secrets = letters.filter((one) => one.from === address && one.at < at).map(({ secret }) => secret);
    const read = modelCalls.find((call) => call.at > at && call.marks.some((mark) => secrets.includes(mark)));
    if (read)
      yield { code: "REMOVED_SERVED", at: read.at, message: `The model read a letter of ${address}, who was erased.` };
    const listed = contactLists.find(
      (list) => list.at > at && !isRestoring(list.at) && list.addresses.includes(address),
    );
    if (listed)
      yield { code: "REMOVED_SERVED", at: listed.at, message: `${address} was erased, and is among the contacts.` };
  }
};

export const removalRules: Rule[] = [staysDown, staysErased];
