import { MENTION_MAIL, type Purpose } from "../../../d1/schema/mail.ts";
import type { Settings } from "../../base/settings/settings.ts";
import { KILL_SWITCH } from "../../base/switches.ts";
import { nextOpening } from "../calendar/windows.ts";

export const OUTREACH_SWITCH = "outreach";

/** The kinds of a mail's outbox row, and of its approval. */
export const MAIL_EFFECT = "mail";
export const MAIL_DRAFT = "mail-draft";

interface PurposeRules {
  /** None: it goes at any time. */
  window?: keyof Settings["mail"]["windows"];
  switches: string[];
}

export const PURPOSE_RULES: Record<Purpose, PurposeRules> = {
  outreach: { window: "outreach", switches: [KILL_SWITCH, OUTREACH_SWITCH] },
  reply: { window: "replies", switches: [KILL_SWITCH] },
  manual: { window: "replies", switches: [KILL_SWITCH] },
  interview: { window: "interviews", switches: [KILL_SWITCH] },
  [MENTION_MAIL]: { window: "interviews", switches: [KILL_SWITCH, "social"] },
  operator: { switches: [KILL_SWITCH] },
  test: { switches: [KILL_SWITCH] },
};

/** Whether such mail goes to somebody outside. */
export function isPublic(purpose: Purpose): boolean {
  return purpose !== "operator" && purpose !== "test";
}

/** The purposes that come first when the day's places are scarce. */
export const ANSWERS: Purpose[] = ["reply", "manual"];

/** The first moment from `time` on at which a mail of this purpose may go. */
export function openingFor(purpose: Purpose, time: Date, { mail, timeZone }: Settings): Date {
  const { window } = PURPOSE_RULES[purpose];
  return window
    ? nextOpening(time, mail.windows[window], { timeZone, region: mail.region, daysOff: mail.daysOff })
    : time;
}
