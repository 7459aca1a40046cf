import { and, desc, eq, lte, not, type SQL, sql } from "drizzle-orm";
import { type Approval, approvals } from "../../../d1/schema/governance.ts";
import { inboundMails } from "../../../d1/schema/mail.ts";
import { pages, releases } from "../../../d1/schema/publish.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { switchRefusal } from "../../base/switches.ts";
import { after, DAY, HOUR } from "../../base/time.ts";
import { BATCH_SIZE } from "../../governance/approvals/approval.ts";
import { entriesOf } from "../../governance/approvals/approval-batches.ts";
import { INCIDENT } from "../../governance/troubles/troubles.ts";
import type { Overdue, WorklistSource } from "../../governance/worklist-source.ts";
import { mailAttention } from "../../mail/inbound/attention.ts";
import { HEALER, PUBLISHER } from "../../publish/queue.ts";
import { taskSwitch } from "../../runs/task.ts";
import { failingPages } from "../monitor/publishing.ts";

const ago = (ctx: Context, ms: number) => after(ctx.now(), -ms);

/** When each page of the recent failed releases was first tried. */
async function firstTriesOf(ctx: Context): Promise<Map<number, Date>> {
  const recent = { where: eq(releases.state, "failed"), orderBy: desc(releases.seq), limit: 200 };
  const failed = await ctx.store.pick(releases, { items: releases.items, at: releases.createdAt }, recent);
  return new Map(failed.flatMap(({ items, at }) => items.map((seq) => [seq, at])));
}

const stuckPublications: WorklistSource = {
  kind: "stuck-publication",
  weight: 8,
  async overdue(ctx, limit) {
    const held = await switchRefusal(ctx, [taskSwitch(PUBLISHER)]);
    const untried = and(eq(pages.state, "queued"), eq(pages.failures, 0), lte(pages.notBefore, ago(ctx, HOUR)));
    const fields = { seq: pages.seq, path: pages.path, since: pages.notBefore };
    const waiting = await ctx.store.pick(pages, fields, { where: untried, orderBy: pages.seq, limit });
    const failing = await failingPages(ctx, limit);
    const firstTries = failing.length > 0 ? await firstTriesOf(ctx) : undefined;
    return [
      ...failing.map(({ seq, path }) => ({
        id: `${seq}`,
        title: `${path} fails to publish`,
        since: firstTries?.get(seq) ?? ctx.now(),
        cure: "Read the release's log, mend the cause and try again.",
        page: "releases",
        action: { label: "Try again", operation: "release_retry", input: {} },
        wake: { task: HEALER },
        alerted: true,
      })),
      ...waiting.map(({ seq, path, since }) => ({
        id: `${seq}`,
        title: `${path} waits for the publisher`,
        since,
        cure: held ? "Turn the publisher's switch on." : "Run the publisher.",
        page: held ? "switches" : "releases",
        alerted: held !== undefined,
        ...(!held && {
          action: { label: "Run it now", operation: "task_run", input: { task: PUBLISHER } },
          wake: { task: PUBLISHER },
        }),
      })),
    ];
  },
};

const unansweredMail: WorklistSource = {
  kind: "unanswered-mail",
  weight: 4,
  async overdue(ctx, limit) {
    const { id, state, receivedAt } = inboundMails;
    const unread = and(rarely(among(state, ["stored", "waiting"])), lte(receivedAt, ago(ctx, 2 * HOUR)));
    const [waiting, handedOver] = await Promise.all([
      ctx.store.pick(inboundMails, { id, since: receivedAt }, { where: unread, orderBy: inboundMails.seq, limit }),
      inInbox(ctx, and(eq(approvals.kind, mailAttention.kind), lte(approvals.createdAt, ago(ctx, DAY))), limit),
    ]);
    return [
      ...waiting.map((mail) => ({
        ...mail,
        title: "A mail has not been read",
        cure: "Run inbound-handler, or answer by hand.",
        page: "mail",
        wake: { task: "inbound-handler", subject: mail.id },
      })),
      ...handedOver.map((approval) => itemOf(approval, "Answer it, then mark it as dealt with.")),
    ];
  },
};

function inInbox(ctx: Context, where: SQL | undefined, limit: number): Promise<Approval[]> {
  const undecided = rarely(among(approvals.state, ["open", "parked"]));
  return ctx.store.all(approvals, { where: and(undecided, where), orderBy: approvals.seq, limit });
}

function itemOf({ id, title, state, urgent, createdAt }: Approval, cure: string): Overdue {
  const reopen = { label: "Reopen", operation: "approval_reopen", input: { id } };
  return {
    id,
    title,
    cure,
    since: createdAt,
    page: `approvals/${id}`,
    alerted: urgent,
    action: state === "parked" ? reopen : undefined,
  };
}

const oldApprovals: WorklistSource = {
  kind: "old-approval",
  weight: 1,
  async overdue(ctx, limit) {
    const old = lte(approvals.createdAt, ago(ctx, ctx.settings.approvals.remindAfterHours * HOUR));
    // What has gathered is old by the time that a person is asked, so its reminder says when it is overdue.
    const justAsked = sql`${approvals.gathersUntil} is not null or (${approvals.dueAt} > ${ctx.now().getTime()}
      and not ${approvals.reminded} and ${approvals.deadline} is null)`;
    const where = and(old, sql`(${justAsked}) is not true`, not(among(approvals.kind, [INCIDENT, mailAttention.kind])));
    const cure = "Approve or reject it.";
    const rows = await inInbox(ctx, where, limit * BATCH_SIZE);
    const { open = [], parked = [] } = Object.groupBy(rows, ({ state }) => state);
    const waiting = entriesOf(open, ctx.parts("approvalKinds")).map(({ kind, title, items: [oldest, second] }) => ({
      ...itemOf(oldest, cure),
      ...(second && { title, page: `approvals/kind/${kind}` }),
    }));
    const all = [...waiting, ...parked.map((approval) => itemOf(approval, cure))];
    return all.sort((a, b) => a.since.getTime() - b.since.getTime()).slice(0, limit);
  },
};

export const worklistSources: WorklistSource[] = [stuckPublications, unansweredMail, oldApprovals];
