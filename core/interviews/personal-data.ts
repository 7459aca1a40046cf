import { eq } from "drizzle-orm";
import { backlinks, type Interview, interviews } from "../../d1/schema/interviews.ts";
import type { Context, Write } from "../base/context.ts";
import { contactIdOf, findProfile } from "../directory/contacts.ts";
import type { Holding } from "../directory/privacy.ts";
import { voidApproval } from "../governance/approvals/approval.ts";
import { endTrouble, reportTrouble } from "../governance/troubles/troubles.ts";
import { notAgreed } from "./interviews.ts";
import { logoApproval } from "./pictures.ts";
import { discardArticle, filesOf, isOut } from "./withdrawal.ts";

function askAboutArticle(ctx: Context, { id, articleId }: Interview): Write {
  return reportTrouble(ctx, {
    kind: "erased",
    subject: id,
    title: "A person whose data was erased has a published interview",
    detail: `Their answers and mails are gone. The article ${articleId} and its pictures are still public.`,
    cure: "Take it down if their request covers it.",
    actions: [{ label: "Take it down", operation: "article_takedown", input: { id: articleId } }],
  });
}

/** Their interviews. Whether a published article has to go as well is for a person to say. */
export async function interviewHolding(ctx: Context, address: string): Promise<Holding> {
  const contactId = contactIdOf(ctx, address);
  const contact = await findProfile(ctx, contactId);
  const rows = await ctx.store.all(interviews, { where: eq(interviews.contactId, contactId) });
  const held = await Promise.all(
    rows.map(async (row) => {
      if (!(await isOut(ctx, row))) return { files: filesOf(row), erase: await discardArticle(ctx, row) };
      const clearedAway = row.stage === "withdrawn" && row.dueAt === null;
      return { files: [], erase: !clearedAway && askAboutArticle(ctx, row) };
    }),
  );
  return {
    records: { interviews: rows },
    subjects: rows.map(({ id }) => id),
    files: held.flatMap(({ files }) => files),
    erase: [
      held.map(({ erase }) => erase),
      rows.map((row) => [
        [notAgreed(row), { kind: "stuck-interview", subject: row.id }].map((key) => endTrouble(ctx, key, "obsolete")),
        voidApproval(ctx, logoApproval, row.id),
      ]),
      ctx.store.delete(interviews, eq(interviews.contactId, contactId)),
      ctx.store.delete(backlinks, eq(backlinks.id, contact?.organisationId ?? "")),
    ],
  };
}
