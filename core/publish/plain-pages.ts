import type { Actor } from "../base/actor.ts";
import type { Maker } from "./page-formats.ts";
import { type PageKind, queuePage } from "./queue.ts";

/** A kind of page that is all in its content, so that no other row has to follow a rollback. */
export function plainPages(kind: string): PageKind {
  return {
    kind,
    wentLive: () => undefined,
    restore: async (ctx, pages, change) =>
      pages.map(({ path, subject, revision, content }) =>
        queuePage(ctx, { kind, path, subject, revision, content }, change),
      ),
    withdraw: async (ctx, pages, change) =>
      pages.map(({ path, subject, revision }) =>
        queuePage(ctx, { kind, path, subject, revision, content: null }, change),
      ),
    takeDown: async () => undefined,
  };
}

/** What the public is told of an actor, given by kind or as rows name it. */
export function makerOf(actor: Actor["kind"] | (string & {})): Maker {
  const [kind] = actor.split(":");
  return kind === "person" || kind === "token" ? kind : "agent";
}
