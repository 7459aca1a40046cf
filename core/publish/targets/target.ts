import type { OutboxRow } from "../../../d1/schema/outbox.ts";
import type { Page, Release } from "../../../d1/schema/publish.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { Failure } from "../selection.ts";
import type { SnapshotHead } from "../snapshot-format.ts";

/** What the host made of a deployment. */
export interface HostBuild {
  /** Set once the host has given up on it. */
  failure?: Failure;
  log(): Promise<string>;
}

/** One owner's way to their site. Order, setbacks, takedowns, rollback and the live check are the publisher's, whatever the target. */
export interface Target {
  kind: Release["target"];
  /** Whether each release replaces the whole site. Otherwise it changes single articles of a site that is somebody else's. */
  wholeSite: boolean;
  changesAtOnce: number;
  /** How long a deployed release may take to be served. */
  serveWithinMs: number;
  /** Whatever must exist before a release. */
  prepare?(run: Run): Promise<Refusal | undefined>;
  /** Stores what a release needs, before its row is written. */
  freeze?(head: Pick<SnapshotHead, "release" | "site">, items: Page[]): Promise<void>;
  /** Puts the release's one deployment in the outbox. Gives what to blame in case none comes of it. */
  queue(release: Release, run: Run): Promise<Failure | undefined>;
  /** Whether the site says that it holds this release. */
  shows(release: Release, siteUrl: string): Promise<boolean>;
  /** Has the host delete its earlier copies of the site, once it serves a takedown. Gives the outbox row of that. */
  purge?(release: Release): Promise<OutboxRow>;
  hostBuild?(deploy: OutboxRow, items: Page[]): Promise<HostBuild | undefined>;
}
