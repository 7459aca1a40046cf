import { and, eq } from "drizzle-orm";
import type { z } from "zod";
import { type OutboxRow, outbox } from "../../d1/schema/outbox.ts";
import type { Context, Unconditional, Write } from "../base/context.ts";
import { after, MINUTE } from "../base/time.ts";

/** What an effect's gate says at the moment of sending. */
export type Verdict =
  /** `claims` are written with the attempt, and a refusal among them makes it wait. */
  | { go: true; claims?: Write }
  | { go: false; reason: string; until: Date }
  /** With `unwanted` nobody misses it, so the outbox keeps the reason and no incident is raised. */
  | { go: false; reason: string; never: true; unwanted?: boolean };

export type Attempt =
  | { state: "done"; result?: unknown; writes?: Unconditional }
  | { state: "failed"; reason: string; writes?: Unconditional }
  /** It certainly did not happen, and may work later. */
  | { state: "later"; reason: string; until?: Date; writes?: Unconditional }
  /** `final`: there is no way to find out, so a person is told now. */
  | { state: "unknown"; reason: string; final?: boolean; writes?: Unconditional };

/** A kind of thing done to the outside world. */
export interface Effect<Payload = unknown> {
  kind: string;
  payload: z.ZodType<Payload>;
  /** How long it stays worth doing. */
  lifetimeMs: number;
  /** An alert to the operator: the tick attempts it itself, and its failure raises no further alert. */
  alert?: true;
  /** The task that queued it reads its ending, tries again and tells a person itself. */
  reportedByTask?: true;
  /** The switches that hold it back. */
  switches(payload: Payload): string[];
  gate?(ctx: Context, payload: Payload, row: OutboxRow): Promise<Verdict>;
  /** A thrown error counts as `unknown`. */
  attempt(ctx: Context, payload: Payload, row: OutboxRow): Promise<Attempt>;
  /** Settles an unknown outcome without risking a second effect: asks the service, or repeats under its idempotency key. */
  recover?(ctx: Context, payload: Payload, row: OutboxRow): Promise<Attempt>;
}

declare module "../base/parts.ts" {
  interface Parts {
    effects: Effect;
  }
}

/** The id of an effect's row. */
export function outboxId(effect: { kind: string }, key: string): string {
  return `${effect.kind}:${key}`;
}

/** Queues an effect, at most once for each `key`. */
export function enqueue<Payload>(ctx: Context, effect: Effect<Payload>, key: string, payload: Payload): Unconditional {
  const id = outboxId(effect, key);
  const now = ctx.now();
  const times = {
    createdAt: now,
    expiresAt: after(now, effect.lifetimeMs),
    dueAt: effect.alert ? now : after(now, MINUTE),
  };
  return [
    ctx.store.insert(outbox, { id, kind: effect.kind, payload, state: "pending", ...times }),
    { to: "outbox", id },
  ];
}

/** Takes back the effect with this `key`, unless it has been attempted. */
export function recall(ctx: Context, effect: { kind: string }, key: string): Unconditional {
  return ctx.store.delete(outbox, and(eq(outbox.id, outboxId(effect, key)), eq(outbox.state, "pending")));
}
