import { and, eq, gt, isNotNull, isNull, lt, not, type SQL, sql } from "drizzle-orm";
import { outboundMails } from "../../../d1/schema/mail.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { type Commitment, commitments, watches } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { idOf } from "../../desk/ids.ts";
import { KILL_SWITCH, switchRefusal } from "../../desk/switches.ts";
import { today } from "../../desk/tallies.ts";
import { after, DAY, localTime, MINUTE, nextLocal } from "../../desk/time.ts";
import type { Holding } from "../../directory/privacy.ts";
import type { Overdue, WorklistSource } from "../../governance/worklist-source.ts";
import { anyKnown, type Check, setFaults } from "../faults.ts";
import { promisesIn } from "./promises.ts";

const BY_THE_AGENT = ["reply", "outreach", "interview", "announcement"];
/** An automatic reply or a follow-up is no sign that anything was done. */
const FOLLOWING_THROUGH = ["manual", "interview", "announcement"];
/** An outage of the watchers is made good this far back. */
const LOOK_BACK_MS = 7 * DAY;
/** A mail's row is written a moment after its time of sending was taken. */
const OVERLAP_MS = MINUTE;
const PROMISE = "promise:";

export const IS_OPEN = isNull(commitments.evidence);

function unreadMail(desk: Desk): SQL | undefined {
  const { purpose, claimedAt, sentAt } = outboundMails;
  const readUntil = desk.store.select(watches, watches.mailReadUntil);
  return and(
    among(purpose, BY_THE_AGENT),
    gt(claimedAt, after(desk.now(), -LOOK_BACK_MS)),
    gt(sentAt, sql`coalesce(${readUntil}, 0)`),
  );
}

/** Makes a row of each deadline that the agent's mails have named since the last look. */
export const recordPromises: Check = {
  signs: (desk) => [desk.store.exists(outboundMails, unreadMail(desk))],
  async look(desk) {
    const { store, settings } = desk;
    const mailReadUntil = after(desk.now(), -OVERLAP_MS);
    const rows = (await store.all(outboundMails, { where: unreadMail(desk) })).flatMap(
      ({ id, recipient, threadId, text, sentAt }) => {
        const createdAt = sentAt ?? desk.now();
        const promises = promisesIn(text, localTime(createdAt, settings.timeZone).day);
        return promises.map((promise, n) => ({
          ...promise,
          id: idOf("cm", id, `${n}`),
          recipient,
          threadId,
          createdAt,
        }));
      },
    );
    const ids = rows.map(({ id }) => id);
    // A mail that is erased between the reading and the writing must leave no sentence behind.
    const mailIsGone = not(store.exists(outboundMails, eq(outboundMails.threadId, commitments.threadId)));
    return [
      store.insert(commitments, rows),
      store.delete(commitments, and(among(commitments.id, ids), mailIsGone)),
      store.update(watches, { mailReadUntil }, undefined),
    ];
  },
};

function closeKept(desk: Desk): Write {
  const { store } = desk;
  const { threadId, purpose, sentAt } = outboundMails;
  const laterMail = and(
    eq(threadId, commitments.threadId),
    among(purpose, FOLLOWING_THROUGH),
    gt(sentAt, commitments.createdAt),
  );
  const laterRun = and(
    eq(runs.task, commitments.task),
    eq(runs.state, "done"),
    gt(runs.startedAt, commitments.createdAt),
  );
  return [
    store.update(
      commitments,
      { evidence: store.select(outboundMails, outboundMails.id, laterMail) },
      and(IS_OPEN, isNotNull(commitments.threadId)),
    ),
    store.update(
      commitments,
      { evidence: store.select(runs, runs.id, laterRun) },
      and(IS_OPEN, isNotNull(commitments.task)),
    ),
  ];
}

function itemOf(desk: Desk, { id, task, dueOn }: Commitment): Overdue {
  const { timeZone } = desk.settings;
  const noon = nextLocal(new Date(Date.parse(dueOn) - DAY), "12:00", timeZone);
  const lastNoon = localTime(noon, timeZone).day < dueOn ? after(noon, DAY) : noon;
  return {
    id,
    title: `A promise made ${task ? "in a report" : "by mail"} was due on ${dueOn}`,
    since: nextLocal(lastNoon, "00:00", timeZone),
    cure: `${task ? `Run ${task}` : "Write to them in their thread"}, or close the promise and say how it was kept.`,
    page: "commitments",
    ...(task && { action: { label: "Run it now", operation: "task_run", input: { task } }, wake: { task } }),
    alerted: true,
  };
}

export const overduePromises: WorklistSource = {
  kind: "overdue-promise",
  weight: 4,
  async overdue(desk, limit) {
    const where = and(IS_OPEN, lt(commitments.dueOn, today(desk)));
    return (await desk.store.all(commitments, { where, orderBy: commitments.seq, limit })).map((row) =>
      itemOf(desk, row),
    );
  },
};

/** Closes what there is evidence for, and raises what is overdue. A pause is reason enough to be late. */
export const checkCommitments: Check = {
  signs: (desk) => [desk.store.exists(commitments, IS_OPEN), anyKnown(desk, PROMISE)],
  async look(desk, known) {
    await desk.commit(closeKept(desk));
    const late = await overduePromises.overdue(desk, 100);
    const paused = late.length > 0 && (await switchRefusal(desk, [KILL_SWITCH]));
    const found = late.map(({ id, title, cure }) => ({
      subject: PROMISE + id,
      title,
      cause: "Nothing shows that it was kept. The cockpit's Commitments say who was promised what.",
      cure,
    }));
    return setFaults(desk, known, PROMISE, paused ? found.filter(({ subject }) => known.has(subject)) : found);
  },
};

export async function commitmentHolding(desk: Desk, address: string): Promise<Holding> {
  const where = eq(commitments.recipient, address);
  const records = { commitments: await desk.store.all(commitments, { where }) };
  return { records, subjects: [], files: [], erase: desk.store.delete(commitments, where) };
}
