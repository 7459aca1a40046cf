import { and, eq } from "drizzle-orm";
import { type Conversation, chatMessages } from "../../d1/schema/chat.ts";
import { type Approval, approvals } from "../../d1/schema/governance.ts";
import type { Context, Write } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";
import { cockpitUrl, prepare } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { readHtml } from "../corpus/readers/html-text.ts";
import { type Decision, findApproval } from "../governance/approvals/decide.ts";
import { decideApproval } from "../governance/approvals/operations.ts";
import type { Block } from "../governance/approvals/view.ts";
import { fitsOneEvent, withoutLinks } from "./matrix/text.ts";
import { type Deed, post, wasPosted } from "./messages.ts";

/** Names one approval as it was shown, in few enough characters to type on a phone. */
const versionOf = ({ id, hash }: Pick<Approval, "id" | "hash">): string => hashOf(`${id}:${hash}`).slice(0, 8);

/** A model may have written any of a block's words, so only its `url` fields stay links. */
function inWords(block: Block, origin: string | undefined): string {
  const words = (...lines: string[]) => withoutLinks([`${block.label}:`, ...lines].join("\n"), origin);
  switch (block.type) {
    case "link":
    case "text":
      return words(block.text);
    case "html":
      return words(readHtml(block.html).text);
    case "diff":
      return words(block.diff);
    case "image":
      return `${words(block.alt)}\n${URL.parse(block.url, origin)?.href ?? block.url}`;
    case "list": {
      const items = block.items.map(({ text, note = "", url }) =>
        [withoutLinks(`• ${text}`, origin), withoutLinks(note, origin), url].filter(Boolean).join(", "),
      );
      return [words(), ...items].join("\n");
    }
    case "claims":
      return words(
        ...block.claims.flatMap(({ claim, passed, verdict, quotes }) => [
          `${passed ? "✓" : "✗"} ${claim} (${verdict})`,
          ...quotes.map(({ quote, source, page }) => `    "${quote}" (${source}${page ? `, p. ${page}` : ""})`),
        ]),
      );
  }
}

/** Shows a gate with its evidence, once for each `key`. A room that cannot be shown all of it cannot decide it. */
export async function showGate(ctx: Context, conversation: Conversation, id: string, key: string): Promise<Write> {
  const found = await findApproval(ctx, id);
  if (refused(found) || found.approval.state !== "open") return;
  const { approval, kind } = found;
  const version = versionOf(approval);
  const said = { author: "desk", text: `Waits for a person: ${approval.title}`, approvalId: id } as const;
  if (!conversation.room) return post(ctx, conversation, key, { ...said, version });

  const { blocks } = await kind.show(ctx, kind.payload.parse(approval.payload));
  const origin = ctx.ports.config.PUBLIC_URL;
  const heading = withoutLinks(said.text, origin);
  const evidence = blocks.map((block) => inWords(block, origin));
  const link = cockpitUrl(ctx, `approvals/${id}`);
  const choices = `To approve this version: !approve ${version}${kind.reject ? `\nTo reject it: !reject ${version} your reason` : ""}`;
  const whole = [heading, ...evidence, `${choices}\n${link}`].join("\n\n");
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
  return { answer: `${decision === "approve" ? "Approved" : "Rejected"}: ${approval.title}`, writes: decided.writes };
}
