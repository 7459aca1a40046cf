import { eq, isNotNull, lte, not, type SQL, sql } from "drizzle-orm";
import { contacts, listings, organisations } from "../../../d1/schema/directory.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import type { Sweep } from "../../base/parts.ts";
import { newChange, PUBLISHER, TAKEDOWN } from "../../publish/queue.ts";
import { MAX_CHANGES } from "../../publish/selection.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { basicProfile, PROFILE, privacyRefusal } from "./publish.ts";

/** The organisations that have never had a profile. */
export function unlisted({ store }: Context): SQL {
  return not(store.exists(listings, eq(listings.id, organisations.id)));
}

/** An import names an organisation after its contact where a row has no other name. It may outlast their move to another. */
export function namedAfterContact({ store }: Context): SQL {
  const people = store.select(contacts, contacts.person, isNotNull(contacts.person));
  return sql`(${organisations.name} in ${people} or ${organisations.name} in ${store.select(contacts, contacts.email)})`;
}

/** Gives the organisations that a person has chosen their basic profiles, a release's worth at a time. */
export const listingSweep: Sweep = {
  due: organisations.listAt,
  async advance(ctx) {
    const { store } = ctx;
    const due = await store.all(organisations, { where: lte(organisations.listAt, ctx.now()), limit: MAX_CHANGES });
    const ids = due.map(({ id }) => id);
    const listed = await store.pick(listings, { id: listings.id }, { where: among(listings.id, ids) });
    const removed = new Set(await ctx.tombstones.list(TAKEDOWN));
    const fresh = due
      .filter(({ id }) => !listed.some((listing) => listing.id === id))
      .map((organisation) => basicProfile(ctx, organisation, "person"))
      .filter(({ path, page }) => !removed.has(path) && !privacyRefusal(page));
    const freshIds = fresh.map(({ id }) => id);
    const queued = { ...PROFILE, revision: 1, takedown: false, state: "queued", notBefore: ctx.now() } as const;
    return ctx.commit(
      onlyIf(not(store.exists(listings, among(listings.id, freshIds))), "CHANGED", "One was listed meanwhile."),
      store.insert(
        listings,
        fresh.map((profile) => ({ ...profile, revision: 1, state: "listed" as const })),
      ),
      // `queuePage` would give each page a run of its own, and take more statements than one invocation may.
      store.insert(
        pages,
        fresh.map(({ id, path, page }) => ({
          ...queued,
          path,
          subject: id,
          change: newChange().id,
          content: JSON.stringify(page),
        })),
      ),
      store.update(organisations, { listAt: null }, among(organisations.id, ids)),
      fresh.length > 0 && queueRun(ctx, PUBLISHER, newId("profiles")),
    );
  },
};
