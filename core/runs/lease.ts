import { and, eq, getTableColumns, gt, type SQL, sql } from "drizzle-orm";
import { documents, switches } from "../../d1/schema/desk.ts";
import { type Run, runs } from "../../d1/schema/runs.ts";
import { Store } from "../../d1/store.ts";
import { SYSTEM } from "../base/actor.ts";
import { Context, CURRENT_SETTINGS, type Precondition } from "../base/context.ts";
import type { Ports } from "../base/ports.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { storedSettings } from "../base/settings/settings.ts";
import { switchRefusal, whileOn } from "../base/switches.ts";

export const LEASE_OVER = refusal("LEASE_OVER", "This run is over.");

/** Matches a run for as long as this attempt is the one running. */
export function leaseOf(run: Run): SQL | undefined {
  return and(eq(runs.id, run.id), eq(runs.lease, run.lease ?? ""));
}

/** Refuses a change unless this attempt is still the one running, and its row meets these conditions too. */
export function whileLeased(ctx: Context, run: Run, ...conditions: SQL[]): Precondition {
  return { holds: ctx.store.exists(runs, and(leaseOf(run), ...conditions)), otherwise: LEASE_OVER };
}

/** A context whose every change is refused once the lease has ended, its deadline has passed or one of its switches is off. */
export function underLease(ctx: Context, run: Run, kind: "task" | "agent"): Context {
  const inTime = () => whileLeased(ctx, run, gt(runs.deadline, ctx.now()), eq(runs.stopRequested, false));
  return ctx.as({ kind, run }).with(inTime, whileOn(ctx, run.switches));
}

function expiry(run: Run, now: Date): Refusal | undefined {
  if (run.stopRequested) return refusal("STOPPED", "An operator stopped it.");
  if (!run.deadline || run.deadline <= now) return refusal("DEADLINE", "It did not finish before its deadline.");
}

/** Why a running run must end now; undefined if it may go on. */
export async function reasonToEnd(ctx: Context, run: Run): Promise<Refusal | undefined> {
  return expiry(run, ctx.now()) ?? switchRefusal(ctx, run.switches);
}

export function runToken(ctx: Context, run: Run): string {
  return `${ctx.owner}.${run.lease}`;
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

/** The context of the run that a sandbox's token stands for, if that run may still act. Each of its calls asks, so it is one query. */
export async function contextForToken(ports: Ports, token: string): Promise<Context | Refusal> {
  const [owner = "", lease = ""] = token.split(".");
  const [found] = await runOfLease(ports.db, { owner, lease });
  if (!found) return LEASE_OVER;
  const { settings, switchedOff, ...run } = found;
  const ctx = new Context(ports, owner, storedSettings(owner, settings ?? ""), SYSTEM);
  const reason = switchedOff ? await reasonToEnd(ctx, run) : expiry(run, ctx.now());
  return reason ?? underLease(ctx, run, run.grant ? "agent" : "task");
}
