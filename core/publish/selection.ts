import type { Page } from "../../d1/schema/publish.ts";
import { PATIENCE, retryDelay } from "../base/retry.ts";
import { after } from "../base/time.ts";

export const MAX_FAILURES = PATIENCE.page.delays.length + 1;
/** Changes in one release, unless its target takes fewer. The rest follow in the next. */
export const MAX_CHANGES = 200;

type Queued = Pick<Page, "seq" | "path" | "change" | "takedown" | "alone" | "failures" | "notBefore">;

/** What the next release holds: takedowns before all else, then everything unsuspected together, then one suspect. */
export function nextItems<T extends Queued>(queued: T[], now: Date, most = MAX_CHANGES): T[] {
  const takedowns = queued.filter((page) => page.takedown);
  if (takedowns.length > 0) return takedowns.some((page) => page.notBefore <= now) ? takedowns : [];
  const due = queued.filter((page) => page.notBefore <= now);
  const changes = [...Map.groupBy(due, (page) => page.change).values()];
  const unsuspected = changes.filter((change) => !change.some((page) => page.alone));
  return unsuspected.length > 0 ? unsuspected.slice(0, most).flat() : (changes[0] ?? []);
}

export interface Failure {
  reason: string;
  /** Whether the content can be at fault, and not the sandbox or the host. */
  content: boolean;
  /** The build has found the fault in the project's theme. */
  theme?: boolean;
  /** The paths that the build named. */
  problems: { path: string; message: string }[];
}

/** A failure that no page is to blame for. */
export function hostFailure(reason: string): Failure {
  return { reason, content: false, problems: [] };
}

interface Setback<T> {
  page: T;
  set: Pick<Page, "state" | "failures" | "alone" | "reason" | "notBefore" | "takedown" | "change">;
}

/**
 * What a failed release costs its items. Where the build names the culprits, the others pay nothing.
 * A page that only lost its links to a takedown becomes a change of its own, so that it cannot fail that again.
 */
export function setbacks<T extends Queued & Pick<Page, "content">>(
  items: T[],
  failure: Failure,
  now: Date,
): Setback<T>[] {
  const problemOf = (page: T) => failure.problems.find(({ path }) => path === page.path)?.message;
  const culprits = new Set(items.filter(problemOf).map((page) => page.change));
  return items
    .filter((page) => culprits.size === 0 || culprits.has(page.change))
    .map((page) => {
      const failures = page.failures + 1;
      const leaves = page.takedown && failure.content && Boolean(page.content);
      const takedown = page.takedown && !leaves;
      // The key is the same for all, so that they come back in one release.
      const delay = retryDelay(takedown ? PATIENCE.takedown : PATIENCE.page, { failures, key: now.toISOString() });
      const state = delay === undefined ? "failed" : "queued";
      const notBefore = after(now, delay ?? 0);
      return {
        page,
        set: {
          state,
          failures,
          alone: page.alone || failure.content,
          reason: problemOf(page) ?? failure.reason,
          notBefore,
          takedown,
          change: leaves ? `${page.change}_${page.seq}` : page.change,
        },
      };
    });
}
