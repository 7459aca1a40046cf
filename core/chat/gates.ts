import { and, eq } from "drizzle-orm";
import { type Conversation, chatMessages } from "../../d1/schema/chat.ts";
import { type Approval, approvals } from "../../d1/schema/governance.ts";
import type { Context, Write } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";
import { cockpitUrl, prepare } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { viewInWords } from "../editorial/view-words.ts";
import { type Decision, findApproval } from "../governance/approvals/decide.ts";
import { decideApproval } from "../governance/approvals/operations.ts";
import { fitsOneEvent, withoutLinks } from "./matrix/text.ts";
import { type Deed, post, wasPosted } from "./messages.ts";

/** Names one approval as it was shown, in few enough characters to type on a phone. */
const versionOf = ({ id, hash }: Pick<Approval, "id" | "hash">): string => hashOf(`${id}:${hash}`).slice(0, 8);

/** Shows a gate with its evidence, once for each `key`. A room that cannot be shown all of it cannot decide it. */
export async function showGate(ctx: Context, conversation: Conversation, id: string, key: string): Promise<Write> {
  const found = await findApproval(ctx, id);
  if (refused(found) || found.approval.state !== "open") return;
  const { approval, kind } = found;
  const version = versionOf(approval);
  const said = { author: "desk", text: `Waits for a person: ${approval.title}`, approvalId: id } as const;
  if (!conversation.room) return post(ctx, conversation, key, { ...said, version });

  const view = await kind.show(ctx, kind.payload.parse(approval.payload));
  const origin = ctx.ports.config.PUBLIC_URL;
  const heading = withoutLinks(said.text, origin);
  // A model may have written any of a block's words, so only its addresses stay links.
  const evidence = viewInWords(view, {
    words: (text) => withoutLinks(text, origin),
    address: (url) => URL.parse(url, origin)?.href ?? url,
  });
  const link = cockpitUrl(ctx, `approvals/${id}`);
  const choices = `To approve this version: !approve ${version}${kind.reject ? `\nTo reject it: !reject ${version} your reason` : ""}`;
  const whole = [heading, evidence, `${choices}\n${link}`].join("\n\n");
  const tooLong = `${heading}\nIt is too long to be shown here. Decide it in the cockpit: ${link}`;
  return post(
    ctx,
    conversation,
    key,
    fitsOneEvent(whole) ? { ...said, version, inRoom: whole } : { ...said, inRoom: tooLong },
  );
}

/** Shows a gate that this conversation has not been told of. */
export async function showGateOnce(ctx: Context, conversation: Conversation, id: string): Promise<Write> {
  return !(await wasPosted(ctx, conversation, id)) && showGate(ctx, conversation, id, id);
}

/** Decides the gate that this conversation was shown under this version. */
export async function decideShown(
  ctx: Context,
  conversation: Conversation,
  version: string,
  { decision, note }: Pick<Decision, "decision" | "note">,
): Promise<Deed | Refusal> {
  const where = and(eq(chatMessages.version, version), eq(chatMessages.conversationId, conversation.id));
  const shown = await ctx.store.one(chatMessages, where);
  const approval = shown?.approvalId && (await ctx.store.one(approvals, eq(approvals.id, shown.approvalId)));
  if (!approval || versionOf(approval) !== version)
    return refusal(
      "NOT_SHOWN",
      `Name a version that was shown here, as in !${decision} 1a2b3c4d. !gates shows what waits.`,
    );
  const decided = await prepare(ctx, decideApproval, { id: approval.id, hash: approval.hash, decision, note });
  if (refused(decided)) return decided;
  return { answer: decided.result.message, writes: decided.writes };
}
