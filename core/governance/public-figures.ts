import type { Desk } from "../desk/desk.ts";

/** A count that anybody may see, in `/api/agent-status` and on the site. */
export interface PublicFigure {
  /** Its key in the answer, such as `interviews`, and in `totals`, where a migration's triggers count the same rows. */
  name: string;
  count(desk: Desk, since: Date): Promise<number>;
}

declare module "../desk/parts.ts" {
  interface Parts {
    publicFigures: PublicFigure;
  }
}
