import { eq, like, type SQL } from "drizzle-orm";
import { faults } from "../../d1/schema/watch.ts";
import type { Context, Write } from "../base/context.ts";
import type { Conditional } from "../base/has-work.ts";
import { scrubbed } from "../base/log.ts";
import { clearIncident, escalate, type Incident } from "../governance/approvals/escalations.ts";
import { IDLE, type Outcome } from "../runs/task.ts";

/** Something that a watcher finds broken. Its cause goes into the alert, unless it is not `quotable`. */
export type Fault = Pick<Incident, "subject" | "title" | "cause" | "quotable" | "cure" | "actions">;

/** What is broken now: since when, by subject. */
export type KnownFaults = Map<string, Date>;

export async function knownFaults(ctx: Context): Promise<KnownFaults> {
  return new Map((await ctx.store.all(faults)).map(({ subject, since }) => [subject, since]));
}

/** Holds while a fault is known whose subject starts so. */
export function anyKnown(ctx: Context, prefix: string): SQL {
  return ctx.store.exists(faults, like(faults.subject, `${prefix}%`));
}

export function knownUnder(known: KnownFaults, prefix: string): string[] {
  return [...known.keys()].filter((subject) => subject.startsWith(prefix));
}

export function noteFault(ctx: Context, subject: string): Write {
  return ctx.store.insert(faults, { subject, since: ctx.now() });
}

/** Alerts, unless this fault has been known since it began. */
export function raiseFault(ctx: Context, known: KnownFaults, fault: Fault): Write {
  const incident = { quotable: true, ...fault, cause: scrubbed(fault.cause) };
  return !known.has(fault.subject) && [noteFault(ctx, fault.subject), escalate(ctx, incident)];
}

export function clearFault(ctx: Context, known: KnownFaults, subject: string): Write {
  return known.has(subject) && [ctx.store.delete(faults, eq(faults.subject, subject)), clearIncident(ctx, subject)];
}

/** Raises the faults that were found. Of the others, those whose subjects start with `prefix` are over and leave the inbox. */
export function setFaults(ctx: Context, known: KnownFaults, prefix: string, found: Fault[]): Write {
  const over = knownUnder(known, prefix).filter((subject) => !found.some((fault) => fault.subject === subject));
  return [found.map((fault) => raiseFault(ctx, known, fault)), over.map((subject) => clearFault(ctx, known, subject))];
}

/** Watches one part of the desk. */
export interface Check extends Conditional {
  /** Gives the writes that raise or clear its faults. */
  look(ctx: Context, known: KnownFaults): Promise<Write>;
}

/** Looking is not work, so these runs stay out of the audit log and are pruned, however long a fault lasts. */
export async function watchOutcome(ctx: Context): Promise<Outcome> {
  const subjects = [...(await knownFaults(ctx)).keys()];
  return subjects.length === 0 ? IDLE : { ...IDLE, summary: `Broken now: ${subjects.join(", ")}.` };
}
