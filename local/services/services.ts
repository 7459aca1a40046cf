import type { Config } from "../../core/base/ports.ts";
import type { Handler } from "../runtime.ts";

export interface ServicesOptions {
  now(): Date;
  /** Whether a stand-in answers for the model too. */
  rehearsal: boolean;
}

/** One area's stand-ins, and how the Worker is pointed at them. */
export interface Services {
  hosts: Record<string, { fetch: Handler }>;
  config: Config;
  close?(): Promise<void>;
}
