import { and, desc, eq, isNotNull, lte, or } from "drizzle-orm";
import { type Interview, interviews } from "../../d1/schema/interviews.ts";
import { outboundMails } from "../../d1/schema/mail.ts";
import { runs } from "../../d1/schema/runs.ts";
import type { Context, Write } from "../base/context.ts";
import type { Sweep } from "../base/parts.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { after, DAY } from "../base/time.ts";
import type { Profile } from "../directory/contacts.ts";
import { purge } from "../directory/privacy.ts";
import { escalate } from "../governance/approvals/escalations.ts";
import { mailEffect } from "../mail/outbound/send.ts";
import { threadIdOf } from "../mail/threads.ts";
import { amend, incidentOf, move, WATCH_MS } from "./interviews.ts";
import { numbered, writeTo } from "./letters.ts";
import { goLive } from "./stages/go-live.ts";
import { waitsForThem } from "./transition.ts";
import { clearAway, isOut, reachableContact, wasWithdrawn, withdraw } from "./withdrawal.ts";
import type { Wording } from "./wording.ts";

const SWEEP_BATCH = 10;

export function reportStuck(ctx: Context, row: Interview, cause: string): Write {
  const input = { id: row.id };
  return [
    amend(ctx, row, { stuck: cause, dueAt: after(ctx.now(), ctx.settings.mail.retentionDays * DAY) }),
    escalate(ctx, {
      subject: incidentOf(row),
      title: `An interview is stuck at the stage ${row.stage}`,
      urgent: false,
      cause,
      cure: "It is tried again twice by itself. After that, mend the cause and let it go on, or withdraw it.",
      actions: [
        { label: "Try again", operation: "interview_resume", input },
        { label: "Withdraw it", operation: "interview_withdraw", input },
      ],
    }),
  ];
}

/** Silence counts from when our last mail really left. One that never did has reached a person through the outbox. */
async function meetSilence(ctx: Context, row: Interview, contact: Profile): Promise<Write | Refusal> {
  const thread = threadIdOf(ctx, { origin: "interview", address: contact.email, about: row.id });
  const { threadId, purpose, sentAt, state, seq } = outboundMails;
  const ours = and(eq(threadId, thread), eq(purpose, "interview"), or(isNotNull(sentAt), eq(state, "queued")));
  const last = await ctx.store.one(outboundMails, ours, desc(seq));
  if (!last) return move(ctx, row, "shelved");
  const until = last.sentAt
    ? after(last.sentAt, ctx.settings.interviews.silenceDays * DAY)
    : after(last.createdAt, mailEffect.lifetimeMs);
  if (until > ctx.now()) return amend(ctx, row, { dueAt: until });
  const moves = move(ctx, row, last.sentAt ? "silence" : "shelved");
  if (refused(moves) || !last.sentAt || row.silence !== "none") return moves;
  const body = (words: Wording) =>
    row.stage === "asked" ? words.remindOfQuestions(numbered(row.questions)) : words.remindOfText;
  return [moves, writeTo(ctx, row, contact, `reminder-${row.stage}`, body)];
}

async function watchRun(ctx: Context, row: Interview): Promise<Write> {
  const run = await ctx.store.one(runs, eq(runs.id, row.runId ?? ""));
  if (run?.state === "queued" || run?.state === "running") return undefined;
  return reportStuck(ctx, row, run ? `The run ${run.id} ended as ${run.state}: ${run.summary}` : "Its run is lost.");
}

/** Undefined if there is nothing to do but look again. */
async function tend(ctx: Context, row: Interview): Promise<Write | Refusal> {
  if (row.stage === "withdrawn") return clearAway(ctx, row);
  if (await wasWithdrawn(ctx, row)) return withdraw(ctx, row);
  if (row.stage === "live" || row.silence === "resting" || row.stuck !== null)
    return [await purge(ctx, [row.id]), amend(ctx, row, { dueAt: null })];
  const contact = await reachableContact(ctx, row);
  // Wanting no more mail is no reason to take down what they have confirmed and is out.
  if (!contact) return (await isOut(ctx, row)) ? move(ctx, row, "shelved") : withdraw(ctx, row);
  if (waitsForThem(row.stage)) return meetSilence(ctx, row, contact);
  return row.runId ? watchRun(ctx, row) : goLive(ctx, row, contact);
}

/** Reminds, lets rest, follows an article to the site, and tells a person of a stage whose run ended without moving it. */
export const interviewSweep: Sweep = {
  due: interviews.dueAt,
  async advance(ctx) {
    const due = { where: lte(interviews.dueAt, ctx.now()), orderBy: interviews.dueAt, limit: SWEEP_BATCH };
    for (const row of await ctx.store.all(interviews, due)) {
      const taken = await ctx.commit(amend(ctx, row, { dueAt: after(ctx.now(), WATCH_MS) }));
      const writes = taken ?? (await tend(ctx, row));
      if (writes && !refused(writes)) await ctx.commit(writes);
    }
  },
};
