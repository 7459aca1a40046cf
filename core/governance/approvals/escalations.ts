import { and } from "drizzle-orm";
import { z } from "zod";
import { approvals } from "../../../d1/schema/governance.ts";
import { faults } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { type ApprovalKind, raise, undecided, voidApproval } from "./approval.ts";
import { action } from "./view.ts";

const report = z.object({
  cause: z.string(),
  /** It goes into the alert, so it holds nothing private. */
  cure: z.string(),
  /** The cause holds nothing private either, and goes into the alert too. */
  quotable: z.boolean().optional(),
  actions: z.array(action).optional(),
});

export interface Incident extends z.infer<typeof report> {
  /** What is wrong. While it is in the inbox, the same subject raises nothing more. */
  subject: string;
  /** Tells this incident from the subject's next. Once acknowledged, the same occasion is not raised again. */
  occasion?: string;
  title: string;
  /** Default: true. */
  urgent?: boolean;
  /** The outage that may be behind it: a run's code or an effect's kind. While that one is known, this gives no alert of its own. */
  follows?: string | null;
  /** The task whose failure is behind it. While that task is known to fail, this gives no alert of its own either. */
  failingTask?: string;
}

/** The subject of the one incident for all that fails with this code, or for all effects of this kind. */
export function outageOf(codeOrKind: string): string {
  return `outage:${codeOrKind}`;
}

/** The subject of the one incident for all runs of this task that fail for reasons of their own. */
export function troubleOf(task: string): string {
  return outageOf(`task:${task}`);
}

export const escalation: ApprovalKind<z.infer<typeof report>> = {
  kind: "escalation",
  label: "Incidents",
  role: "editor",
  payload: report,
  show: async (_desk, { cause, cure, actions }) => ({
    blocks: [
      { type: "text", label: "What happened", text: cause },
      { type: "text", label: "What to do", text: cure },
    ],
    actions,
  }),
  approve: async () => [],
};

/** Puts an incident in front of a person, with one alert. */
export function escalate(ctx: Context, incident: Incident): Write {
  const { subject, occasion, title, urgent = true, follows, failingTask, ...payload } = incident;
  const id = occasion === undefined ? undefined : idOf("ap", subject, occasion);
  const causes = [follows && outageOf(follows), failingTask && troubleOf(failingTask)].flatMap((one) => one || []);
  const explained = causes.length > 0 && ctx.store.exists(faults, among(faults.subject, causes));
  return [
    raise(ctx, escalation, { id, subject, title, urgent, payload }),
    explained && ctx.store.update(approvals, { notifyAt: null }, and(undecided(escalation, subject), explained)),
  ];
}

/** Takes an incident that is over out of the inbox. */
export function clearIncident(ctx: Context, subject: string): Write {
  return voidApproval(ctx, escalation, subject);
}
