import { Cron } from "croner";
import { and, desc, eq } from "drizzle-orm";
import { type Interview, type InterviewStage, interviews, type Wishes } from "../../d1/schema/interviews.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { notFound } from "../base/operation.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { after, DAY, MINUTE } from "../base/time.ts";
import type { Profile } from "../directory/contacts.ts";
import { clearIncident } from "../governance/approvals/escalations.ts";
import { recallMail } from "../mail/outbound/recall.ts";
import { eventRunId, queueRun } from "../runs/queue-run.ts";
import { type Event, type Position, transition, waitsForThem } from "./transition.ts";

const PIPELINE = "feature-pipeline";

/** The task that does each stage's work. Research has one of its own, since it reaches the web and must see no mail. */
export const TASKS: Partial<Record<InterviewStage, string>> = {
  accepted: PIPELINE,
  research: "interview-researcher",
  questions: PIPELINE,
  writing: PIPELINE,
  confirmed: PIPELINE,
};

/** How often a stage's run, or the article's progress, is looked at. */
export const WATCH_MS = 5 * MINUTE;

export type Changes = Partial<Omit<Interview, "seq" | "ownerId" | "id" | "stage" | "silence" | "step">>;

export const incidentOf = ({ id }: { id: string }): string => `interview:${id}`;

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
  return ctx.store.one(interviews, and(eq(interviews.id, run.subject ?? ""), eq(interviews.runId, run.id)));
}

/** When a wished day begins, if that is still to come. */
export function startOf(ctx: Context, day: string | null): Date | null {
  return day === null ? null : new Cron(`${day}T06:00:00`, { timezone: ctx.settings.timeZone }).nextRun(ctx.now());
}

/** Changes an interview where it stands, unless it has moved since it was read. */
export function amend(ctx: Context, { id, step }: Pick<Interview, "id" | "step">, set: Partial<Interview>): Write {
  const asRead = and(eq(interviews.id, id), eq(interviews.step, step));
  return [
    onlyIf(ctx.store.exists(interviews, asRead), "CHANGED", "The interview has moved on meanwhile. Look at it again."),
    ctx.store.update(interviews, set, asRead),
  ];
}

function waitAt({ settings }: Context, { stage, silence }: Position): number {
  if (stage === "withdrawn") return 0;
  if (stage === "live" || silence === "resting") return settings.mail.retentionDays * DAY;
  return waitsForThem(stage) ? settings.interviews.silenceDays * DAY : WATCH_MS;
}

/** A position's fields, and the run that it needs. */
function enter(ctx: Context, row: Pick<Interview, "id" | "step" | "wishes">, position: Position) {
  const step = row.step + 1;
  const task = position.silence === "resting" ? undefined : TASKS[position.stage];
  const event = `${row.id}-${step}`;
  const at = (position.stage === "questions" && startOf(ctx, row.wishes.questionsOn)) || ctx.now();
  const times = { movedAt: ctx.now(), dueAt: after(at, waitAt(ctx, position)) };
  return {
    fields: { ...position, ...times, step, stuck: null, retries: 0, runId: task ? eventRunId(task, event) : null },
    run: task !== undefined && queueRun(ctx, task, event, { subject: row.id, at }),
  };
}

/** The writes that take an interview to where an event leads. A mail that the move makes pointless is called back. */
export function move(ctx: Context, row: Interview, event: Event, changes: Changes = {}): Write | Refusal {
  const next = transition(row, event);
  if (!next) return refusal("WRONG_STAGE", `That cannot be done while the interview is at the stage ${row.stage}.`);
  const { fields, run } = enter(ctx, { ...row, ...changes }, next);
  const overtaken = next.stage === "withdrawn" || (waitsForThem(row.stage) && next.stage !== row.stage);
  return [
    amend(ctx, row, { ...fields, ...changes }),
    run,
    clearIncident(ctx, incidentOf(row)),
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
  const { fields, run } = enter(
    ctx,
    { id, step: 0, wishes },
    { stage: acceptedIn ? "accepted" : "research", silence: "none" },
  );
  const row = { ...fields, id, contactId: contact.id, organisationId: contact.organisationId, wishes, acceptedIn };
  return { id, writes: [ctx.store.insert(interviews, row), run] };
}
