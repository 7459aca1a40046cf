import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

export const SUPPRESSION_REASONS = ["opt-out", "complaint", "bounce", "erased", "operator", "held"] as const;

/** The values of an owner's own fields, by the field's name. */
export type OwnFields = Record<string, string | number | string[]>;

/** The one record of an organisation. Its id is random, or comes from an export. */
export const organisations = sqliteTable(
  "organisations",
  {
    ...owned,
    id: text().notNull(),
    name: text().notNull(),
    website: text(),
    category: text(),
    city: text(),
    description: text(),
    /** The full text of its profile. */
    text: text(),
    fields: text(JSON_TEXT).$type<OwnFields>().notNull().default({}),
    formerNames: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    /** Paths on the site that redirect to its profile. */
    formerPaths: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    /** The hashes of the values that an edit or a merge has replaced. An import does not bring those back. */
    corrected: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    /** The upload that named it last. Two rows of one file that contradict each other are two organisations. */
    importedIn: text(),
    /** Counts the changes. 0 in a row of an older format, until it has been upgraded. */
    version: integer().notNull().default(0),
    /** Due in a row of an older format, whether a migration or a restore has brought it. Null in all others. */
    upgradeAt: integer(TIME).default(sql`0`),
    addedAt: integer(TIME),
    /** Set while it waits to be published with many others. */
    listAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("organisations_id").on(t.ownerId, t.id),
    index("organisations_owner").on(t.ownerId),
    index("organisations_added").on(t.ownerId, t.addedAt),
    index("organisations_list").on(t.ownerId, t.listAt).where(sql`list_at is not null`),
    index("organisations_upgrade").on(t.ownerId, t.upgradeAt).where(sql`upgrade_at is not null`),
  ],
);

/** An index of organisations by the names, websites and ids that they have or had. */
export const organisationKeys = sqliteTable(
  "organisation_keys",
  { ...owned, key: text().notNull(), organisationId: text().notNull() },
  (t) => [uniqueIndex("organisation_keys_key").on(t.ownerId, t.key, t.organisationId)],
);

/** Two organisations that may be one, the lower id first. The row stays once a person has said that they are not. */
export const possibleDuplicates = sqliteTable(
  "possible_duplicates",
  {
    ...owned,
    first: text().notNull(),
    second: text().notNull(),
    apart: integer(FLAG).notNull().default(false),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("possible_duplicates_pair").on(t.ownerId, t.first, t.second),
    index("possible_duplicates_second").on(t.ownerId, t.second),
    index("possible_duplicates_open").on(t.ownerId, t.apart),
  ],
);

/** The revision of an organisation's record that the site shows. An import changes the record, and never this. */
export const listings = sqliteTable(
  "listings",
  {
    ...owned,
    /** The organisation's. */
    id: text().notNull(),
    path: text().notNull(),
    /** A rollback withdraws. `removed` is for good. */
    state: text({ enum: ["listed", "withdrawn", "removed"] }).notNull(),
    revision: integer().notNull(),
    page: text(JSON_TEXT).notNull(),
    /** The image that the page shows, and that anybody may therefore fetch. */
    logo: text(),
    /** Null while the agent has yet to draft a full text. */
    draftedAt: integer(TIME),
    /** Why its draft came to nothing. */
    draftNote: text(),
  },
  (t) => [
    uniqueIndex("listings_id").on(t.ownerId, t.id),
    uniqueIndex("listings_path").on(t.ownerId, t.path),
    index("listings_undrafted").on(t.ownerId, t.state, t.draftedAt),
    index("listings_with_website").on(t.ownerId, t.state).where(sql`page ->> 'website' is not null`),
    index("listings_logo").on(t.ownerId, t.logo).where(sql`logo is not null`),
  ],
);

