import { and, count, eq, gte, inArray, isNotNull, isNull, ne, type SQL } from "drizzle-orm";
import type { z } from "zod";
import { type Approval, approvals, type Role } from "../../../d1/schema/governance.ts";
import { actorName } from "../../base/actor.ts";
import type { Context, Unconditional, Write } from "../../base/context.ts";
import { hashOf, newId } from "../../base/ids.ts";
import type { Refusal } from "../../base/refusal.ts";
import { after, HOUR } from "../../base/time.ts";
import { nextDigestAt } from "../notifications/digest-time.ts";
import type { View } from "./view.ts";

/** A person decides at most so many of a kind in one press. */
export const BATCH_SIZE = 20;

export interface Outcome {
  word: string;
  follows?: string;
}

/** The work for which an allowance can be earned. */
export interface Autonomy<Payload = unknown> {
  /** In the plural, such as "fact-checked changes to profiles". */
  work: string;
  /** The playbooks that check it. A change of one ends the allowance, like one of the playbook that does the work. */
  checkedBy?: string[];
  covers(payload: Payload): boolean;
}

/** One gate of the product. Its payload must pin all that `show` shows, by value or by an immutable id. */
export interface ApprovalKind<Payload = unknown> {
  kind: string;
  /** What the inbox calls a group of them. */
  label: string;
  role: Exclude<Role, "viewer">;
  /** Set where approving puts a person's name to something or takes a stranger's word, which a batch must not do. It words the button. */
  singly?: string;
  autonomy?: Autonomy<Payload>;
  payload: z.ZodType<Payload>;
  show(ctx: Context, payload: Payload): Promise<View>;
  /** A line on what is proposed, for its row in the inbox, where neither the title nor the name of its subject says. */
  gist?(payload: Payload): string;
  /** Shows what a person's edit made of it. For a kind that keeps that text in its own rows, and must be able to delete it there. */
  showEdited?(ctx: Context, payload: Payload): Promise<View>;
  /** What a decision is called and what follows from it, where "Approved" or "Rejected" would mislead. */
  outcome?(decided: Pick<Approval, "state" | "note" | "edit">): Outcome | undefined;
  /** The writes that carry it out, committed with the decision. `edit` replaces the view's `editable`. */
  approve(ctx: Context, payload: Payload, edit: string | undefined): Promise<Write | Refusal>;
  /** A kind without this can only be acknowledged. */
  reject?(ctx: Context, payload: Payload, note: string): Promise<Write | Refusal>;
}

declare module "../../base/parts.ts" {
  interface Parts {
    approvalKinds: ApprovalKind;
  }
}

export interface Proposal<Payload> {
  /** A subject has one undecided approval of a kind at most. */
  subject: string;
  /** Goes into notifications, so it holds nothing private. */
  title: string;
  payload: Payload;
  /** The task whose next run receives the note of a rejection. */
  task?: string | null;
  /** Alerts at once instead of waiting for the digest. */
  urgent?: boolean;
  /** Nobody waits for it, so it can wait for others of its kind. */
  gathers?: boolean;
  /** By when it has to be decided. It is then never parked. */
  deadline?: Date;
  /** Fixed where the same thing must never be raised twice, even after it was decided. */
  id?: string;
}

const hashOfPayload = (payload: unknown) => hashOf(JSON.stringify(payload));

/** `subject` is one, or a subquery that gives several. */
export function undecided(kind: { kind: string }, subject: string | SQL): SQL | undefined {
  const about = typeof subject === "string" ? eq(approvals.subject, subject) : inArray(approvals.subject, subject);
  return and(eq(approvals.kind, kind.kind), about, isNull(approvals.decidedAt));
}

/** The deadlines of an approval that has just been opened. */
export function openedAt(ctx: Context): { state: "open"; reminded: false; dueAt: Date } {
  return { state: "open", reminded: false, dueAt: after(ctx.now(), ctx.settings.approvals.remindAfterHours * HOUR) };
}

/** The fields of an approval that a person is now asked about. */
export function doneGathering(ctx: Context): Partial<Approval> {
  return { ...openedAt(ctx), gathersUntil: null, notifyAt: nextDigestAt(ctx) };
}

/** A full batch gathers no longer. What an allowance may yet approve does not count. */
export function askIfFull(ctx: Context, kind: string): Unconditional {
  const ofKind = and(eq(approvals.state, "open"), eq(approvals.kind, kind));
  const waiting = ctx.store.select(approvals, count(), and(ofKind, isNull(approvals.allowanceDueAt)));
  const where = and(ofKind, isNotNull(approvals.gathersUntil), gte(waiting, BATCH_SIZE));
  return ctx.store.update(approvals, doneGathering(ctx), where);
}

/** Puts something in the inbox, unless its subject is there already. */
export function raise<Payload>(ctx: Context, kind: ApprovalKind<Payload>, proposal: Proposal<Payload>): Unconditional {
  const { id = newId("ap"), urgent = false, gathers, ...shown } = proposal;
  const now = ctx.now();
  const row = { ...shown, id, kind: kind.kind, urgent, hash: hashOfPayload(proposal.payload), createdAt: now };
  const allowanceDueAt = proposal.task && kind.autonomy?.covers(proposal.payload) ? now : null;
  const gatherMs = gathers ? ctx.settings.approvals.gatherHours * HOUR : 0;
  const deadlines =
    gatherMs > 0
      ? { state: "open" as const, gathersUntil: after(now, gatherMs) }
      : { ...openedAt(ctx), notifyAt: urgent ? now : nextDigestAt(ctx) };
  return [
    ctx.store.insert(approvals, { ...row, ...deadlines, allowanceDueAt }),
    gatherMs > 0 && askIfFull(ctx, kind.kind),
  ];
}

/** Asks a person. What was asked before about the same subject is void, unless it is the very same. */
export function requestApproval<Payload>(
  ctx: Context,
  kind: ApprovalKind<Payload>,
  proposal: Proposal<Payload>,
): Unconditional {
  return [
    voidApproval(ctx, kind, proposal.subject, ne(approvals.hash, hashOfPayload(proposal.payload))),
    raise(ctx, kind, proposal),
  ];
}

/** Who has closed an approval, and when. Nothing is due for it any more. */
export function closed(ctx: Context): Partial<Approval> {
  const deadlines = { dueAt: null, notifyAt: null, gathersUntil: null, allowanceDueAt: null };
  return { decidedAt: ctx.now(), decidedBy: actorName(ctx.actor), ...deadlines };
}

/** The fields of an approval that no longer needs a decision. */
export function voided(ctx: Context): Partial<Approval> {
  return { state: "void", ...closed(ctx) };
}

export function voidApproval(ctx: Context, kind: { kind: string }, subject: string | SQL, where?: SQL): Unconditional {
  return ctx.store.update(approvals, voided(ctx), and(undecided(kind, subject), where));
}
