/** What the local stack can change in the running Worker, by a request to `CONTROL_HOST`. */
export interface Control {
  clockOffsetMs: number;
  /** Every queue message is lost. */
  queuesDown: boolean;
  /** The watchdog's alarm is never delivered. */
  alarmDown?: boolean;
  /** The sweep of this name, such as `outbox.due_at`, throws. */
  failingSweep?: string;
  /** The first try of each write to D1 or R2 fails: before it has taken effect, or after. */
  losing?: "requests" | "replies";
}

export const CONTROL_HOST = "control.invalid";

/** Marks a response that stands for a broken connection. */
export const CONNECTION_LOST = "x-connection-lost";

/** Where the local Worker sends what it would hand to Cloudflare's mail binding. */
export const EMAIL_BINDING_HOST = "email-binding.invalid";
