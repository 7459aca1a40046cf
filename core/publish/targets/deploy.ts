import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { type OutboxRow, outbox } from "../../../d1/schema/outbox.ts";
import { type Release, releases } from "../../../d1/schema/publish.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { KILL_SWITCH } from "../../base/switches.ts";
import { after, HOUR, MINUTE } from "../../base/time.ts";
import { type Attempt, type Effect, enqueue, outboxId, type Verdict } from "../../outbox/effect.ts";
import { type Failure, hostFailure } from "../selection.ts";

const deployPayload = z.object({ release: z.string(), takedown: z.boolean() });
type Deploy = Effect<z.infer<typeof deployPayload>>;

export const pageProblems = z.object({ problems: z.array(z.object({ path: z.string(), message: z.string() })).min(1) });

async function mayDeploy(ctx: Context, { release }: { release: string }, row: OutboxRow): Promise<Verdict> {
  const isOpen = and(eq(releases.id, release), eq(releases.state, "open"));
  if (!(await ctx.store.one(releases, isOpen))) return { go: false, never: true, reason: "Its release was abandoned." };
  const earlier = and(eq(outbox.state, "attempting"), eq(outbox.kind, row.kind), ne(outbox.id, row.id));
  if (await ctx.store.one(outbox, earlier))
    return { go: false, reason: "An earlier deployment could still land after it.", until: after(ctx.now(), MINUTE) };
  return { go: true, claims: onlyIf(ctx.store.exists(releases, isOpen), "ABANDONED", "Its release was abandoned.") };
}

/** The effect that sends a release to a target: one at a time, only while the release is open, and a takedown despite the kill switch. */
export function deployEffect(
  calls: Required<Pick<Deploy, "attempt" | "recover">> & { kind: `${Release["target"]}-deploy` },
): Deploy {
  return {
    ...calls,
    payload: deployPayload,
    lifetimeMs: HOUR,
    reportedByTask: true,
    switches: ({ takedown }) => (takedown ? [] : [KILL_SWITCH]),
    gate: mayDeploy,
  };
}

export function queueDeploy(ctx: Context, effect: Deploy, { id, takedown }: Release): Write {
  return enqueue(ctx, effect, id, { release: id, takedown });
}

/** `Target.queue` for a target that has nothing to build first. */
export async function queueUnbuilt(ctx: Context, effect: Deploy, release: Release): Promise<Failure | undefined> {
  const no = await ctx.commit(queueDeploy(ctx, effect, release));
  return no && hostFailure(no.message);
}

export function deployId({ id, target }: Release): string {
  return outboxId({ kind: `${target}-deploy` }, id);
}

export function deployOf(ctx: Context, release: Release): Promise<OutboxRow | undefined> {
  return ctx.store.one(outbox, eq(outbox.id, deployId(release)));
}

/** Ends a deployment because of single pages, so that the publisher lets the others go on. */
export function refusedPages(ctx: Context, row: OutboxRow, problems: Failure["problems"]): Attempt {
  return {
    state: "failed",
    reason: problems
      .map(({ path, message }) => `${path}: ${message}`)
      .join(" ")
      .slice(0, 1000),
    writes: ctx.store.update(outbox, { result: { problems } }, eq(outbox.id, row.id)),
  };
}

export function failureOf(deploy: OutboxRow): Failure {
  const problems = pageProblems.safeParse(deploy.result).data?.problems ?? [];
  return { reason: deploy.reason ?? deploy.state, content: problems.length > 0, problems };
}
