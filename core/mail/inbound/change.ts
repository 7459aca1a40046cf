import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { approvals } from "../../../d1/schema/governance.ts";
import { inboundMails, type OutboundMail, outboundMails } from "../../../d1/schema/mail.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { type ApprovalKind, raise, undecided, voidApproval } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { aSuggestion, carryOut, LAPSED } from "../../suggestions/suggestion.ts";
import { showSuggestion } from "../../suggestions/view.ts";
import { releaseDraft } from "../outbound/drafts.ts";
import { recallWhere } from "../outbound/recall.ts";
import { findMail } from "../outbound/send.ts";
import { inState, mailAttention, moveInbound, showMail } from "./attention.ts";
import { findInbound } from "./receive.ts";
import { INBOUND_HANDLER } from "./sort.ts";

/** The mail and its answer are named by their ids, so that an erasure leaves none of their words here. */
const askedChange = z.object({
  mail: z.string(),
  answer: z.string().optional(),
  /** What the person should weigh. It quotes nobody. */
  doubts: z.array(z.string()),
  suggestion: aSuggestion,
});
type AskedChange = z.infer<typeof askedChange>;

/** A take-over, an answer by hand or an opt-out calls the answer back, and the change can still be made. */
async function answerOf(ctx: Context, { answer }: AskedChange): Promise<OutboundMail | undefined> {
  const mail = await findMail(ctx, answer ?? "");
  return mail?.state === "rejected" ? undefined : mail;
}

const dropAnswer = (ctx: Context, { answer = "" }: AskedChange) => recallWhere(ctx, eq(outboundMails.id, answer));

/** The mail is dealt with, unless it also waits for a person on its own account. */
function close({ store }: Context, { mail: id }: AskedChange): Write {
  const needsMore = store.exists(approvals, undecided(mailAttention, id));
  return store.update(inboundMails, { state: "handled" }, and(inState({ id, state: "person" }), not(needsMore)));
}

async function readAgain(ctx: Context, asked: AskedChange, lapse: Refusal): Promise<Refusal> {
  const mail = await findInbound(ctx, asked.mail);
  const again = mail?.state === "person" && [
    moveInbound(ctx, mail, { state: "waiting", dueAt: after(ctx.now(), DAY) }),
    voidApproval(ctx, mailAttention, mail.id),
    queueRun(ctx, INBOUND_HANDLER, idOf(mail.id, asked.suggestion.by), { subject: mail.id }),
  ];
  const no = await ctx.commit(voidApproval(ctx, mailChange, asked.mail), dropAnswer(ctx, asked), again);
  return no ?? (again ? refusal(LAPSED, `${lapse.message} The agent reads the mail again.`) : lapse);
}

export const mailChange: ApprovalKind<AskedChange> = {
  kind: "mail-change",
  label: "Changes asked for by mail",
  role: "editor",
  // A stranger's word is all that stands behind it, so it must not come ticked.
  singly: "Approve",
  payload: askedChange,
  async show(ctx, asked) {
    const waits = (await ctx.store.count(approvals, undecided(mailChange, asked.mail))) > 0;
    const [theirs, change, answer] = await Promise.all([
      showMail(ctx, asked.mail),
      showSuggestion(ctx, asked.suggestion, waits),
      answerOf(ctx, asked),
    ]);
    const doubts = asked.doubts.map((text): Block => ({ type: "text", label: "Warning", text }));
    const ours: Block = answer
      ? { type: "text", label: `Our answer to ${answer.recipient}`, text: answer.text }
      : { type: "text", label: "Our answer", text: "None is sent with this decision." };
    return {
      blocks: [...doubts, ...theirs.blocks, ...change.blocks, ours],
      editable: change.editable,
      choices: {
        approve: answer
          ? { label: "Change and answer", does: "The change is carried out, and the answer is sent." }
          : { label: "Change it", does: "The change is carried out." },
        reject: { label: "Reject", does: "Nothing changes, and no answer is sent." },
      },
      actions: [...(change.actions ?? []), ...(theirs.actions ?? [])],
    };
  },
  async approve(ctx, asked, edit) {
    const done = await carryOut(ctx, asked.suggestion, edit);
    if (refused(done)) return done.code === LAPSED ? readAgain(ctx.as(SYSTEM), asked, done) : done;
    const answer = await answerOf(ctx, asked);
    return [done.writes, answer && releaseDraft(ctx, answer), close(ctx, asked)];
  },
  reject: async (ctx, asked) => [dropAnswer(ctx, asked), close(ctx, asked)],
};

export function askForChange(ctx: Context, payload: AskedChange): Write {
  const title = `By mail: ${payload.suggestion.title}`;
  return raise(ctx, mailChange, { subject: payload.mail, title, payload });
}

/** For a mail that a person has dealt with in another way. */
export async function dropChange(ctx: Context, mailId: string): Promise<Write> {
  const waiting = await ctx.store.one(approvals, undecided(mailChange, mailId));
  return waiting && [voidApproval(ctx, mailChange, mailId), dropAnswer(ctx, askedChange.parse(waiting.payload))];
}
