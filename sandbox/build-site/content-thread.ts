import { writeFile } from "node:fs/promises";
import { parentPort, workerData } from "node:worker_threads";
import type { BuildJob, BuildResult } from "../../core/publish/snapshot-format.ts";
import { EDITION_FILE, type Edition } from "../../site/src/edition-format.ts";
import { fragmentsFor, indexPages } from "./index-pages.ts";
import { readSnapshot } from "./read-snapshot.ts";

// Renders the snapshot while Astro bundles the templates, and indexes it while Astro writes the pages.

/** The thread's one message. Without problems, the edition is in its file by then. */
export interface Content extends Pick<Edition, "site" | "redirects">, Pick<BuildResult, "problems"> {
  /** Whether the thread goes on to write a search index. */
  indexed: boolean;
}

const { maxFiles }: BuildJob = workerData;
const { edition, searchable, problems } = await readSnapshot("snapshot.ndjson");
const { site, redirects, reports } = edition;
const indexed = problems.length === 0 && searchable.length > 0;
await writeFile(EDITION_FILE, JSON.stringify(edition));
parentPort?.postMessage({ site, redirects, problems, indexed } satisfies Content);
if (indexed) await indexPages(searchable, site.language, fragmentsFor(searchable.length + reports.length, maxFiles));
