import type { Context } from "../base/context.ts";

/** A count that anybody may see, in `/api/agent-status` and on the site. */
export interface PublicFigure {
  /** Its key in the answer, such as `interviews`, and in `totals`, where a migration's triggers count the same rows. */
  name: string;
  count(ctx: Context, since: Date): Promise<number>;
  /** How many of the rows that the triggers count are no part of it. */
  leftOut?(ctx: Context): Promise<number>;
}

declare module "../base/parts.ts" {
  interface Parts {
    publicFigures: PublicFigure;
  }
}
