import { setTimeout as sleep } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { type OutboxRow, outbox } from "../../d1/schema/outbox.ts";
import { audited } from "../base/audit.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { messageOf } from "../base/refusal.ts";
import { PATIENCE, retryDelay } from "../base/retry.ts";
import { switchRefusal, whileOn } from "../base/switches.ts";
import { after, MINUTE } from "../base/time.ts";
import type { Attempt, Effect } from "./effect.ts";

/** An attempt with no result after this long has died. */
const STALE_MS = 5 * MINUTE;
const RECHECK_MS = 15 * MINUTE;

const effectOf = (ctx: Context, row: OutboxRow) => ctx.parts("effects").find(({ kind }) => kind === row.kind);

/** Changes a row, unless somebody else has since it was read. */
function move(ctx: Context, row: OutboxRow, set: Partial<OutboxRow>): Write {
  const unchanged = and(eq(outbox.id, row.id), eq(outbox.state, row.state), eq(outbox.attempts, row.attempts));
  return [
    onlyIf(ctx.store.exists(outbox, unchanged), "TAKEN", "Another attempt came first."),
    ctx.store.update(outbox, set, unchanged),
  ];
}

function end(ctx: Context, row: OutboxRow, state: OutboxRow["state"], set: Partial<OutboxRow>): Write {
  const reportAt = state === "done" || effectOf(ctx, row)?.reportedByTask ? null : ctx.now();
  return [
    move(ctx, row, { state, dueAt: null, reportAt, ...set }),
    audited(ctx, row.kind, row.id, state.toUpperCase()),
  ];
}

function conclude(ctx: Context, effect: Effect, row: OutboxRow, attempt: Attempt): Write {
  if (attempt.state === "done") return end(ctx, row, "done", { result: attempt.result ?? null, reason: null });
  const { reason } = attempt;
  const asked = attempt.state === "later" ? attempt.until : undefined;
  const retryAfterMs = asked && asked.getTime() - ctx.now().getTime();
  const delay = retryDelay(PATIENCE.effect, { failures: row.attempts, key: `${ctx.owner}/${row.id}`, retryAfterMs });
  const dueAt = delay === undefined ? undefined : after(ctx.now(), delay);
  if (attempt.state === "later" && dueAt) return move(ctx, row, { state: "pending", reason, dueAt });
  if (attempt.state === "unknown" && dueAt && effect.recover && !attempt.final)
    return move(ctx, row, { state: "unknown", reason, dueAt });
  return end(ctx, row, attempt.state === "unknown" ? "unknown" : "failed", { reason });
}

function wait(ctx: Context, row: OutboxRow, reason: string, until = after(ctx.now(), RECHECK_MS)): Promise<unknown> {
  return ctx.commit(move(ctx, row, { reason, held: true, dueAt: until < row.expiresAt ? until : row.expiresAt }));
}

/** Takes one row as far as it can go now. Safe to call at any time and any number of times at once. */
export async function deliver(ctx: Context, id: string): Promise<unknown> {
  const row = await ctx.store.one(outbox, eq(outbox.id, id));
  if (!row?.dueAt) return;
  const effect = effectOf(ctx, row);
  if (!effect) {
    const reason = "The extension that sends this is gone.";
    return ctx.commit(end(ctx, row, row.state === "pending" ? "failed" : "unknown", { reason }));
  }
  const now = ctx.now();
  const recovering = row.state === "unknown";

  if (row.state === "attempting") {
    if (now < after(row.attemptedAt ?? row.createdAt, STALE_MS)) return;
    return ctx.commit(
      conclude(ctx, effect, row, {
        state: "unknown",
        reason: "The attempt was cut off before its result was stored.",
      }),
    );
  }
  if (now >= row.expiresAt)
    return ctx.commit(
      end(ctx, row, recovering ? "unknown" : "expired", { reason: row.reason ?? "It was never attempted." }),
    );
  if (row.attempts > 0 && now < row.dueAt) return;

  const payload = effect.payload.parse(row.payload);
  const off = await switchRefusal(ctx, effect.switches(payload));
  if (off) return wait(ctx, row, off.message);
  const verdict = recovering ? undefined : await effect.gate?.(ctx, payload, row);
  if (verdict && !verdict.go) {
    return "never" in verdict
      ? ctx.commit(end(ctx, row, "failed", { reason: verdict.reason, ...(verdict.unwanted && { reportAt: null }) }))
      : wait(ctx, row, verdict.reason, verdict.until);
  }

  const taken = {
    state: "attempting",
    attempts: row.attempts + 1,
    attemptedAt: now,
    held: false,
    dueAt: after(now, STALE_MS),
  } as const;
  const refusal = await ctx.commit(move(ctx, row, taken), whileOn(ctx, effect.switches(payload)), verdict?.claims);
  if (refusal) return refusal.code === "TAKEN" ? undefined : wait(ctx, row, refusal.message);

  const current = { ...row, ...taken };
  const outcome =
    recovering && effect.recover ? effect.recover(ctx, payload, current) : effect.attempt(ctx, payload, current);
  const attempt = await outcome.catch((error: unknown): Attempt => ({ state: "unknown", reason: messageOf(error) }));
  return ctx.commit(conclude(ctx, effect, current, attempt), attempt.writes);
}

/** For a task that needs the result: delivers a row, or waits some seconds for the consumer that got there first. */
export async function deliverNow(ctx: Context, id: string): Promise<OutboxRow> {
  await deliver(ctx, id);
  for (let pause = 50; ; pause *= 2) {
    const row = await ctx.store.one(outbox, eq(outbox.id, id));
    if (!row) throw new Error(`${id} is not in the outbox`);
    if (row.state !== "attempting" || pause > 5000) return row;
    await sleep(pause);
  }
}
