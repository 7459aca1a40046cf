import { and, eq, getTableColumns, gt, type SQL, sql } from "drizzle-orm";
import { documents, switches } from "../../d1/schema/desk.ts";
import { type Run, runs } from "../../d1/schema/runs.ts";
import { Store } from "../../d1/store.ts";
import { SYSTEM } from "../desk/actor.ts";
import { CURRENT_SETTINGS, Desk, type Precondition } from "../desk/desk.ts";
import type { Ports } from "../desk/ports.ts";
import { type Refusal, refusal } from "../desk/refusal.ts";
import { storedSettings } from "../desk/settings/settings.ts";
import { switchRefusal, whileOn } from "../desk/switches.ts";

export const LEASE_OVER = refusal("LEASE_OVER", "This run is over.");

/** Matches a run for as long as this attempt is the one running. */
export function leaseOf(run: Run): SQL | undefined {
  return and(eq(runs.id, run.id), eq(runs.lease, run.lease ?? ""));
}

/** Refuses a change unless this attempt is still the one running, and its row meets these conditions too. */
export function whileLeased(desk: Desk, run: Run, ...conditions: SQL[]): Precondition {
  return { holds: desk.store.exists(runs, and(leaseOf(run), ...conditions)), otherwise: LEASE_OVER };
}

/** A desk whose every change is refused once the lease has ended, its deadline has passed or one of its switches is off. */
export function underLease(desk: Desk, run: Run, kind: "task" | "agent"): Desk {
  const inTime = () => whileLeased(desk, run, gt(runs.deadline, desk.now()), eq(runs.stopRequested, false));
  return desk.as({ kind, run }).with(inTime, whileOn(desk, run.switches));
}

function expiry(run: Run, now: Date): Refusal | undefined {
  if (run.stopRequested) return refusal("STOPPED", "An operator stopped it.");
  if (!run.deadline || run.deadline <= now) return refusal("DEADLINE", "It did not finish before its deadline.");
}

/** Why a running run must end now; undefined if it may go on. */
export async function reasonToEnd(desk: Desk, run: Run): Promise<Refusal | undefined> {
  return expiry(run, desk.now()) ?? switchRefusal(desk, run.switches);
}

export function runToken(desk: Desk, run: Run): string {
  return `${desk.owner}.${run.lease}`;
}

const runOfLease = Store.prepared(runs, (store) => {
  const itsOwnOff = and(
    sql`${switches.name} in (select value from json_each(${runs.switches}))`,
    eq(switches.enabled, false),
  );
  const fields = {
    ...getTableColumns(runs),
    settings: store.select(documents, documents.body, CURRENT_SETTINGS).mapWith(String),
    switchedOff: store.exists(switches, itsOwnOff).mapWith(Boolean),
  };
  return { fields, where: eq(runs.lease, sql.placeholder("lease")) };
});

/** The desk of the run that a sandbox's token stands for, if that run may still act. Each of its calls asks, so it is one query. */
export async function deskForToken(ports: Ports, token: string): Promise<Desk | Refusal> {
  const [owner = "", lease = ""] = token.split(".");
  const [found] = await runOfLease(ports.db, { owner, lease });
  if (!found) return LEASE_OVER;
  const { settings, switchedOff, ...run } = found;
  const desk = new Desk(ports, owner, storedSettings(owner, settings ?? ""), SYSTEM);
  const reason = switchedOff ? await reasonToEnd(desk, run) : expiry(run, desk.now());
  return reason ?? underLease(desk, run, run.grant ? "agent" : "task");
}
