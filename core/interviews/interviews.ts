import { Cron } from "croner";
import { desc, eq } from "drizzle-orm";
import { type Interview, type InterviewStage, interviews, type Wishes } from "../../d1/schema/interviews.ts";
import type { Context, Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { notFound } from "../base/operation.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { after, DAY } from "../base/time.ts";
import type { Profile } from "../directory/contacts.ts";
import { endTrouble, type TroubleKey } from "../governance/troubles/troubles.ts";
import { recallMail, recallOutreach } from "../mail/outbound/recall.ts";
import {
  amend as amendRow,
  begin as beginRow,
  type Flow,
  type FlowRow,
  LOOK_MS,
  move as moveRow,
} from "../work/flow.ts";
import { rowOfRun } from "../work/stuck.ts";
import { type Event, transition, waitsForThem } from "./transition.ts";

const PIPELINE = "feature-pipeline";

const retentionEnd = (ctx: Context) => after(ctx.now(), ctx.settings.mail.retentionDays * DAY);
const silence = { until: (ctx: Context) => after(ctx.now(), ctx.settings.interviews.silenceDays * DAY) };
const article = { until: (ctx: Context) => after(ctx.now(), LOOK_MS) };

export const interviewFlow: Flow<Interview, InterviewStage | "resting"> = {
  table: interviews,
  stageOf: (row) => (row.silence === "resting" ? "resting" : row.stage),
  stages: {
    accepted: { task: PIPELINE },
    // Research has a task of its own, since it reaches the web and must see no mail.
    research: { task: "interview-researcher" },
    questions: { task: PIPELINE, startAt: (ctx, row) => startOf(ctx, row.wishes.questionsOn) },
    asked: silence,
    writing: { task: PIPELINE },
    review: silence,
    confirmed: { task: PIPELINE },
    publishing: article,
    listing: article,
    live: { until: retentionEnd },
    resting: { until: retentionEnd },
    withdrawn: { until: (ctx) => ctx.now() },
  },
  moved: refusal("CHANGED", "The interview has moved on meanwhile. Look at it again."),
  stuck: {
    kind: "stuck-interview",
    until: retentionEnd,
    words: ({ id, stage }) => ({
      title: `An interview is stuck at the stage ${stage}`,
      cure: "It is tried again twice by itself. After that, mend the cause and let it go on, or withdraw it.",
      actions: [
        { label: "Try again", operation: "interview_resume", input: { id } },
        { label: "Withdraw it", operation: "interview_withdraw", input: { id } },
      ],
      urgent: false,
      weight: 4,
    }),
  },
};

export type Changes = Partial<Omit<Interview, "seq" | "ownerId" | "stage" | "silence" | keyof FlowRow>>;

/** Somebody is interested, and a person has to win them over. */
export const notAgreed = ({ id }: { id: string }): TroubleKey => ({ kind: "not-agreed", subject: id });

export async function findInterview(ctx: Context, id: string): Promise<Interview | Refusal> {
  return (await ctx.store.one(interviews, eq(interviews.id, id))) ?? notFound("interview", id);
}

export function lastInterviewOf(ctx: Context, contactId: string): Promise<Interview | undefined> {
  return ctx.store.one(interviews, eq(interviews.contactId, contactId), desc(interviews.seq));
}

/** The interview that waits for this very run. */
export function interviewOfRun(
  ctx: Context,
  run: { id: string; subject: string | null },
): Promise<Interview | undefined> {
  return rowOfRun(ctx, interviewFlow, run);
}

/** When a wished day begins, if that is still to come. */
export function startOf(ctx: Context, day: string | null): Date | null {
  return day === null ? null : new Cron(`${day}T06:00:00`, { timezone: ctx.settings.timeZone }).nextRun(ctx.now());
}

/** Changes an interview where it stands, unless it has moved since it was read. */
export function amend(ctx: Context, row: Interview, set: Partial<Interview>): Write {
  return amendRow(ctx, interviewFlow, row, set);
}

/** The writes that take an interview to where an event leads. A mail that the move makes pointless is called back. */
export function move(ctx: Context, row: Interview, event: Event, changes: Changes = {}): Write | Refusal {
  const next = transition(row, event);
  if (!next) return refusal("WRONG_STAGE", `That cannot be done while the interview is at the stage ${row.stage}.`);
  const overtaken = next.stage === "withdrawn" || (waitsForThem(row.stage) && next.stage !== row.stage);
  return [
    moveRow(ctx, interviewFlow, row, { ...changes, ...next, movedAt: ctx.now() }),
    row.stage === "accepted" && endTrouble(ctx, notAgreed(row)),
    overtaken && recallMail(ctx, "interview", row.id),
  ];
}

export function usualWishes({ settings }: Context, { form, language }: Profile): Wishes {
  return {
    questions: settings.interviews.questions,
    form: form ?? "formal",
    language: (language ?? settings.language).slice(0, 2),
    questionsOn: null,
    publishOn: null,
  };
}

/** Starts an interview. With `acceptedIn` that mail is read for wishes first. `follows` is the contact's last interview. */
export function begin(
  ctx: Context,
  contact: Profile,
  { wishes, acceptedIn, follows = "" }: { wishes: Wishes; acceptedIn?: string; follows?: string },
): { id: string; writes: Write } {
  const id = idOf("iv", contact.id, follows);
  const start = { stage: acceptedIn ? "accepted" : "research", silence: "none", movedAt: ctx.now() } as const;
  const row = { ...start, id, contactId: contact.id, organisationId: contact.organisationId, wishes, acceptedIn };
  return { id, writes: [beginRow(ctx, interviewFlow, row), recallOutreach(ctx, contact.email)] };
}
