import { within } from "../base/time.ts";
import type { DocumentKind } from "../governance/documents/documents.ts";
import { proseDocument } from "../governance/documents/figures.ts";
import { readablePlaybooks } from "../runs/playbooks/playbook.ts";
import { slotsAfter } from "../runs/slots.ts";
import { REGIONS } from "./calendar/holidays.ts";
import { outreachRoutine } from "./outreach/sender.ts";

const SLOTS_TRIED = 100;

export const mailSettingsDocument: DocumentKind = {
  matches: /^settings\.yaml$/,
  problems(body, { settings: { mail } }) {
    const line = body.split("\n").findIndex((text) => /\bregion:/.test(text)) + 1;
    return REGIONS.includes(mail.region) ? [] : [{ line, message: `mail.region: use one of ${REGIONS.join(", ")}.` }];
  },
};

export const templateDocument: DocumentKind = { matches: /^templates\//, problems: proseDocument.problems };

/** Either the schedule or the window may be what was just changed. */
export const outreachSchedule: DocumentKind = {
  matches: /^(settings\.yaml|playbooks\/)/,
  problems: () => [],
  warnings(ctx, path, { bodies, settings: { mail, timeZone } }) {
    const window = mail.windows.outreach;
    const hits = (schedule: string) =>
      slotsAfter(schedule, timeZone, ctx.now())
        .take(SLOTS_TRIED)
        .some((slot) => within(slot, window, timeZone));
    return [...bodies]
      .filter(([other]) => other.startsWith("playbooks/") && (other === path || path === "settings.yaml"))
      .flatMap(([other, body]) => readablePlaybooks([{ path: other, body }]))
      .filter(({ work, schedule }) => work === outreachRoutine.name && schedule && !hits(schedule))
      .map(
        ({ name }) =>
          `${name} never runs between ${window.from} and ${window.to}, so its mail waits for the next window.`,
      );
  },
};
