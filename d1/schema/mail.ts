import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

/** The purpose of the mail that tells somebody of a mention, under the name that is stored and that the API shows. */
export const MENTION_MAIL = "announcement";
export const PURPOSES = ["outreach", "reply", "manual", "interview", MENTION_MAIL, "operator", "test"] as const;
export const TRANSPORTS = ["cloudflare", "resend", "smtp"] as const;
export const MAIL_CLASSES = [
  "positive",
  "answers",
  "question",
  "correction",
  "listing",
  "later",
  "referral",
  "decline",
  "unsubscribe",
  "privacy",
  "legal",
  "press",
  "spam",
] as const;
/** `stored` is not yet sorted, `waiting` waits for the model, `person` for a person, and `machine` is never answered. */
export const INBOUND_STATES = ["stored", "waiting", "person", "handled", "machine", "duplicate"] as const;

interface AttachmentNote {
  filename: string | null;
  contentType: string;
}

/** One conversation with one address. */
export const threads = sqliteTable(
  "threads",
  {
    ...owned,
    id: text().notNull(),
    address: text().notNull(),
    /** The purpose of the mail that began it, or `stranger` if they wrote first. */
    origin: text({ enum: [...PURPOSES, "stranger"] }).notNull(),
    /** The id of what it is about, for the area that began it. */
    about: text("matter"),
    subject: text().notNull(),
    takenOver: integer(FLAG).notNull().default(false),
    /** When a person last wrote in it from outside. */
    heardAt: integer(TIME),
    /** The day from which they have asked to be asked again. Null once that mail has gone. */
    askAgainOn: text(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("threads_id").on(t.ownerId, t.id),
    index("threads_owner").on(t.ownerId),
    index("threads_address").on(t.ownerId, t.address),
    index("threads_origin").on(t.ownerId, t.origin),
    index("threads_ask_again").on(t.ownerId, t.askAgainOn).where(sql`ask_again_on is not null`),
  ],
);

export const inboundMails = sqliteTable(
  "inbound_mails",
  {
    ...owned,
    id: text().notNull(),
    state: text({ enum: INBOUND_STATES }).notNull(),
    /** Null where the door does not tell. */
    envelopeFrom: text(),
    envelopeTo: text().notNull(),
    receivedAt: integer(TIME).notNull(),
    sortings: integer().notNull().default(0),
    dueAt: integer(TIME),
    /** When the raw mail and its transcripts are deleted. Null once they have been. */
    purgeAt: integer(TIME),

    kind: text(),
    threadId: text(),
    sender: text(),
    /** It came to a signed reply address. */
    proven: integer(FLAG).notNull().default(false),
    /** The same for two deliveries of one mail. */
    fingerprint: text(),
    messageId: text(),
    references: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    subject: text().notNull().default(""),
    text: text().notNull().default(""),
    attachments: text(JSON_TEXT).$type<AttachmentNote[]>().notNull().default([]),
    /** The addresses and ids in the raw mail's headers and text, quoted history included. */
    mentions: text(JSON_TEXT).$type<string[]>(),
    class: text({ enum: MAIL_CLASSES }),
  },
  (t) => [
    uniqueIndex("inbound_id").on(t.ownerId, t.id),
    index("inbound_owner").on(t.ownerId),
    index("inbound_state").on(t.ownerId, t.state),
    index("inbound_received").on(t.ownerId, t.kind, t.receivedAt),
    index("inbound_thread").on(t.ownerId, t.threadId),
    index("inbound_sender").on(t.ownerId, t.sender),
    index("inbound_fingerprint").on(t.ownerId, t.fingerprint),
    index("inbound_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
    index("inbound_purge").on(t.ownerId, t.purgeAt).where(sql`purge_at is not null`),
  ],
);

/** What a mail says. Whether it has gone, and why not, is in its outbox row. */
export const outboundMails = sqliteTable(
  "outbound_mails",
  {
    ...owned,
    id: text().notNull(),
    state: text({ enum: ["draft", "rejected", "queued"] }).notNull(),
    purpose: text({ enum: PURPOSES }).notNull(),
    threadId: text(),
    recipient: text().notNull(),
    subject: text().notNull(),
    text: text().notNull(),
    language: text().notNull(),
    /** The name of an outreach mail's template. Null in those from before that was recorded. */
    template: text(),
    /** The ids of the mails that it answers, oldest first. */
    references: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    approved: integer(FLAG).notNull().default(false),
    /** Its recipient has just asked for it and is waiting, so it is timed as a reply, and goes in a thread that was taken over. */
    askedFor: integer(FLAG).notNull().default(false),
    createdAt: integer(TIME).notNull(),

    transport: text({ enum: TRANSPORTS }),
    /** When it took its place under the caps, just before it was handed over. */
    claimedAt: integer(TIME),
    sentAt: integer(TIME),
    providerId: text(),
    /** From mild to grave. After a permanent bounce the address may still exist; after a hard one it does not. */
    trouble: text({ enum: ["soft-bounce", "permanent-bounce", "hard-bounce", "complaint"] }),
  },
  (t) => [
    uniqueIndex("outbound_id").on(t.ownerId, t.id),
    index("outbound_owner").on(t.ownerId),
    index("outbound_state").on(t.ownerId, t.state),
    index("outbound_purpose").on(t.ownerId, t.state, t.purpose),
    index("outbound_thread").on(t.ownerId, t.threadId),
    index("outbound_provider").on(t.ownerId, t.providerId),
    index("outbound_claimed").on(t.ownerId, t.purpose, t.claimedAt),
  ],
);

export type Purpose = (typeof PURPOSES)[number];
export type TransportName = (typeof TRANSPORTS)[number];
export type MailClass = (typeof MAIL_CLASSES)[number];
export type Thread = typeof threads.$inferSelect;
export type InboundMail = typeof inboundMails.$inferSelect;
export type OutboundMail = typeof outboundMails.$inferSelect;
