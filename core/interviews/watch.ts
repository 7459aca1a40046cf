import { and, desc, eq, isNotNull, or } from "drizzle-orm";
import { type Interview } from "../../d1/schema/interviews.ts";
import { outboundMails } from "../../d1/schema/mail.ts";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { after, DAY } from "../base/time.ts";
import type { Profile } from "../directory/contacts.ts";
import { purge } from "../directory/privacy.ts";
import { mailEffect } from "../mail/outbound/send.ts";
import { threadIdOf } from "../mail/threads.ts";
import { flowSweep } from "../work/driver.ts";
import { amend, interviewFlow, move } from "./interviews.ts";
import { numbered, writeTo } from "./letters.ts";
import { HAS_LEFT, reachableContact } from "./reach.ts";
import { goLive } from "./stages/go-live.ts";
import { waitsForThem } from "./transition.ts";
import { clearAway, isOut, wasWithdrawn, withdraw } from "./withdrawal.ts";
import type { Wording } from "./wording.ts";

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

/** Ends an interview whose person has left, and holds one whose person cannot be written to for now. */
async function overrule(ctx: Context, row: Interview): Promise<Write | Refusal> {
  if (row.stage === "withdrawn") return undefined;
  if (await wasWithdrawn(ctx, row)) return withdraw(ctx, row);
  const contact = row.stage === "live" ? undefined : await reachableContact(ctx, row);
  if (!refused(contact)) return undefined;
  // Wanting no more mail is no reason to take down what they have confirmed and is out.
  if (contact === HAS_LEFT && !(await isOut(ctx, row))) return withdraw(ctx, row);
  if (row.silence === "resting") return undefined;
  if (contact === HAS_LEFT) return move(ctx, row, "shelved");
  const isOld = after(row.movedAt, ctx.settings.mail.retentionDays * DAY) <= ctx.now();
  return [isOld && (await purge(ctx, [row.id])), amend(ctx, row, { dueAt: after(ctx.now(), DAY) })];
}

async function onTime(ctx: Context, row: Interview): Promise<Write | Refusal> {
  if (row.stage === "withdrawn") return clearAway(ctx, row);
  const stage = interviewFlow.stageOf(row);
  const goesOn = stage === "publishing" || stage === "listing" ? goLive : waitsForThem(row.stage) && meetSilence;
  // It is live, rests or is stuck, and the retention of its transcripts has ended.
  if (!goesOn || stage === "resting") return [await purge(ctx, [row.id]), amend(ctx, row, { dueAt: null })];
  const contact = await reachableContact(ctx, row);
  return refused(contact) ? contact : goesOn(ctx, row, contact);
}

/** Reminds, lets rest, and follows an article to the site. */
export const interviewSweep = flowSweep(interviewFlow, { overrule, onTime });
