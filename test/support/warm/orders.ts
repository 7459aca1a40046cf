export const SHELL_HOST = "shell.invalid";

/** The name under which the product imports `local/limits.ts` from the shell. */
export const LIMITS_MODULE = "shell:limits";

/** `stop` is a crash, which keeps what is stored. `wipe` also cancels all alarms, and closes all databases. */
export type Order = { to: "start"; variables: object } | { to: "stop" } | { to: "wipe" };
