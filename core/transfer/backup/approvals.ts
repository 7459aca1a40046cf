import { and, eq, isNull, type SQL } from "drizzle-orm";
import { z } from "zod";
import { outboundMails } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { restores } from "../../../d1/schema/transfer.ts";
import type { Context } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { refusal } from "../../base/refusal.ts";
import { KILL_SWITCH, setSwitch } from "../../base/switches.ts";
import { type ApprovalKind, type Proposal, requestApproval } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { isDeploymentAdmin } from "../../governance/people.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { atStakeIn, lossesOf } from "./losses.ts";
import { end, lookAgainAt, move } from "./restore-state.ts";
import { BACKUP } from "./step.ts";
import { wantBackup } from "./take.ts";

const proposed = z.object({
  id: z.string(),
  takenAt: z.string(),
  sealed: z.boolean(),
  rows: z.int(),
  files: z.int(),
  changes: z.array(z.object({ path: z.string(), diff: z.string() })),
  losses: z.array(z.object({ label: z.string(), count: z.int() })).default([]),
  stakeHash: z.string().default(""),
  peopleLeftOut: z.array(z.string()),
});
type Proposed = z.infer<typeof proposed>;

const text = (label: string, words: string): Block => ({ type: "text", label, text: words });

const EFFECT =
  "The kill switch is pulled, the present state is backed up, and then articles, the directory, documents and the rest return to that moment. " +
  "Mail in and out, interviews, chats, people, the target, money spent, the audit log, takedowns, opt-outs and erasures stay as they are now.";
const SEALED = "This deployment made it, and nothing in it has been changed.";
const UNSEALED =
  "It lacks this deployment's seal: it comes from another one, or was edited. It could hold anything, approvals included. " +
  "Only ADMIN_EMAIL can approve it, and should only for a copy that they have kept themselves.";

const toTheMinute = (takenAt: string) => `${takenAt.slice(0, 16).replace("T", " ")} UTC`;

export function restoreProposal(ctx: Context, payload: Proposed): Proposal<Proposed> {
  const title = `Restore the backup of ${toTheMinute(payload.takenAt)}`;
  return { subject: ctx.owner, title, payload };
}

/** The names can be worked out only while the restore waits. Afterwards the counts remain. */
async function lossBlocks(ctx: Context, { id, losses }: Proposed): Promise<Block[]> {
  if (!(await ctx.store.one(restores, and(eq(restores.id, id), eq(restores.state, "waiting")))))
    return losses.map(({ label, count }) => text(label, `${count}`));
  const blocks = (await lossesOf(ctx, id)).map(({ label, count, names }): Block => {
    const more = count > names.length ? [`and ${count - names.length} more`] : [];
    return { type: "list", label: `${label} (${count})`, items: [...names, ...more].map((name) => ({ text: name })) };
  });
  return blocks.length > 0 ? blocks : [text("What will be lost", "No article, contact, profile, source or decision.")];
}

export const restoreApproval: ApprovalKind<Proposed> = {
  kind: "restore",
  label: "Restores",
  role: "admin",
  payload: proposed,
  async show(ctx, payload) {
    const { takenAt, sealed, rows, files, changes, peopleLeftOut } = payload;
    return {
      blocks: [
        text("Backup", `Taken at ${toTheMinute(takenAt)}, with ${rows} rows. It adds ${files} missing files.`),
        text(sealed ? "Origin" : "Origin unknown", sealed ? SEALED : UNSEALED),
        text("What approving does", EFFECT),
        ...(await lossBlocks(ctx, payload)),
        ...(peopleLeftOut.length > 0 ? [text("People who are not added", peopleLeftOut.join("\n"))] : []),
        ...changes.map(({ path, diff }): Block => ({ type: "diff", label: path, diff })),
      ],
    };
  },
  async approve(ctx, payload) {
    const { id, sealed, stakeHash } = payload;
    if (!sealed && !isDeploymentAdmin(ctx))
      return refusal("FORBIDDEN", "Only ADMIN_EMAIL can approve a backup of unknown origin.");
    const now = await atStakeIn(ctx, id);
    if (now.stakeHash !== stakeHash) {
      const anew = requestApproval(ctx, restoreApproval, restoreProposal(ctx, { ...payload, ...now }));
      const no = await ctx.as(ctx.actor).commit(move(ctx, { id, state: "waiting" }, { dueAt: null }), anew);
      return (
        no ??
        refusal(
          "CHANGED",
          "Work has gone on since this was asked, so nothing was restored. The inbox asks again, with what would be lost now.",
        )
      );
    }
    return [
      move(ctx, { id, state: "waiting" }, { state: "swapping", stakeHash, dueAt: lookAgainAt(ctx) }),
      setSwitch(ctx, KILL_SWITCH, false, "A restore is under way."),
      wantBackup(ctx, idOf("b", id), "before-restore"),
      queueRun(ctx, BACKUP, `approved-${id}`),
    ];
  },
  reject: async (ctx, { id }) => end(ctx, { id, state: "waiting" }, "A person rejected it."),
};

/** Pending, and without a deadline, so that nothing attempts it. */
export const HELD: SQL | undefined = and(eq(outbox.state, "pending"), isNull(outbox.dueAt));

export const heldEffect: ApprovalKind<{ id: string }> = {
  kind: "held-effect",
  label: "Held by a restore",
  role: "admin",
  payload: z.object({ id: z.string() }),
  async show(ctx, { id }) {
    const row = await ctx.store.one(outbox, eq(outbox.id, id));
    const named = z.object({ id: z.string() }).safeParse(row?.payload).data?.id ?? "";
    const mail = await ctx.store.one(outboundMails, eq(outboundMails.id, named));
    return {
      blocks: [
        text(
          "Why it waits",
          "It had not gone out when the backup was taken or restored. Approve it only if it has not gone out since.",
        ),
        mail
          ? text(`To ${mail.recipient}: ${mail.subject}`, mail.text)
          : text(id, JSON.stringify(row?.payload ?? null, null, 2)),
      ],
    };
  },
  approve: async (ctx, { id }) => [
    ctx.store.update(outbox, { dueAt: ctx.now(), reason: null }, and(eq(outbox.id, id), HELD)),
    { to: "outbox", id },
  ],
  reject: async (ctx, { id }) =>
    ctx.store.update(
      outbox,
      { state: "failed", reason: "A person dropped it after a restore." },
      and(eq(outbox.id, id), HELD),
    ),
};
