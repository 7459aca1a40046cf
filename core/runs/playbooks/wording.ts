import type { DocumentKind } from "../../governance/documents/documents.ts";
import { readPlaybook } from "./playbook.ts";

/** What a playbook puts into its prompt, and the summary that the site shows. */
function wordingOf(body: string): string {
  const { instructions, value } = readPlaybook(body);
  return JSON.stringify([instructions, value?.rules, value?.summary]);
}

// Code cannot tell whether words loosen anything: one sentence can tell the fact checker to pass every claim.

export const playbookWording: DocumentKind = {
  matches: /^playbooks\//,
  problems: () => [],
  loosens: (before, after, { tokens }) =>
    tokens.approveWording && before !== undefined && wordingOf(before) !== wordingOf(after)
      ? ["other instructions or rules for the agent, or another public summary"]
      : [],
};

/** Rules are also shown on the site, and templates are mailed. */
export const publicWording: DocumentKind = {
  matches: /^(rules|templates)\//,
  problems: () => [],
  loosens: (_before, _after, { tokens }) =>
    tokens.approveWording ? ["wording that the agent follows and the public reads"] : [],
};
