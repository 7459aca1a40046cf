import { and, eq, inArray, isNull, ne, type SQL } from "drizzle-orm";
import type { z } from "zod";
import { type Approval, approvals, type Role } from "../../../d1/schema/governance.ts";
import { actorName } from "../../base/actor.ts";
import type { Context, Unconditional, Write } from "../../base/context.ts";
import { hashOf, newId } from "../../base/ids.ts";
import type { Refusal } from "../../base/refusal.ts";
import { after, HOUR } from "../../base/time.ts";
import { nextDigestAt } from "../notifications/digest-time.ts";
import type { View } from "./view.ts";

export interface Outcome {
  word: string;
  follows?: string;
}

/** One gate of the product. Its payload must pin all that `show` shows, by value or by an immutable id. */
export interface ApprovalKind<Payload = unknown> {
  kind: string;
  /** What the inbox calls a group of them. */
  label: string;
  role: Exclude<Role, "viewer">;
  /** Set where approving puts a person's name to something, which "approve all" must not do. It words the button. */
  singly?: string;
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

/** Puts something in the inbox, unless its subject is there already. */
export function raise<Payload>(ctx: Context, kind: ApprovalKind<Payload>, proposal: Proposal<Payload>): Unconditional {
  const { id = newId("ap"), urgent = false, ...shown } = proposal;
  const notifyAt = urgent ? ctx.now() : nextDigestAt(ctx);
  const row = { id, kind: kind.kind, urgent, hash: hashOfPayload(proposal.payload), createdAt: ctx.now(), notifyAt };
  return ctx.store.insert(approvals, { ...shown, ...row, ...openedAt(ctx) });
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

/** The fields of an approval that no longer needs a decision. */
export function voided(ctx: Context): Partial<Approval> {
  return { state: "void", decidedAt: ctx.now(), decidedBy: actorName(ctx.actor), dueAt: null, notifyAt: null };
}

export function voidApproval(ctx: Context, kind: { kind: string }, subject: string | SQL, where?: SQL): Unconditional {
  return ctx.store.update(approvals, voided(ctx), and(undecided(kind, subject), where));
}