export const contacts = sqliteTable(
  "contacts",
  {
    ...owned,
    id: text().notNull(),
    organisationId: text().notNull(),
    email: text().notNull(),
    /** The address as the suppression list knows it. */
    addressHash: text().notNull(),
    person: text(),
    country: text(),
    language: text(),
    form: text({ enum: ["formal", "informal"] }),
    /** Why we may write to them. Not stated counts as `none`. */
    basis: text({ enum: ["consent", "customer", "editorial", "none"] }),
    obtainedFrom: text(),
    obtainedAt: text(),
    /** An import's further columns, by heading. Nobody has said what they hold, so they go when the person is erased. */
    extras: text(JSON_TEXT).$type<OwnFields>().notNull().default({}),
    /** Outreach mails that were handed to a transport. */
    attempts: integer().notNull().default(0),
    lastMailAt: integer(TIME),
    repliedAt: integer(TIME),
    /** Outreach passes them over until then, since a mail to them is being written or waits to go. */
    heldUntil: integer(TIME),
    /** When the transcripts of the runs that wrote to them are deleted. */
    purgeAt: integer(TIME),
    trashedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("contacts_id").on(t.ownerId, t.id),
    index("contacts_owner").on(t.ownerId),
    index("contacts_organisation").on(t.ownerId, t.organisationId),
    index("contacts_unanswered").on(t.ownerId, t.attempts).where(sql`replied_at is null`),
    index("contacts_purge").on(t.ownerId, t.purgeAt).where(sql`purge_at is not null`),
  ],
);

export const suppressions = sqliteTable(
  "suppressions",
  {
    ...owned,
    kind: text({ enum: ["address", "domain"] }).notNull(),
    /** An address's hash, or a domain. */
    key: text().notNull(),
    reason: text({ enum: SUPPRESSION_REASONS }).notNull(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("suppressions_key").on(t.ownerId, t.key),
    index("suppressions_kind").on(t.ownerId, t.kind),
    index("suppressions_owner").on(t.ownerId),
  ],
);

/** Something that an erasure has left. Its words hold neither the address nor the name. */
export interface Remainder {
  what: string;
  /** It `needs` a person, or `waits` to go by itself, or is `kept` for good. */
  state: "needs" | "waits" | "kept";
  /** The cockpit's page for it. */
  page?: string;
  /** It stands for every row that has one of these ids. */
  covers?: string[];
  action?: { label: string; operation: string; input: Record<string, string | boolean> };
}

/** How far an erasure has searched the bucket. */
export interface FileSearch {
  /** The last key that was looked at, while a search is under way. */
  after: string | null;
  /** Files from before this time were read by an earlier search. */
  since: number;
  /** When this search began, and the time of the newest file that it has seen. */
  began: number;
  newest: number;
  /** The files that name them and are not the erasure's to change. */
  hits: string[];
}

/** One erasure and its report. No restore takes it back. */
export const erasures = sqliteTable(
  "erasures",
  {
    ...owned,
    /** The hash of the address, or the id of an organisation. */
    id: text().notNull(),
    /** The address and the names, encrypted, for as long as they have to be looked for. */
    sealed: text(),
    /** The ids of what was theirs. */
    subjects: text(JSON_TEXT).$type<string[]>().notNull(),
    /** A person has asked for the name to be replaced in other people's matters too. */
    replacesName: integer(FLAG).notNull(),
    search: text(JSON_TEXT).$type<FileSearch>().notNull(),
    /** Counts, by what was counted. */
    removed: text(JSON_TEXT).$type<Record<string, number>>().notNull(),
    remains: text(JSON_TEXT).$type<Remainder[]>().notNull(),
    erasedAt: integer(TIME).notNull(),
    /** When it last removed something. A backup from before may hold that. */
    removedAt: integer(TIME).notNull(),
    /** By then, whatever was under way at that time has ended. */
    settledAt: integer(TIME).notNull(),
    dueAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("erasures_id").on(t.ownerId, t.id),
    index("erasures_owner").on(t.ownerId),
    index("erasures_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

export type Erasure = typeof erasures.$inferSelect;
export type Organisation = typeof organisations.$inferSelect;
export type PossibleDuplicate = typeof possibleDuplicates.$inferSelect;
export type Contact = typeof contacts.$inferSelect;
export type Suppression = typeof suppressions.$inferSelect;
