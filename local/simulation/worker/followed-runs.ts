import { executeRun as execute } from "../../../core/runs/supervise.ts";
import { following } from "./durations.ts";

// Replaces the module from which a guard takes `executeRun`.

export * from "../../../core/runs/supervise.ts";

export const executeRun: typeof execute = (ctx, run, signal) =>
  following(ctx, run, signal, () => execute(ctx, run, signal));
