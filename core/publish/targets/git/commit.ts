import type { OutboxRow } from "../../../../d1/schema/outbox.ts";
import type { Context } from "../../../base/context.ts";
import type { Attempt } from "../../../outbox/effect.ts";
import type { Failure } from "../../selection.ts";
import { deployEffect, refusedPages } from "../deploy.ts";
import { destinationOf, type GitDestination } from "../destination.ts";
import { type Placement, placementsOf, releaseById } from "../portable.ts";
import { filesOf, isOurs, markdownFile, releaseFile } from "./files.ts";
import { Branch, type FileChanges, GitHubRefused } from "./github.ts";

const TRIES_ON_A_MOVING_HEAD = 3;

interface Job {
  ctx: Context;
  to: GitDestination;
  branch: Branch;
  release: string;
}

const markOf = (release: string) => Buffer.from(`${JSON.stringify({ release })}\n`);

async function holdsRelease({ to, branch, release }: Job, head: string): Promise<boolean> {
  return (await branch.read(releaseFile(to), head))?.equals(markOf(release)) ?? false;
}

async function imageBytes(ctx: Context, key: string): Promise<Buffer | undefined> {
  const object = await ctx.files.get(key);
  return object ? Buffer.from(await object.arrayBuffer()) : undefined;
}

/** What must change at `head`. GitHub refuses a whole commit that removes a file which is not there. */
async function changesAt({ ctx, to, branch, release }: Job, head: string, placements: Placement[]) {
  const changes: FileChanges = { additions: [], deletions: [] };
  const problems: Failure["problems"] = [];
  const set = (path: string, now: Buffer | undefined, wanted: Buffer | undefined) => {
    if (wanted && !now?.equals(wanted)) changes.additions.push({ path, contents: wanted.toString("base64") });
    if (now && !wanted) changes.deletions.push({ path });
  };
  for (const { path, address, page, own } of placements) {
    const files = filesOf(to, path);
    const [text, image] = await Promise.all([branch.read(files.text, head), branch.read(files.image, head)]);
    const wantedImage = page?.image && (await imageBytes(ctx, page.image.key));
    if (text && !isOurs(text.toString())) {
      if (page && own)
        problems.push({ path, message: `${files.text} exists and was not written by Nightdesk. Rename that file.` });
    } else if (page?.image && !wantedImage) {
      if (own) problems.push({ path, message: "Its image is missing from the bucket. Give it a new one." });
    } else {
      set(files.text, text, page && Buffer.from(markdownFile(to.generator, address, page)));
      set(files.image, image, wantedImage);
    }
  }
  set(releaseFile(to), undefined, markOf(release));
  return { changes, problems };
}

async function commit(job: Job, row: OutboxRow): Promise<Attempt> {
  const { ctx, to, branch } = job;
  const release = await releaseById(ctx, job.release);
  const { placements, problems: unreadable } = await placementsOf(ctx, release, to.siteUrl);
  if (unreadable.length > 0) return refusedPages(ctx, row, unreadable);
  for (let tries = 0; tries < TRIES_ON_A_MOVING_HEAD; tries++) {
    const head = await branch.head();
    if (await holdsRelease(job, head)) return { state: "done", result: head };
    const { changes, problems } = await changesAt(job, head, placements);
    if (problems.length > 0) return refusedPages(ctx, row, problems);
    const result = await branch.commit(head, `Nightdesk release ${release.number}`, changes);
    if (result) return { state: "done", result };
  }
  return { state: "later", reason: `${to.branch} keeps moving.` };
}

async function lookUp(job: Job): Promise<Attempt> {
  const head = await job.branch.head();
  return (await holdsRelease(job, head))
    ? { state: "done", result: head }
    : { state: "later", reason: "No commit was made." };
}

async function onBranch(ctx: Context, release: string, work: (job: Job) => Promise<Attempt>): Promise<Attempt> {
  const to = await destinationOf(ctx);
  if (to.kind !== "git") return { state: "failed", reason: "The target has changed." };
  return work({ ctx, to, release, branch: new Branch(ctx, to) }).catch((error: unknown) => {
    if (error instanceof GitHubRefused) return error.attempt;
    throw error;
  });
}

/** A release as one commit. Each names the head that it builds on and marks the release in a file, so none can land twice or late. */
export const gitDeploy = deployEffect({
  kind: "git-deploy",
  attempt: (ctx, { release }, row) => onBranch(ctx, release, (job) => commit(job, row)),
  recover: (ctx, { release }) => onBranch(ctx, release, lookUp),
});
