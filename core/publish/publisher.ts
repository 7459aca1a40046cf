import { and, eq } from "drizzle-orm";
import { type Page, pages, type Release } from "../../d1/schema/publish.ts";
import type { Run } from "../../d1/schema/runs.ts";
import { SYSTEM } from "../desk/actor.ts";
import type { Desk, Write } from "../desk/desk.ts";
import { type Refusal, refused } from "../desk/refusal.ts";
import { KILL_SWITCH } from "../desk/switches.ts";
import { after, MINUTE } from "../desk/time.ts";
import { escalate } from "../governance/approvals/escalations.ts";
import { deliverNow } from "../outbox/deliver.ts";
import { queueFollowUp, queueRun } from "../runs/queue-run.ts";
import { IDLE, type Outcome, type Task, taskSwitch } from "../runs/task.ts";
import { BUILD_MINUTES } from "./build.ts";
import { siteOf } from "./inventory.ts";
import { isServed } from "./live-check.ts";
import { dueItems, honourTombstones, outOfStep, signsOfRelease } from "./plan.ts";
import { HEALER, MONITOR, PUBLISHER, RELEASE_FAILED } from "./queue.ts";
import { endRelease, itemsOf, markLive, openRelease, startRelease } from "./releases.ts";
import { type Failure, hostFailure, MAX_FAILURES, setbacks } from "./selection.ts";
import { deployOf, failureOf } from "./targets/deploy.ts";
import { setAsideUnportable } from "./targets/portable.ts";
import type { Target } from "./targets/target.ts";
import { targetOf } from "./targets/target-of.ts";

function notDone({ code, message: summary }: Refusal, desk: Desk): Outcome {
  return code === "OVERTAKEN"
    ? { state: "later", code, summary, until: desk.now() }
    : { state: "failed", code, summary };
}

function reportStuck(desk: Desk, page: Page, reason: string | null): Write {
  return escalate(desk, {
    subject: page.takedown ? "publishing" : `publishing:${page.change}`,
    title: page.takedown ? "A takedown has not gone out yet" : `Gave up on publishing ${page.path}`,
    follows: RELEASE_FAILED,
    cause: `It failed ${MAX_FAILURES} times. The last reason: ${reason}`,
    cure: page.takedown
      ? "It is still being tried. Check the target and its token."
      : "Mend the cause, then try again.",
    actions: [{ label: "Try again", operation: "release_retry", input: {} }],
  });
}

async function fail(desk: Desk, run: Run, release: Release, items: Page[], failure: Failure): Promise<Outcome> {
  const hit = setbacks(items, failure, desk.now());
  const no = await desk.commit(
    endRelease(desk, release, "failed", failure.reason),
    hit.map(({ page, set }) => [
      desk.store.update(pages, set, and(eq(pages.seq, page.seq), eq(pages.state, "queued"))),
      set.failures === MAX_FAILURES && reportStuck(desk, page, set.reason),
      set.state === "queued" &&
        queueRun(desk, PUBLISHER, `retry-${release.number}-${set.failures}`, { at: set.notBefore }),
    ]),
    hit.length > 0 && [
      queueFollowUp(desk, run),
      queueRun(desk, HEALER, release.id),
      queueRun(desk, MONITOR, release.id),
    ],
  );
  return no
    ? notDone(no, desk)
    : {
        state: "failed",
        code: RELEASE_FAILED,
        summary: `Release ${release.number}: ${failure.reason}`,
        handled: hit.length > 0,
      };
}

async function goLive(desk: Desk, run: Run, target: Target, release: Release, items: Page[]): Promise<Outcome> {
  const no = await desk.commit(markLive(desk, release, items));
  if (no) return notDone(no, desk);
  const what =
    items.map(({ path }) => path).join(", ") || (target.wholeSite ? "the pages that were live" : "a failed one undone");
  const more = (await dueItems(desk, target)).length > 0;
  return {
    state: "done",
    summary: `Release ${release.number} is live: ${what}`,
    writes: more && queueFollowUp(desk, run),
  };
}

/** Takes an open release as far as it can go: build, deployment, live check. */
async function advance(desk: Desk, run: Run, target: Target, release: Release): Promise<Outcome> {
  const items = await itemsOf(desk, release);
  const failed = (failure: Failure) => fail(desk, run, release, items, failure);
  const earlier = await deployOf(desk, release);
  const blame = earlier ? undefined : await target.queue(release, run);
  const queued = await deployOf(desk, release);
  if (!queued) return failed(blame ?? hostFailure("Its deployment is missing."));

  const deploy = await deliverNow(desk.as(SYSTEM), queued.id);
  if (deploy.state === "failed" || deploy.state === "expired") return failed(failureOf(deploy));
  if (deploy.state !== "pending" && (await isServed(desk, target, release, items, earlier?.state !== "done")))
    return goLive(desk, run, target, release, items);
  // A host that cannot be asked leaves the verdict to the deadline.
  const build = await target.hostBuild?.(deploy, items).catch(() => undefined);
  if (build?.failure) return failed(build.failure);
  if (!deploy.dueAt && desk.now() > after(deploy.attemptedAt ?? deploy.createdAt, target.serveWithinMs))
    return failed(
      hostFailure("It was deployed, but the site does not serve it. Check the site's address and the build log."),
    );
  return {
    state: "later",
    code: "NOT_SERVED_YET",
    summary: `Release ${release.number} is not served yet.`,
    until: after(desk.now(), MINUTE),
  };
}

async function nextRelease(desk: Desk, run: Run, target: Target): Promise<Release | Refusal | undefined> {
  if (!target.wholeSite) await setAsideUnportable(desk);
  if ((await dueItems(desk, target)).length === 0 && !(await outOfStep(desk, target))) return undefined;
  await honourTombstones(desk);
  const items = await dueItems(desk, target);
  // A run that was let past the switches for a takedown may publish nothing else.
  if (run.switches.length === 0 && !items.some((item) => item.takedown)) return undefined;
  return (await target.prepare?.(run)) ?? startRelease(desk, target, items, await siteOf(desk));
}

export const publisher: Task = {
  name: PUBLISHER,
  summary: "Sends a release to the site, right after anything is queued.",
  schedule: "*/15 * * * *",
  limits: { minutes: BUILD_MINUTES, runsPerHour: 120, concurrency: 1, cost: 0 },
  signs: signsOfRelease,
  async switches(desk) {
    const takedown = await desk.store.count(pages, and(eq(pages.state, "queued"), eq(pages.takedown, true)));
    return takedown > 0 ? [] : [KILL_SWITCH, taskSwitch(PUBLISHER)];
  },
  async execute(desk, run) {
    const target = await targetOf(desk);
    const release = (await openRelease(desk)) ?? (await nextRelease(desk, run, target));
    if (!release) return IDLE;
    return refused(release) ? notDone(release, desk) : advance(desk, run, target, release);
  },
};
