import { like } from "drizzle-orm";
import { pages } from "./schema/publish.ts";
import type { Statement } from "./store.ts";

const AGAIN = "again_";

export const IS_REQUEUED = like(pages.change, `${AGAIN}%`);

/** Whether a page is a copy that `requeueLivePages` made, and so has been live before. */
export function isRequeued({ change }: { change: string }): boolean {
  return change.startsWith(AGAIN);
}

/** Queues a copy of each live page that has no newer version waiting. The copying stays in D1, since a site may not fit in memory. */
export function requeueLivePages(owner: string, now: Date): Statement {
  return {
    sql: `insert into pages (owner_id, path, kind, subject, revision, change, takedown, state, not_before, content)
      select owner_id, path, kind, subject, revision, '${AGAIN}' || seq, 0, 'queued', ?2, content from pages
      where owner_id = ?1 and state = 'live' and path not in (select path from pages where owner_id = ?1 and state = 'queued')`,
    params: [owner, now.getTime()],
  };
}
