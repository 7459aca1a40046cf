import { and, eq, isNull, type SQL } from "drizzle-orm";
import { z } from "zod";
import { outboundMails } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { idOf } from "../../base/ids.ts";
import { refusal } from "../../base/refusal.ts";
import { KILL_SWITCH, setSwitch } from "../../base/switches.ts";
import type { ApprovalKind } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { isDeploymentAdmin } from "../../governance/people.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { end, move } from "./restore-state.ts";
import { BACKUP } from "./step.ts";
import { wantBackup } from "./take.ts";

const proposed = z.object({
  id: z.string(),
  takenAt: z.string(),
  sealed: z.boolean(),
  rows: z.int(),
  files: z.int(),
  changes: z.array(z.object({ path: z.string(), diff: z.string() })),
  peopleLeftOut: z.array(z.string()),
});

const text = (label: string, words: string): Block => ({ type: "text", label, text: words });

const EFFECT =
  "The kill switch is pulled, the present state is backed up, and then articles, mail, documents and the rest return to that moment. " +
  "People, the target, money spent, what was sent, the audit log, takedowns, opt-outs and erasures stay as they are now.";
const SEALED = "This deployment made it, and nothing in it has been changed.";
const UNSEALED =
  "It lacks this deployment's seal: it comes from another one, or was edited. It could hold anything, approvals included. " +
  "Only ADMIN_EMAIL can approve it, and should only for a copy that they have kept themselves.";

export const restoreApproval: ApprovalKind<z.infer<typeof proposed>> = {
  kind: "restore",
  label: "Restores",
  role: "admin",
  payload: proposed,
  show: async (_desk, { takenAt, sealed, rows, files, changes, peopleLeftOut }) => ({
    blocks: [
      text("Backup", `Taken at ${takenAt}, with ${rows} rows. It adds ${files} missing files.`),
      text(sealed ? "Origin" : "Origin unknown", sealed ? SEALED : UNSEALED),
      text("What approving does", EFFECT),
      ...(peopleLeftOut.length > 0 ? [text("People who are not added", peopleLeftOut.join("\n"))] : []),
      ...changes.map(({ path, diff }): Block => ({ type: "diff", label: path, diff })),
    ],
  }),
  async approve(ctx, { id, sealed }) {
    if (!sealed && !isDeploymentAdmin(ctx))
      return refusal("FORBIDDEN", "Only ADMIN_EMAIL can approve a backup of unknown origin.");
    return [
      move(ctx, { id, state: "waiting" }, { state: "swapping" }),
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
