import type { Interview } from "../../../d1/schema/interviews.ts";
import type { Context, Write } from "../../base/context.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { Profile } from "../../directory/contacts.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import type { Changes } from "../interviews.ts";
import type { Event } from "../transition.ts";

/** How often the model may answer before a refused answer fails the stage. */
export const ATTEMPTS = 3;

/** What a stage made. It is stored in one batch with the move to the next stage. */
export interface Made {
  /** It quotes nobody. */
  summary: string;
  /** Default: `passed`. */
  event?: Event;
  changes?: Changes;
  writes?: Write;
}

export type StageWork = (ctx: Context, at: { row: Interview; contact: Profile; ask: Ask }) => Promise<Made | Refusal>;
