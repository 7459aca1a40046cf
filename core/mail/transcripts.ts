import { and, eq, lt, type SQL } from "drizzle-orm";
import { runs, steps } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { after, DAY } from "../base/time.ts";
import { currentDocuments } from "../governance/documents/documents.ts";
import { storedPlaybook, taskNameOf } from "../runs/playbooks/playbook.ts";

/** When a chat's history that begins now is deleted: it is a transcript, and can hold mail. */
export function historyEnd(ctx: Context): Date {
  const { mail, retention } = ctx.settings;
  return after(ctx.now(), Math.min(mail.retentionDays, retention.transcriptDays) * DAY);
}

/** Matches the steps that can hold mail, since their playbook's work or one of its tools is private, and whose retention has ended. */
export async function pastMailRetention(ctx: Context): Promise<SQL | undefined> {
  const uses = [...ctx.parts("operations"), ...ctx.parts("probes"), ...ctx.parts("routines")];
  const secret = new Set(uses.flatMap(({ name, reach }) => (reach === "private" ? name : [])));
  const tasks = (await currentDocuments(ctx, "playbooks/")).flatMap((document) => {
    const playbook = storedPlaybook(document);
    const mayHoldMail = refused(playbook) || [playbook.work, ...playbook.tools].some((used) => secret.has(used));
    return mayHoldMail ? taskNameOf(document.path) : [];
  });
  return and(
    lt(steps.at, after(ctx.now(), -ctx.settings.mail.retentionDays * DAY)),
    ctx.store.exists(runs, and(eq(runs.id, steps.runId), among(runs.task, tasks))),
  );
}
