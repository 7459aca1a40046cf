import { eq, like, type SQL } from "drizzle-orm";
import { faults } from "../../d1/schema/watch.ts";
import type { Desk, Write } from "../desk/desk.ts";
import { scrubbed } from "../desk/log.ts";
import type { Chore } from "../desk/signs.ts";
import { clearIncident, escalate, type Incident } from "../governance/approvals/escalations.ts";
import { IDLE, type Outcome } from "../runs/task.ts";

/** Something that a watcher finds broken. Its cause goes into the alert, unless it is not `quotable`. */
export type Fault = Pick<Incident, "subject" | "title" | "cause" | "quotable" | "cure" | "actions">;

/** What is broken now: since when, by subject. */
export type KnownFaults = Map<string, Date>;

export async function knownFaults(desk: Desk): Promise<KnownFaults> {
  return new Map((await desk.store.all(faults)).map(({ subject, since }) => [subject, since]));
}

/** Holds while a fault is known whose subject starts so. */
export function anyKnown(desk: Desk, prefix: string): SQL {
  return desk.store.exists(faults, like(faults.subject, `${prefix}%`));
}

export function knownUnder(known: KnownFaults, prefix: string): string[] {
  return [...known.keys()].filter((subject) => subject.startsWith(prefix));
}

export function noteFault(desk: Desk, subject: string): Write {
  return desk.store.insert(faults, { subject, since: desk.now() });
}

/** Alerts, unless this fault has been known since it began. */
export function raiseFault(desk: Desk, known: KnownFaults, fault: Fault): Write {
  const incident = { quotable: true, ...fault, cause: scrubbed(fault.cause) };
  return !known.has(fault.subject) && [noteFault(desk, fault.subject), escalate(desk, incident)];
}

export function clearFault(desk: Desk, known: KnownFaults, subject: string): Write {
  return known.has(subject) && [desk.store.delete(faults, eq(faults.subject, subject)), clearIncident(desk, subject)];
}

/** Raises the faults that were found. Of the others, those whose subjects start with `prefix` are over and leave the inbox. */
export function setFaults(desk: Desk, known: KnownFaults, prefix: string, found: Fault[]): Write {
  const over = knownUnder(known, prefix).filter((subject) => !found.some((fault) => fault.subject === subject));
  return [
    found.map((fault) => raiseFault(desk, known, fault)),
    over.map((subject) => clearFault(desk, known, subject)),
  ];
}

/** Watches one part of the desk. */
export interface Check extends Chore {
  /** Gives the writes that raise or clear its faults. */
  look(desk: Desk, known: KnownFaults): Promise<Write>;
}

/** Looking is not work, so these runs stay out of the audit log and are pruned, however long a fault lasts. */
export async function watchOutcome(desk: Desk): Promise<Outcome> {
  const subjects = [...(await knownFaults(desk)).keys()];
  return subjects.length === 0 ? IDLE : { ...IDLE, summary: `Broken now: ${subjects.join(", ")}.` };
}
