import { isDeepStrictEqual } from "node:util";
import type { Contact } from "../../../d1/schema/directory.ts";
import type { DeclaredFields } from "../../base/settings/public.ts";
import type { GoodRow } from "../files/read-contacts.ts";
import type { Candidates, Stored } from "../organisations/candidates.ts";
import type { Pair } from "../organisations/duplicates.ts";
import { keysOf, plainName } from "../organisations/identity.ts";
import type { Sought } from "../organisations/match.ts";
import { combined } from "../organisations/merge.ts";
import { newOrganisation } from "../organisations/record.ts";
import { updatedBy } from "./update.ts";

/** Where a contact is, as stored or as an earlier row has left it. */
export type Placement = Pick<Contact, "organisationId" | "person">;

interface Directory {
  candidates: Candidates;
  /** By address. */
  placements: Map<string, Placement>;
  /** Each category by its lower case. */
  categories: Map<string, string>;
  declared: DeclaredFields;
  now: Date;
  nextId: () => string;
}

export interface ImportPlan {
  /** The organisations that the rows mean. */
  met: Set<Stored>;
  changed: Set<Stored>;
  added: number;
  /** Those that were only named after a contact, each with the organisation that the contact turns out to be of. */
  absorbed: Pair[];
  questions: Pair[];
  /** Those without a profile that the file says were removed. */
  removed: Set<Stored>;
  notes: { row: number; note: string }[];
}

export function soughtBy(row: GoodRow, contactAt?: Sought["contactAt"]): Sought {
  const { organisationId: id, name, city, website, unnamed, formerNames } = row;
  return { id, name, city, website, unnamed, formerNames, contactAt };
}

function isNamedAfter({ record }: Stored, names: (string | null | undefined)[]): boolean {
  return names.some((name) => name && plainName(name) === plainName(record.name));
}

function addOrganisation(row: GoodRow, { candidates, now, nextId }: Directory, idIsFree: boolean): Stored {
  const record = newOrganisation(row.name, now, (idIsFree && row.organisationId) || nextId());
  const added = { record, contacts: 0, listing: null, formerIds: [], inThisFile: false, removed: false };
  candidates.index(added, []);
  return added;
}

/** A contact goes to the organisation of the first row that has their address. */
function moveContact(
  row: GoodRow,
  from: Stored | undefined,
  to: Stored,
  personal: boolean,
  directory: Directory,
  plan: ImportPlan,
): void {
  if (!row.email) return;
  const person = row.person ?? directory.placements.get(row.email)?.person ?? null;
  const stays = from && from !== to && from.inThisFile && !personal;
  directory.placements.set(row.email, { organisationId: (stays ? from : to).record.id, person });
  if (from === to) return;
  if (stays) {
    plan.notes.push({
      row: row.row,
      note: `${row.email} stays the contact of ${from.record.name}, which the file names first.`,
    });
    return;
  }
  to.contacts++;
  if (!from || --from.contacts > 0) return;
  if (!personal || from.listing) {
    plan.questions.push([from.record.id, to.record.id]);
    return;
  }
  const { formerNames, corrected } = to.record;
  to.record = { ...combined(to.record, from.record), formerNames, corrected };
  plan.changed.add(to).delete(from);
  plan.absorbed.push([from.record.id, to.record.id]);
  directory.candidates.remove(from.record.id);
}

function placeRow(given: GoodRow, directory: Directory, plan: ImportPlan): void {
  const { candidates, placements, categories, declared } = directory;
  const lower = given.category?.toLowerCase();
  if (lower && given.category && !categories.has(lower)) categories.set(lower, given.category);
  const row = { ...given, category: categories.get(lower ?? "") ?? null };
  const note = (text: string) => plan.notes.push({ row: row.row, note: text });

  const placed = placements.get(row.email ?? "");
  const from = placed && candidates.get(placed.organisationId);
  const personal =
    from !== undefined && from.contacts === 1 && isNamedAfter(from, [row.email, placed?.person, row.person]);
  const { same, maybe } = candidates.match(soughtBy(row, from && { id: from.record.id, personal }));
  const idIsFree = !candidates.get(row.organisationId ?? "") && maybe.every(({ formerIds }) => formerIds.length === 0);
  const one = same ?? addOrganisation(row, directory, idIsFree);
  const before = one.record;
  const { record, kept } = updatedBy(row, before, {
    declared,
    personal: personal && one === from,
    ownPath: one.listing?.path,
  });
  if (!same || !isDeepStrictEqual(record, before)) {
    one.record = record;
    plan.changed.add(one);
    candidates.index(one, keysOf(record));
  }
  if (row.organisationId && row.organisationId !== record.id && idIsFree) candidates.index(one, [row.organisationId]);
  moveContact(row, from, one, personal, directory, plan);
  one.inThisFile = true;
  plan.met.add(one);
  plan.added += Number(!same);

  const others = maybe.filter((other) => candidates.get(other.record.id));
  plan.questions.push(...others.map((other): Pair => [record.id, other.record.id]));
  if (others[0]) note(`${record.name} may be the same as ${others[0].record.name}. Merge them or keep them apart.`);
  if (same && plainName(before.name) !== plainName(record.name) && !personal)
    note(`${before.name} is now called ${record.name}.`);
  if (before.city && plainName(before.city) !== plainName(record.city ?? ""))
    note(`${record.name} moves from ${before.city} to ${record.city}.`);
  if (kept.length > 0) note(`${record.name} keeps its corrected ${kept.join(", ")}.`);
  if (row.removed && !one.listing) plan.removed.add(one);
  if (row.removed && one.listing && !one.removed) note(`${record.name} has a profile, and an import removes none.`);
}

/** Row by row, so that each sees what those before it have done. */
export function planImport(rows: GoodRow[], directory: Directory): ImportPlan {
  const plan: ImportPlan = {
    met: new Set(),
    changed: new Set(),
    added: 0,
    absorbed: [],
    questions: [],
    removed: new Set(),
    notes: [],
  };
  for (const row of rows) placeRow(row, directory, plan);
  const isThere = (id: string) => directory.candidates.get(id) !== undefined;
  return { ...plan, questions: plan.questions.filter((pair) => pair.every(isThere)) };
}
