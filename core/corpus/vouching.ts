import type { Context } from "../base/context.ts";

/**
 * Whether what the caller adds counts as the owner's own, so that an article from it may go live by itself. A model may hold a
 * token, and could otherwise publish anything by first handing it in as a source.
 */
export function vouches({ actor, settings }: Context): boolean {
  return actor.kind === "person" || !settings.tokens.approveSources;
}
