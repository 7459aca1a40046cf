import { ROLES, type Role } from "../../d1/schema/governance.ts";
import type { Run } from "../../d1/schema/runs.ts";
import { type Refusal, refusal } from "./refusal.ts";

export type Actor =
  /** Signed in to the cockpit. */
  | { kind: "person"; id: string; role: Role }
  /** The CLI, the API or MCP. A model may hold such a token, so it never decides. */
  | { kind: "token"; id: string; role: Role }
  /** A model's tool call. */
  | { kind: "agent"; run: Run }
  /** A run's own code. */
  | { kind: "task"; run: Run }
  /** Autonomy that an admin has granted. `id` is the kind of approval that it covers. */
  | { kind: "allowance"; id: string }
  | { kind: "system" };

export const SYSTEM: Actor = { kind: "system" };

/** How rows name an actor: by id, never by address. */
export function actorName(actor: Actor): string {
  if ("run" in actor) return `${actor.kind}:${actor.run.id}`;
  return "id" in actor ? `${actor.kind}:${actor.id}` : actor.kind;
}

export function hasRole(actor: Actor, role: Role): boolean {
  return "role" in actor && ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

/** Why this actor may not do what takes this role; undefined if they may. */
export function roleRefusal(actor: Actor, role: Role): Refusal | undefined {
  return hasRole(actor, role) ? undefined : refusal("FORBIDDEN", `This needs the ${role} role. Ask an admin.`);
}

/** The run on whose behalf this is done. */
export function runOf(actor: Actor): Run {
  if (!("run" in actor)) throw new Error(`${actorName(actor)} is not part of a run`);
  return actor.run;
}
