import { and, eq, gt, isNotNull, isNull, lt, not, or, type SQL, sql } from "drizzle-orm";
import { MENTION_MAIL, outboundMails } from "../../../d1/schema/mail.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { type Commitment, commitments, watches } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { KILL_SWITCH, switchRefusal } from "../../base/switches.ts";
import { today } from "../../base/tallies.ts";
import { addDays, after, DAY, localTime, MINUTE, startOfDay } from "../../base/time.ts";
import type { Person } from "../../directory/erasure/person.ts";
import type { Holding } from "../../directory/privacy.ts";
import { currentTroubles, hasTrouble, setTroubles } from "../../governance/troubles/troubles.ts";
import type { Overdue, WorklistSource } from "../../governance/worklist-source.ts";
import { ASK_AGAIN } from "../../mail/outreach/templates.ts";
import { type Check } from "../watcher.ts";
import { promisesIn } from "./promises.ts";

const BY_THE_AGENT = ["reply", "outreach", "interview", MENTION_MAIL];
/** An automatic reply or a follow-up that nobody asked for is no sign that anything was done. */
const FOLLOWING_THROUGH = ["manual", "interview", MENTION_MAIL];
/** An outage of the watchers is made good this far back. */
const LOOK_BACK_MS = 7 * DAY;
/** A mail's row is written a moment after its time of sending was taken. */
const OVERLAP_MS = MINUTE;
const PROMISE = "promise";

export const IS_OPEN = isNull(commitments.evidence);

function unreadMail(ctx: Context): SQL | undefined {
  const { purpose, claimedAt, sentAt } = outboundMails;
  const readUntil = ctx.store.select(watches, watches.mailReadUntil);
  return and(
    among(purpose, BY_THE_AGENT),
    gt(claimedAt, after(ctx.now(), -LOOK_BACK_MS)),
    gt(sentAt, sql`coalesce(${readUntil}, 0)`),
  );
}

/** Makes a row of each deadline that the agent's mails have named since the last look. */
export const recordPromises: Check = {
  hasWork: (ctx) => [ctx.store.exists(outboundMails, unreadMail(ctx))],
  async look(ctx) {
    const { store, settings } = ctx;
    const mailReadUntil = after(ctx.now(), -OVERLAP_MS);
    const rows = (await store.all(outboundMails, { where: unreadMail(ctx) })).flatMap(
      ({ id, recipient, threadId, text, sentAt }) => {
        const createdAt = sentAt ?? ctx.now();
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

function closeKept(ctx: Context): Write {
  const { store } = ctx;
  const { threadId, purpose, sentAt } = outboundMails;
  const laterMail = and(
    eq(threadId, commitments.threadId),
    or(among(purpose, FOLLOWING_THROUGH), eq(outboundMails.template, ASK_AGAIN)),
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

function itemOf(ctx: Context, { id, task, dueOn }: Commitment): Overdue {
  return {
    id,
    title: `A promise made ${task ? "in a report" : "by mail"} was due on ${dueOn}`,
    since: startOfDay(addDays(dueOn, 1), ctx.settings.timeZone),
    cure: `${task ? `Run ${task}` : "Write to them in their thread"}, or close the promise and say how it was kept.`,
    page: "commitments",
    ...(task && { action: { label: "Run it now", operation: "task_run", input: { task } }, wake: { task } }),
    alerted: true,
  };
}

export const overduePromises: WorklistSource = {
  kind: "overdue-promise",
  weight: 4,
  async overdue(ctx, limit) {
    const where = and(IS_OPEN, lt(commitments.dueOn, today(ctx)));
    return (await ctx.store.all(commitments, { where, orderBy: commitments.seq, limit })).map((row) =>
      itemOf(ctx, row),
    );
  },
};

/** Closes what there is evidence for, and raises what is overdue. A pause is reason enough to be late. */
export const checkCommitments: Check = {
  hasWork: (ctx) => [ctx.store.exists(commitments, IS_OPEN), hasTrouble(ctx, { kind: PROMISE })],
  async look(ctx) {
    await ctx.commit(closeKept(ctx));
    const late = await overduePromises.overdue(ctx, 100);
    const paused = late.length > 0 && (await switchRefusal(ctx, [KILL_SWITCH]));
    const found = late.map(({ id, title, cure }) => ({
      subject: id,
      quotable: true,
      title,
      detail: "Nothing shows that it was kept. The cockpit's Commitments say who was promised what.",
      cure,
    }));
    const known = paused && new Set((await currentTroubles(ctx, PROMISE)).map(({ subject }) => subject));
    return setTroubles(ctx, PROMISE, known ? found.filter(({ subject }) => known.has(subject)) : found);
  },
};

export async function commitmentHolding(ctx: Context, { address }: Person): Promise<Holding> {
  const where = eq(commitments.recipient, address);
  const rows = await ctx.store.all(commitments, { where });
  return {
    records: { commitments: rows },
    removed: { commitments: rows.length },
    erase: ctx.store.delete(commitments, where),
  };
}
