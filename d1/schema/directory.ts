import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { JSON_TEXT, owned, TIME } from "./columns.ts";

export const SUPPRESSION_REASONS = ["opt-out", "complaint", "bounce", "erased", "operator", "held"] as const;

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
    addedAt: integer(TIME),
    /** Set while it waits for its basic profile. */
    listAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("organisations_id").on(t.ownerId, t.id),
    index("organisations_owner").on(t.ownerId),
    index("organisations_added").on(t.ownerId, t.addedAt),
    index("organisations_list").on(t.ownerId, t.listAt).where(sql`list_at is not null`),
  ],
);

/** An organisation's public profile. It is kept apart, so that an import changes nothing on the site. */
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

export type Organisation = typeof organisations.$inferSelect;
export type Contact = typeof contacts.$inferSelect;
export type Suppression = typeof suppressions.$inferSelect;
