import type { OutboxRow } from "../../../d1/schema/outbox.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { MINUTE } from "../../base/time.ts";
import { ownerOf } from "../../governance/owners.ts";
import { deliverNow } from "../../outbox/deliver.ts";
import { enqueue, outboxId } from "../../outbox/effect.ts";
import { buildRelease } from "../build.ts";
import { callPages, type Deployment, deploymentsPath, reasonOf } from "../pages-api/client.ts";
import { pagesProject, pagesPurge } from "../pages-api/effects.ts";
import { hostFailure, MAX_CHANGES } from "../selection.ts";
import { writeSnapshot } from "../snapshot.ts";
import type { HostBuild, Target } from "./target.ts";
import { namesRelease } from "./visit.ts";

/** Before the first release: finds the owner's Pages project, or creates it. */
async function ensureProject(ctx: Context, run: Run): Promise<Refusal | undefined> {
  const owner = await ownerOf(ctx);
  if (owner.pagesHost) return undefined;
  const key = `${run.id}/${run.attempt}`;
  const no = await ctx.commit(enqueue(ctx, pagesProject, key, { project: owner.pagesProject }));
  const row = no ? undefined : await deliverNow(ctx.as(SYSTEM), outboxId(pagesProject, key));
  return row?.state === "done" ? undefined : (no ?? refusal("NO_PROJECT", row?.reason ?? "Pages did not answer."));
}

async function deploymentOf(ctx: Context, { result }: OutboxRow): Promise<HostBuild | undefined> {
  if (typeof result !== "string") return undefined;
  const path = `${await deploymentsPath(ctx)}/${encodeURIComponent(result)}`;
  const stage = (await callPages<Deployment>(ctx, path)).result?.latest_stage;
  return {
    failure: stage?.status === "failure" ? hostFailure(`Pages failed at its ${stage.name} stage.`) : undefined,
    async log() {
      const reply = await callPages<{ data: { line: string }[] }>(ctx, `${path}/history/logs`);
      if (!reply.result) throw new Error(reasonOf(reply));
      return reply.result.data.map(({ line }) => line).join("\n");
    },
  };
}

/** Builds the whole site in a sandbox and uploads it to Cloudflare Pages. */
export function pagesTarget(ctx: Context): Target {
  return {
    kind: "pages",
    wholeSite: true,
    changesAtOnce: MAX_CHANGES,
    serveWithinMs: 10 * MINUTE,
    prepare: (run) => ensureProject(ctx, run),
    freeze: (head, items) => writeSnapshot(ctx, head, items),
    queue: (release, run) => buildRelease(ctx, run, release),
    shows: (release, siteUrl) => namesRelease(ctx, siteUrl, release),
    async purge({ id }) {
      await ctx.commit(enqueue(ctx, pagesPurge, id, { release: id }));
      return deliverNow(ctx.as(SYSTEM), outboxId(pagesPurge, id));
    },
    hostBuild: (deploy) => deploymentOf(ctx, deploy),
  };
}
