/** Where the simulation's Worker takes a `Moment`. */
export const MOMENT_HOST = "moment.invalid";

/** On each request of a run: `OWNER TASK RUN`. Only the simulation's Worker sends it. */
export const RUN_HEADER = "x-simulated-run";

/** Sets the Worker's clock, which stands still until the next one. */
export interface Moment {
  now: number;
  /** Faults strike by this seed. Without it none does. */
  faults?: number;
  /** Answers and builds take time by this seed. Without it all ends at once. */
  durations?: number;
  /** `rest` delivers messages and alarms until nothing is left to do now. `tick` fires the Cron Trigger first. */
  work?: "tick" | "rest";
}

export interface Aftermath {
  /** The earliest deadline in the database. */
  nextDue: number | null;
  /** When the first of the runs that are waiting goes on. */
  nextAnswer: number | null;
  /** The name of each fault since the last answer. */
  struck: string[];
}
