import type { Source } from "../../../d1/schema/corpus.ts";
import type { Context, Write } from "../../base/context.ts";

/** Hears of each retracted source. Its writes are committed with the retraction. */
export interface RetractionWatcher {
  retracted(ctx: Context, source: Source): Promise<Write>;
}

declare module "../../base/parts.ts" {
  interface Parts {
    retractionWatchers: RetractionWatcher;
  }
}
