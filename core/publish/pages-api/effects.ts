import { z } from "zod";
import { owners } from "../../../d1/schema/desk.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { HOUR } from "../../base/time.ts";
import type { Attempt, Effect } from "../../outbox/effect.ts";
import { deployEffect } from "../targets/deploy.ts";
import {
  callPages,
  type Deployment,
  deploymentsPath,
  hasError,
  NO_SUCH_PROJECT,
  projectsPath,
  type Reply,
  reasonOf,
} from "./client.ts";

/** The static site that a build uploaded: each path's hash, and the two files that Pages reads as rules. */
export interface Manifest {
  manifest: string;
  _headers?: string;
  _redirects?: string;
}

async function findOrCreateProject(ctx: Context, { project }: { project: string }): Promise<Attempt> {
  const found = await callPages<{ subdomain: string }>(ctx, projectsPath(ctx, project));
  const json = JSON.stringify({ name: project, production_branch: "main" });
  const reply = hasError(found, NO_SUCH_PROJECT)
    ? await callPages<{ subdomain: string }>(ctx, projectsPath(ctx), { json })
    : found;
  if (!reply.result)
    return { state: "failed", reason: `${reasonOf(reply)} Check CLOUDFLARE_ACCOUNT_ID and PAGES_API_TOKEN.` };
  return { state: "done", writes: ctx.store.update(owners, { pagesHost: reply.result.subdomain }, undefined) };
}

/** Makes sure that the owner's Pages project exists, and learns its address. */
export const pagesProject: Effect<{ project: string }> = {
  kind: "pages-project",
  payload: z.object({ project: z.string() }),
  lifetimeMs: HOUR,
  reportedByTask: true,
  switches: () => [],
  attempt: findOrCreateProject,
  recover: findOrCreateProject,
};

const marker = (release: string) => `Nightdesk release ${release}`;
const markerOf = ({ deployment_trigger }: Deployment) => deployment_trigger?.metadata?.commit_message ?? "";
const deployed = ({ id }: Deployment): Attempt => ({ state: "done", result: id });

/** Creates a release's one deployment. Pages has no idempotency key, so a doubtful call is looked up and never repeated. */
export const pagesDeploy = deployEffect({
  kind: "pages-deploy",
  async attempt(ctx, { release }) {
    const { manifest, ...rules } = await ctx.files.json<Manifest>(keys.manifest(release));
    const form = new FormData();
    form.set("manifest", manifest);
    form.set("commit_message", marker(release));
    for (const [name, text] of Object.entries(rules)) form.set(name, new File([text], name));
    const reply = await callPages<Deployment>(ctx, await deploymentsPath(ctx), { form });
    if (reply.result) return deployed(reply.result);
    return {
      state: reply.status === 429 ? "later" : reply.status >= 500 ? "unknown" : "failed",
      reason: reasonOf(reply),
    };
  },
  async recover(ctx, { release }, row) {
    const reply = await callPages<Deployment[]>(ctx, `${await deploymentsPath(ctx)}?env=production`);
    if (!reply.result) return { state: "unknown", reason: reasonOf(reply) };
    const ours = reply.result.find((deployment) => markerOf(deployment) === marker(release));
    return ours ? deployed(ours) : { state: "failed", reason: `No deployment was created. ${row.reason}` };
  },
});

const LISTED_AT_ONCE = 25;
/** Cloudflare takes 1,200 calls in five minutes. */
const DELETED_AT_ONCE = 200;

function setback(reply: Reply<unknown>): Attempt {
  return { state: reply.status === 429 || reply.status >= 500 ? "later" : "failed", reason: reasonOf(reply) };
}

async function deleteEarlier(ctx: Context, { release }: { release: string }): Promise<Attempt> {
  const path = await deploymentsPath(ctx);
  const earlier: Deployment[] = [];
  let passed = false;
  // The list has the newest first. What somebody else has deployed to the project is theirs.
  for (let page = 1, more = true; more && earlier.length <= DELETED_AT_ONCE; page++) {
    const reply = await callPages<Deployment[]>(ctx, `${path}?env=production&per_page=${LISTED_AT_ONCE}&page=${page}`);
    if (!reply.result) return setback(reply);
    for (const deployment of reply.result) {
      if (passed && markerOf(deployment).startsWith(marker(""))) earlier.push(deployment);
      passed ||= markerOf(deployment) === marker(release);
    }
    more = reply.result.length === LISTED_AT_ONCE;
  }
  if (!passed) return { state: "later", reason: "Pages does not list the takedown's deployment yet." };
  for (const { id } of earlier.slice(0, DELETED_AT_ONCE)) {
    const reply = await callPages(ctx, `${path}/${id}?force=true`, { method: "DELETE" });
    if (!reply.success && reply.status !== 404) return setback(reply);
  }
  return earlier.length > DELETED_AT_ONCE ? { state: "later", reason: "More of them are left." } : { state: "done" };
}

/** Deletes the deployments before a takedown's. Each stays public at an address of its own, with the page on it. */
export const pagesPurge: Effect<{ release: string }> = {
  kind: "pages-purge",
  payload: z.object({ release: z.string() }),
  lifetimeMs: HOUR,
  reportedByTask: true,
  switches: () => [],
  attempt: deleteEarlier,
  recover: deleteEarlier,
};
