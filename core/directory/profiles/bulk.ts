import { and, eq, gt, isNotNull, lte, not, or, type SQL, sql } from "drizzle-orm";
import { contacts, listings, type Organisation, organisations } from "../../../d1/schema/directory.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import type { Sweep } from "../../base/parts.ts";
import { newChange, PUBLISHER, TAKEDOWN } from "../../publish/queue.ts";
import { MAX_CHANGES } from "../../publish/selection.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { voidSuggestions } from "../../suggestions/approval.ts";
import { inDoubt } from "../organisations/duplicates.ts";
import { DETAILS, onlyIfUnchanged } from "../organisations/record.ts";
import { onlyIfPathsFree, withReadablePaths } from "./addresses.ts";
import {
  asOnRecord,
  type Draftable,
  firstProfile,
  type Listing,
  listingsOf,
  PROFILE,
  REMOVED_ORGANISATION,
  removalMarks,
} from "./publish.ts";
import { privacyRefusal, unpublished } from "./revision.ts";

const READ_AT_ONCE = 2000;

/** The organisations that have never had a profile. */
export function unlisted({ store }: Context): SQL {
  return not(store.exists(listings, eq(listings.id, organisations.id)));
}

/** An import names an organisation after its contact where a row has no other name. It may outlast their move to another. */
export function namedAfterContact({ store }: Context): SQL {
  const people = store.select(contacts, contacts.person, isNotNull(contacts.person));
  return sql`(${organisations.name} in ${people} or ${organisations.name} in ${store.select(contacts, contacts.email)})`;
}

/** Narrows the search for listed organisations whose record is ahead of the site. `unpublished` decides. */
export function mayDiffer({ store, settings }: Context): SQL {
  const own = Object.entries(settings.directory.fields).flatMap(([name, field]) => (field.public ? name : []));
  const differs = or(
    ...DETAILS.map((field) => sql`${organisations[field]} is not ${listings.page} ->> ${field}`),
    sql`${organisations.formerPaths} != coalesce(${listings.page} -> 'formerPaths', '[]')`,
    sql`exists (select 1 from json_each(${JSON.stringify(own)}) as own
      where ${organisations.fields} -> own.value is not ${listings.page} -> 'fields' -> own.value)`,
  );
  return store.exists(listings, and(eq(listings.id, organisations.id), eq(listings.state, "listed"), differs));
}

type NextRevision = (record: Organisation, listing: Listing | undefined) => Draftable | undefined;

/** Gives the revision that would bring the site in step with a record, if there is one and it may be public. */
async function nextRevisions(ctx: Context): Promise<NextRevision> {
  const buried = new Set([
    ...(await ctx.tombstones.list(TAKEDOWN)),
    ...(await ctx.tombstones.list(REMOVED_ORGANISATION)),
  ]);
  return (record, listing) => {
    if (
      listing &&
      (listing.state !== "listed" || unpublished(record, listing.page, ctx.settings.directory.fields).length === 0)
    )
      return undefined;
    const profile = listing ?? firstProfile(ctx, record, "person");
    const made = { updated: ctx.now().toISOString(), by: "person" } as const;
    const page = { ...profile.page, ...asOnRecord(ctx, record, profile.page), ...made };
    const marks = [profile.path, ...(listing ? [record.id] : removalMarks(record))];
    if (marks.some((mark) => buried.has(mark)) || privacyRefusal(page)) return undefined;
    return { id: record.id, path: profile.path, revision: profile.revision + 1, page };
  };
}

/** Marks for publishing those of these organisations that may be. `passedOver` counts the others. */
export async function chooseToPublish(
  ctx: Context,
  where: SQL | undefined,
): Promise<{ chosen: number; passedOver: number; writes: Write }> {
  const nextOf = await nextRevisions(ctx);
  const result = { chosen: 0, passedOver: 0, writes: [] as Write[] };
  for (let last: number | undefined = 0; last !== undefined; ) {
    const selection = {
      where: and(where, gt(organisations.seq, last)),
      orderBy: organisations.seq,
      limit: READ_AT_ONCE,
    };
    const some: Organisation[] = await ctx.store.all(organisations, selection);
    const listed = await listingsOf(ctx, some);
    const ids = some.filter((record) => nextOf(record, listed.get(record.id))).map(({ id }) => id);
    result.chosen += ids.length;
    result.passedOver += some.length - ids.length;
    result.writes.push(ctx.store.update(organisations, { listAt: ctx.now() }, among(organisations.id, ids)));
    last = some[READ_AT_ONCE - 1]?.seq;
  }
  return result;
}

/** Publishes the records that a person has chosen, a release's worth at a time. */
export const listingSweep: Sweep = {
  due: organisations.listAt,
  async advance(ctx) {
    const { store } = ctx;
    const due = await store.all(organisations, { where: lte(organisations.listAt, ctx.now()), limit: MAX_CHANGES });
    const ids = due.map(({ id }) => id);
    const [listed, nextOf, doubtful] = await Promise.all([
      listingsOf(ctx, due),
      nextRevisions(ctx),
      store.all(organisations, {
        where: and(among(organisations.id, ids), unlisted(ctx), inDoubt(ctx, organisations.id)),
      }),
    ]);
    const revised = due
      .filter(({ id }) => !doubtful.some((one) => one.id === id))
      .flatMap((record) => nextOf(record, listed.get(record.id)) ?? []);
    const next = await withReadablePaths(ctx, revised, ({ id }) => !listed.has(id));
    const revisions = [...listed.values()].reduce((sum, { revision }) => sum + revision, 0);
    const asRead = sql`${store.select(listings, sql`total(${listings.revision})`, among(listings.id, ids))} = ${revisions}`;
    const paths = next.map(({ path }) => path);
    const replaced = and(among(pages.path, paths), eq(pages.takedown, false), among(pages.state, ["queued", "failed"]));
    const queued = { ...PROFILE, takedown: false, state: "queued", notBefore: ctx.now() } as const;
    return ctx.commit(
      onlyIfUnchanged(ctx, due),
      onlyIfPathsFree(ctx, next),
      onlyIf(asRead, "CHANGED", "A profile was changed meanwhile."),
      store.merge(
        listings,
        ["id"],
        next.map((profile) => ({
          ...profile,
          state: "listed" as const,
          draftedAt: profile.page.text ? ctx.now() : null,
        })),
      ),
      // `queuePage` would give each page a run of its own, and take more statements than one invocation may.
      store.update(pages, { state: "retired" }, replaced),
      store.insert(
        pages,
        next.map(({ id, path, revision, page }) => ({
          ...queued,
          path,
          revision,
          subject: id,
          change: newChange().id,
          content: JSON.stringify(page),
        })),
      ),
      store.update(organisations, { listAt: null }, among(organisations.id, ids)),
      voidSuggestions(ctx, ...next.map(({ id }) => id)),
      next.length > 0 && queueRun(ctx, PUBLISHER, newId("profiles")),
    );
  },
};
