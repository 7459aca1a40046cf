import type { Context } from "../base/context.ts";
import type { Action } from "./approvals/view.ts";

/** One thing that should have happened by now. */
export interface Overdue {
  id: string;
  /** It goes into reports and prompts, so it quotes no stranger and holds nothing private. */
  title: string;
  /** When the wait began. */
  since: Date;
  /** What clears it, in a sentence. */
  cure: string;
  /** The cockpit's page for it, such as `approvals/ap_1`. */
  page: string;
  /** The operation that clears it, where one does. */
  action?: Action;
  /** A person knows already, by an alert or because they switched it off, so the canary raises none. */
  alerted?: boolean;
  /** Set where the agent may handle it: the task to wake, and what that run is about. */
  wake?: { task: string; subject?: string };
}

/** One kind of item on the worklist. The list is derived, so an item leaves it when its rows change. */
export interface WorklistSource {
  kind: string;
  /** What an hour of waiting weighs: 1 for what can wait, 4 where somebody outside waits, 8 where the site is wrong. */
  weight: number;
  /** The oldest, at most `limit`. */
  overdue(ctx: Context, limit: number): Promise<Overdue[]>;
}

declare module "../base/parts.ts" {
  interface Parts {
    worklistSources: WorklistSource;
  }
}
