import type { Context, Unconditional } from "./context.ts";

/** The code of a refusal that lasts until a person undoes its cause, as by restoring something from the trash. */
export const ON_HOLD = "ON_HOLD";

/** The code of a call to a model that the account cannot use. */
export const NO_MODEL = "NO_MODEL";

/** What has changed, so that work which waits for it may now go on. */
export interface Relief {
  /** The codes of the refusals that may no longer hold. */
  codes?: string[];
  /** The task whose playbook has changed. All that waits for that task tries again. */
  task?: string;
  /** A task whose last slot was skipped since this time, for one of the codes, makes it good. */
  catchUpSince?: Date;
}

declare module "./parts.ts" {
  interface Parts {
    /** For an area with rows that wait: makes those due that wait for this. */
    waiters: (ctx: Context, relief: Relief) => Unconditional;
  }
}

/** Has all that waits for this look again, at once. What is still held back then records why. */
export function wakeWaiting(ctx: Context, relief: Relief): Unconditional {
  return [ctx.parts("waiters").map((waiter) => waiter(ctx, relief)), { to: "owner" }];
}
