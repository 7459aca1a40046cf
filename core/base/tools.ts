import type { Context } from "./context.ts";
import type { Operation, Reach } from "./operation.ts";
import { type Area, partsOf } from "./parts.ts";

/** An operation as the agent calls it. One that `suggests` only asks a person. */
export type AgentTool = Operation & { suggests?: true };

declare module "./parts.ts" {
  interface Parts {
    /** The agent's own versions of operators' operations, under the same names. */
    tools: AgentTool;
  }
}

/** All that a playbook may list. */
export function agentTools(areas: Area[]): AgentTool[] {
  const own = partsOf(areas, "operations").filter(({ callers }) => callers.includes("agent"));
  return [...own, ...partsOf(areas, "tools")];
}

/** Opens an operator's read to playbooks, as it is. */
export function forAgent(read: Operation, reach: Reach): AgentTool {
  return { ...read, callers: ["agent"], reach };
}

/** The tools of the session that is calling. Nobody else has any. */
export function grantedTools({ actor, ports }: Context): AgentTool[] {
  const names = actor.kind === "agent" ? actor.run.grant?.tools : undefined;
  return names ? agentTools(ports.areas).filter(({ name }) => names.includes(name)) : [];
}

/** Whether the caller is a session that can send data out. A read then gives it only what is public. */
export function besideWeb(ctx: Context): boolean {
  const searches = ctx.actor.kind === "agent" ? (ctx.actor.run.grant?.searches ?? 0) : 0;
  return searches > 0 || grantedTools(ctx).some(({ reach }) => reach === "web");
}
