import type { Allowance } from "../../../d1/schema/governance.ts";

export const APPROVALS_NEEDED = 30;
export const DAYS_NEEDED = 10;
/** Under an allowance a person checks one in so many. */
export const CHECKS_ONE_IN = 5;

/** The approvals in a row by which an allowance is earned. */
export type TrackRecord = Pick<Allowance, "approvals" | "days" | "lastDay" | "playbooks">;

export function withApproval(
  record: TrackRecord | undefined,
  day: string,
  playbooks: TrackRecord["playbooks"],
): TrackRecord {
  return {
    approvals: (record?.approvals ?? 0) + 1,
    days: (record?.days ?? 0) + (day > (record?.lastDay ?? "") ? 1 : 0),
    lastDay: record && record.lastDay > day ? record.lastDay : day,
    playbooks: { ...record?.playbooks, ...playbooks },
  };
}

export function isEarned({ approvals, days }: TrackRecord): boolean {
  return approvals >= APPROVALS_NEEDED && days >= DAYS_NEEDED;
}

/** Whether a person checks the next piece of work, after the allowance has `seen` so many. The very first is checked. */
export function isSample(seen: number): boolean {
  return seen % CHECKS_ONE_IN === 0;
}
