import { eq, getTableColumns, sql } from "drizzle-orm";
import { contacts, listings, organisationKeys, organisations } from "../../../d1/schema/directory.ts";
import { among, type NewRow } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { keysOf } from "./identity.ts";
import { type Candidate, type Match, match, type Sought } from "./match.ts";
import { CHANGED_MEANWHILE, type OrganisationRecord, onlyIfUnchanged } from "./record.ts";

/** A key that this many have tells nothing. It takes no more, so that looking one up never reads thousands. */
const MAX_HOLDERS = 8;

export interface Stored extends Candidate {
  listing: Pick<typeof listings.$inferSelect, "state" | "path"> | null;
}

type KeyRow = NewRow<typeof organisationKeys>;

/** The part of the directory that some rows could mean, in memory. What the rows add to it counts for those after them. */
export class Candidates {
  readonly #byId = new Map<string, Stored>();
  readonly #byKey = new Map<string, Set<string>>();
  /** The keys that `index` has added. */
  readonly newKeys: KeyRow[] = [];

  constructor(stored: Stored[] = [], keys: KeyRow[] = []) {
    for (const one of stored) this.#byId.set(one.record.id, one);
    for (const { key, organisationId } of keys) this.#hold(key, organisationId);
  }

  #hold(key: string, id: string): void {
    this.#byKey.set(key, (this.#byKey.get(key) ?? new Set<string>()).add(id));
  }

  get(id: string): Stored | undefined {
    return this.#byId.get(id);
  }

  remove(id: string): void {
    this.#byId.delete(id);
  }

  /** Adds an organisation, or its further keys. */
  index(one: Stored, keys = keysOf(one.record)): void {
    const organisationId = one.record.id;
    this.#byId.set(organisationId, one);
    for (const key of keys) {
      const holders = this.#byKey.get(key);
      if (holders && (holders.has(organisationId) || holders.size >= MAX_HOLDERS)) continue;
      this.#hold(key, organisationId);
      this.newKeys.push({ key, organisationId });
    }
  }

  /** `but` is left out, for an organisation that looks for its own double. */
  match(sought: Sought, but?: string): Match<Stored> {
    const holders = (key: string) => [...(this.#byKey.get(key) ?? [])];
    const merged = sought.id ? holders(sought.id) : [];
    const ids = new Set([...keysOf(sought).flatMap(holders), ...merged, sought.id, sought.contactAt?.id]);
    const found = [...ids].flatMap((id) => (id && id !== but && this.#byId.get(id)) || []);
    for (const one of found) one.formerIds = sought.id && merged.includes(one.record.id) ? [sought.id] : [];
    return match(sought, found);
  }
}

/** Reads all that these could mean, in two queries. `unchanged` refuses a change if any of it is no longer so. */
export async function readCandidates(
  ctx: Context,
  sought: Sought[],
  file?: string,
): Promise<{ candidates: Candidates; unchanged: Write }> {
  const { store } = ctx;
  const { seq, key, organisationId } = organisationKeys;
  const isWanted = among(key, [...new Set(sought.flatMap((one) => [...keysOf(one), ...(one.id ? [one.id] : [])]))]);
  const keys = (await store.pick(organisationKeys, { seq, key, organisationId }, { where: isWanted })).sort(
    (a, b) => a.seq - b.seq,
  );
  const ids = [...keys.map((row) => row.organisationId), ...sought.flatMap(({ id, contactAt }) => [id, contactAt?.id])];
  // In a list of columns Drizzle leaves out the table's name, which a subquery needs.
  const outerId = sql`${organisations}.id`;
  const listing = sql`json_object('state', ${listings.state}, 'path', ${listings.path})`;
  const rows = await store.pick(
    organisations,
    {
      ...getTableColumns(organisations),
      contacts: store.select(contacts, sql`count(*)`, eq(contacts.organisationId, outerId)).mapWith(Number),
      listing: store.select(listings, listing, eq(listings.id, outerId)).mapWith(JSON.parse),
    },
    { where: among(organisations.id, [...new Set(ids.flatMap((id) => id ?? []))]) },
  );
  const stored = rows.map(
    ({ contacts, listing, ...record }): Stored => ({
      record,
      contacts,
      listing,
      formerIds: [],
      inThisFile: file !== undefined && record.importedIn === file,
      removed: listing?.state === "removed",
    }),
  );
  const keysNow = store.select(organisationKeys, sql`count(*)`, isWanted);
  return {
    candidates: new Candidates(stored, keys),
    unchanged: [onlyIfUnchanged(ctx, rows), onlyIf(sql`${keysNow} = ${keys.length}`, "CHANGED", CHANGED_MEANWHILE)],
  };
}

/** The stored organisations that one is, or may be. */
export async function findMatch(
  ctx: Context,
  sought: Sought,
  but?: OrganisationRecord["id"],
): Promise<Match<Stored> & { unchanged: Write }> {
  const { candidates, unchanged } = await readCandidates(ctx, [sought]);
  return { ...candidates.match(sought, but), unchanged };
}
