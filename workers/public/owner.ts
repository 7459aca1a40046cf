import { type Context, openContext } from "../../core/base/context.ts";
import type { Ports } from "../../core/base/ports.ts";
import { findOwner } from "../../d1/deployment.ts";

/** The desk that a stranger's request names, or without a name the first. A made-up name loads no settings. */
export async function publicDesk(ports: Ports, name: string | undefined): Promise<Context | undefined> {
  const owner = await findOwner(ports.db, name);
  return owner === undefined ? undefined : openContext(ports, owner);
}
