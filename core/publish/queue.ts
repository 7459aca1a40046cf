import { and, eq, or } from "drizzle-orm";
import { type Page, pages, releases } from "../../d1/schema/publish.ts";
import type { Context, Unconditional, Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { type TroubleKey } from "../governance/troubles/troubles.ts";
import { queueRun } from "../runs/queue-run.ts";

export const PUBLISHER = "publisher";
/** The task that looks at each release that has failed. */
export const HEALER = "deploy-healer";
/** Woken by a failed release too, since one that was not served has used up most of the time in which to alert. */
export const MONITOR = "fire-monitor";
export const RELEASE_FAILED = "RELEASE_FAILED";
/** Releases keep failing. */
export const RELEASES_FAIL = { kind: "releases" };
/** A change has been given up, or with an empty subject, a takedown has failed as often. */
export const unpublished = (change?: string): TroubleKey => ({ kind: "publishing", subject: change });
/** The kind of tombstone that a path gets when it is taken down. */
export const TAKEDOWN = "takedown";

/** Pages that go out together or not at all. */
export interface Change {
  id: string;
  /** It only removes, so it goes out despite the switches. */
  takedown: boolean;
}

interface Explanation {
  title?: string;
  notes: string[];
  obstacle?: string;
}

/** A kind of page, such as an article, and what its area does when the site changes. */
export interface PageKind {
  kind: string;
  /** Whether the site may rightly leave such a page out, so that the live check cannot ask for it. */
  optional?(ctx: Context): boolean;
  /** Its versions are those of a document, so the rollback of a release leaves it as it is. */
  outsideRollback?: true;
  wentLive(ctx: Context, page: Page): Write;
  /** For a rollback: queues these earlier versions again, without their links to `gone`. */
  restore(ctx: Context, pages: Page[], change: Change, gone: string[]): Promise<Write>;
  /** For a rollback: queues the removal of pages that came later. */
  withdraw(ctx: Context, pages: Page[], change: Change): Promise<Write>;
  /** Before a rollback of these pages: gives the function that says what a person should know of one. */
  explainRollback?(ctx: Context, pages: Page[]): Promise<(page: Page, action: "restored" | "withdrawn") => Explanation>;
  /** Takes a page down that a restored database shows as live. */
  takeDown(ctx: Context, subject: string): Promise<unknown>;
}

declare module "../base/parts.ts" {
  interface Parts {
    pageKinds: PageKind;
    /** For an area that acts on another's pages. Its writes are committed as the page is recorded as live. */
    liveListeners: (ctx: Context, page: Page) => Write;
  }
}

export function newChange(takedown = false): Change {
  return { id: newId("change"), takedown };
}

export function kindOf(ctx: Context, page: Pick<Page, "kind">): PageKind | undefined {
  return ctx.parts("pageKinds").find(({ kind }) => kind === page.kind);
}

/** Queues a version of a page, or with a null `content` its removal, in place of what was queued for that path. */
export function queuePage(
  ctx: Context,
  page: Pick<Page, "path" | "kind" | "subject" | "revision" | "content">,
  change: Change,
): Unconditional {
  const replaced = and(
    eq(pages.path, page.path),
    eq(pages.takedown, false),
    or(eq(pages.state, "queued"), eq(pages.state, "failed")),
  );
  const abandoned = { state: "failed", reason: "A takedown came first.", endedAt: ctx.now() } as const;
  return [
    ctx.store.update(pages, { state: "retired" }, replaced),
    ctx.store.insert(pages, {
      ...page,
      change: change.id,
      takedown: change.takedown,
      state: "queued",
      notBefore: ctx.now(),
    }),
    // A release that is under way may hold the page, or new links to it.
    change.takedown && ctx.store.update(releases, abandoned, eq(releases.state, "open")),
    queueRun(ctx, PUBLISHER, change.id),
  ];
}
