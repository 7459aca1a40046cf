import { max, ne } from "drizzle-orm";
import { releases } from "../../d1/schema/publish.ts";
import type { Desk } from "../desk/desk.ts";

/** The snapshots and manifests of the releases that have ended. Nothing is built from them again, and they hold what was taken down. */
export async function spentReleaseFiles(desk: Desk): Promise<string[]> {
  const files = await desk.files.list("releases/");
  const [last] = await desk.store.pick(
    releases,
    { number: max(releases.number) },
    { where: ne(releases.state, "open") },
  );
  // An id starts with the number, and a snapshot is written before its release has a row.
  return files
    .map(({ key }) => key)
    .filter((key) => Number(/^releases\/r(\d+)_/.exec(key)?.[1]) <= (last?.number ?? 0));
}
