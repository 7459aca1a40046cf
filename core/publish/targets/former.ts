import { and, desc, eq, gte, isNotNull, isNull, lt, or } from "drizzle-orm";
import { pages, releases, targets } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { ownerOf } from "../../governance/owners.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import { type Destination, storedDestination } from "./destination.ts";

interface Former {
  name: string;
  kind: Destination["kind"];
  /** The number of the last release that went live there. */
  last: number;
}

function nameOf(destination: Destination, project: string): string {
  if (destination.kind === "pages") return `the Pages project ${project}`;
  return destination.kind === "git" ? `the repository ${destination.repository}` : destination.siteUrl;
}

async function formerTargets(ctx: Context): Promise<Former[]> {
  const rows = await ctx.store.all(targets, { orderBy: targets.seq });
  if (rows.length === 0) return [];
  const { pagesProject } = await ownerOf(ctx);
  const formers = new Map<string, Former>();
  let [used, since]: [Destination, Date] = [{ kind: "pages" }, new Date(0)];
  for (const { destination, createdAt } of rows) {
    const meanwhile = and(gte(releases.createdAt, since), lt(releases.createdAt, createdAt));
    const last = await ctx.store.one(releases, and(eq(releases.state, "live"), meanwhile), desc(releases.seq));
    const name = nameOf(used, pagesProject);
    if (last) formers.set(name, { name, kind: used.kind, last: last.number });
    [used, since] = [storedDestination(destination), createdAt];
  }
  formers.delete(nameOf(used, pagesProject));
  return [...formers.values()];
}

/** For each of these paths, the earlier targets that had it when they were left. No release reaches them. */
export async function leftAt(ctx: Context, paths: string[]): Promise<Map<string, string>> {
  const formers = await formerTargets(ctx);
  if (formers.length === 0) return new Map();
  const { path, kind, liveFrom, liveUntil, content, state } = pages;
  // An erasure empties a version, which then differs from a removal only by having been live.
  const isVersion = or(isNotNull(content), isNotNull(liveUntil), eq(state, "live"));
  const where = and(among(path, paths), isNotNull(liveFrom), isVersion);
  const versions = await ctx.store.pick(pages, { path, kind, liveFrom, liveUntil }, { where });
  const portable = ctx.parts("portables").map((one) => one.kind);
  const holds = (former: Former, version: (typeof versions)[number]) =>
    (former.kind === "pages" || portable.includes(version.kind)) &&
    Number(version.liveFrom) <= former.last &&
    former.last < (version.liveUntil ?? Infinity);
  const list = new Intl.ListFormat("en");
  return new Map(
    [...Map.groupBy(versions, (version) => version.path)].flatMap(([address, own]) => {
      const names = formers.filter((former) => own.some((version) => holds(former, version))).map(({ name }) => name);
      return names.length > 0 ? [[address, list.format(names)]] : [];
    }),
  );
}

/** Tells a person of each queued takedown whose page an earlier target still shows. */
export async function reportLeftBehind(ctx: Context): Promise<void> {
  const where = and(eq(pages.state, "queued"), eq(pages.takedown, true), isNull(pages.content), eq(pages.failures, 0));
  const leaving = await ctx.store.pick(pages, { path: pages.path, change: pages.change }, { where });
  if (leaving.length === 0) return;
  const paths = leaving.map(({ path }) => path);
  const left = await leftAt(ctx, paths);
  const troubles = leaving
    .filter(({ path }) => left.has(path))
    .map(({ path, change }) =>
      reportTrouble(ctx, {
        kind: "former-target",
        subject: change,
        title: `A page that was taken down is still at ${left.get(path)}`,
        detail: `${path} was published there before the target was changed.`,
        cure: "Remove it there yourself, or delete that site. Takedowns reach only the present target.",
      }),
    );
  if (troubles.length > 0) await ctx.commit(troubles);
}
