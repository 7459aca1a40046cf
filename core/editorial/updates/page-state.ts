import type { Rereading } from "../../../d1/schema/corpus.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { spanOfQuote } from "../../corpus/quotes.ts";
import type { Reading } from "../../corpus/readers/read-source.ts";
import { isOutage } from "../../corpus/web/download.ts";

export const REREAD_MS = 30 * DAY;
/** A site that does not answer is tried again so often, and counts as dead after so long. */
const OUTAGE = { everyMs: 2 * DAY, deadAfterMs: 7 * DAY };

/** What reading a cited page again has shown. */
export type Sight =
  | { kind: "intact" }
  | { kind: "changed"; missing: string[] }
  | { kind: "dead"; why: string }
  /** It may still be there, but a robot cannot read it. */
  | { kind: "unreadable"; why: string }
  | { kind: "down" };

export function sightOf(reading: Reading | Refusal, quotes: string[], before: Rereading | null, now: Date): Sight {
  if (!refused(reading)) {
    // An entry leaves its feed in the ordinary course of things.
    if (reading.format === "feed") return { kind: "intact" };
    const pages = reading.records.flatMap(({ title, pageTexts }) => [title, ...pageTexts]);
    const missing = quotes.filter((quote) => !spanOfQuote(pages, quote));
    return missing.length > 0 ? { kind: "changed", missing } : { kind: "intact" };
  }
  const why = reading.message;
  if (isOutage(reading)) {
    const since = new Date(before?.failingSince ?? now);
    return after(since, OUTAGE.deadAfterMs) <= now ? { kind: "dead", why } : { kind: "down" };
  }
  const isGone = reading.code === "TOO_MANY_REDIRECTS" || reading.details === 404 || reading.details === 410;
  return { kind: isGone ? "dead" : "unreadable", why };
}

/** What is kept of a sight, and when the page is read next. A page that could not be read stays what it was. */
export function afterSight(sight: Sight, before: Rereading | null, now: Date): { reread: Rereading; rereadAt: Date } {
  const { seen, lost, failingSince } = before ?? {};
  const states: Record<Sight["kind"], Rereading> = {
    intact: { seen: now.toISOString() },
    changed: { seen, lost: "quote" },
    dead: { seen, lost: "page", failingSince },
    unreadable: { seen, lost },
    down: { seen, lost, failingSince: failingSince ?? now.toISOString() },
  };
  return { reread: states[sight.kind], rereadAt: after(now, sight.kind === "down" ? OUTAGE.everyMs : REREAD_MS) };
}
