import { and, eq, isNotNull, not } from "drizzle-orm";
import {
  type Contact,
  contacts,
  listings,
  organisationKeys,
  organisations,
  suppressions,
} from "../../../d1/schema/directory.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { contactIdOf } from "../contacts.ts";
import type { GoodRow } from "../files/read-contacts.ts";
import { readCandidates } from "../organisations/candidates.ts";
import { askAbout } from "../organisations/duplicates.ts";
import { absorb } from "../organisations/merge.ts";
import { rowOf } from "../organisations/record.ts";
import { firstProfile } from "../profiles/publish.ts";
import { addressHash, FINAL_REASONS } from "../suppression.ts";
import { countEarlierMail } from "./earlier-mail.ts";
import { type ImportPlan, type Placement, planImport, soughtBy } from "./plan.ts";
import { fieldsOf, withFields } from "./update.ts";

type Addressed = GoodRow & { email: string };

/** Ids that count up from a random one. Scattered, each would cost a page of two indexes to be written. */
function idsInOrder(): () => string {
  let last = BigInt(`0x${newId("").slice(1)}`);
  return () => `org_${BigInt.asUintN(64, ++last).toString(16).padStart(16, "0")}`;
}

/** A day is taken as its noon. What is known of that day or a later one stays. */
function laterDay(day: string | null, known: Date | null | undefined): Date | null {
  return day && day > (known?.toISOString().slice(0, 10) ?? "") ? new Date(`${day}T12:00Z`) : null;
}

function contactWrites(ctx: Context, rows: Addressed[], stored: Contact[], placements: Map<string, Placement>): Write {
  const declared = ctx.settings.directory.fields;
  const known = new Map<string, Pick<Contact, "extras" | "attempts" | "lastMailAt" | "repliedAt">>(
    stored.map((contact) => [contact.email, contact]),
  );
  const all = rows.map((row) => {
    const { email, person, country, language, form, basis, obtainedFrom, obtainedAt } = row;
    const before = known.get(email) ?? { extras: {}, attempts: 0, lastMailAt: null, repliedAt: null };
    const { own, extras: added } = fieldsOf(row, declared);
    const extras = withFields(before.extras, added, own, declared);
    const history = {
      attempts: Math.max(before.attempts, row.attempts ?? 0),
      lastMailAt: laterDay(row.lastContact, before.lastMailAt) ?? before.lastMailAt,
      repliedAt: before.repliedAt ?? laterDay(row.repliedAt, null),
    };
    known.set(email, { extras, ...history });
    const organisationId = placements.get(email)?.organisationId ?? "";
    const keys = { id: contactIdOf(ctx, email), organisationId, addressHash: addressHash(ctx, email), email };
    const grown = (["attempts", "lastMailAt", "repliedAt"] as const).some((field) => history[field] !== before[field]);
    const details = { ...keys, person, country, language, form, basis, obtainedFrom, obtainedAt, extras };
    return { details, history: grown ? [{ ...keys, ...history }] : [] };
  });
  return [
    ctx.store.merge(
      contacts,
      ["id"],
      all.map(({ details }) => details),
    ),
    // Apart from the rest, so that a mail that goes meanwhile is not forgotten by a row that says nothing new.
    ctx.store.merge(
      contacts,
      ["id"],
      all.flatMap(({ history }) => history),
    ),
  ];
}

/** A reason that can be lifted never takes the place of another. */
function blockWrites(ctx: Context, rows: Addressed[]): Write {
  const blocks = rows.flatMap(({ email, blocked }) =>
    blocked ? [{ kind: "address", key: addressHash(ctx, email), reason: blocked, createdAt: ctx.now() } as const] : [],
  );
  const optedOut = blocks.flatMap(({ key, reason }) => (reason === "opt-out" ? key : []));
  const liftable = and(among(suppressions.key, optedOut), not(among(suppressions.reason, FINAL_REASONS)));
  return [
    ctx.store.insert(suppressions, blocks),
    optedOut.length > 0 && ctx.store.update(suppressions, { reason: "opt-out" }, liftable),
  ];
}

function organisationWrites(ctx: Context, plan: ImportPlan, file: string | undefined): Write {
  const { store } = ctx;
  const withIds = (some: Iterable<{ record: { id: string } }>) =>
    among(
      organisations.id,
      Array.from(some, ({ record }) => record.id),
    );
  const importedIn = file ?? null;
  return [
    store.merge(
      organisations,
      ["id"],
      Array.from(plan.changed, ({ record }) => ({ ...rowOf(record), importedIn })),
    ),
    // What a person chose to publish was the record as it was then.
    store.update(organisations, { listAt: null }, and(isNotNull(organisations.listAt), withIds(plan.changed))),
    file !== undefined && store.update(organisations, { importedIn }, withIds(plan.met.difference(plan.changed))),
    store.insert(
      listings,
      Array.from(plan.removed, ({ record }) => ({
        ...firstProfile(ctx, record),
        revision: 1,
        state: "removed" as const,
      })),
    ),
  ];
}

interface Source {
  /** The upload that the rows come from. */
  file?: string;
  /** As `categoriesOf` gave them. New ones are added. */
  categories: Map<string, string>;
}

/** Adds or updates what these rows say, in three queries and one batch. The batch fails if what was read has changed. */
export async function storeRows(
  ctx: Context,
  rows: GoodRow[],
  { file, categories }: Source,
): Promise<Pick<ImportPlan, "added" | "notes"> & { newContacts: number; writes: Write }> {
  const { store } = ctx;
  const addressed = rows.filter((row): row is Addressed => row.email !== null);
  const emails = [...new Set(addressed.map(({ email }) => email))];
  const stored = await store.all(contacts, {
    where: among(
      contacts.id,
      emails.map((email) => contactIdOf(ctx, email)),
    ),
  });
  const placements = new Map<string, Placement>(stored.map((contact) => [contact.email, contact]));
  const sought = rows.map((row) => {
    const id = placements.get(row.email ?? "")?.organisationId;
    return soughtBy(row, id ? { id, personal: false } : undefined);
  });
  const { candidates, unchanged } = await readCandidates(ctx, sought, file);
  const declared = ctx.settings.directory.fields;
  const plan = planImport(rows, { candidates, placements, categories, declared, now: ctx.now(), nextId: idsInOrder() });

  const hashes = emails.map((email) => addressHash(ctx, email));
  const erased = store.exists(suppressions, and(among(suppressions.key, hashes), eq(suppressions.reason, "erased")));
  const known = new Set(stored.map(({ email }) => email));
  const newIds = emails.filter((email) => !known.has(email)).map((email) => contactIdOf(ctx, email));
  const writes = [
    unchanged,
    onlyIf(not(erased), "CHANGED", "One of these people has just been erased."),
    organisationWrites(ctx, plan, file),
    store.merge(organisationKeys, ["key", "organisationId"], candidates.newKeys),
    contactWrites(ctx, addressed, stored, placements),
    countEarlierMail(ctx, newIds),
    blockWrites(ctx, addressed),
    askAbout(ctx, plan.questions),
    plan.absorbed.map(([from, to]) => absorb(ctx, from, to)),
  ];
  return { added: plan.added, notes: plan.notes, newContacts: newIds.length, writes };
}
