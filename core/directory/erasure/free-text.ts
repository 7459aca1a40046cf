import { and, eq, getTableName, gt, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { chatJobs, receipts } from "../../../d1/schema/chat.ts";
import { entries, sources } from "../../../d1/schema/corpus.ts";
import { documents, switches } from "../../../d1/schema/desk.ts";
import { contacts, organisations } from "../../../d1/schema/directory.ts";
import { assignments } from "../../../d1/schema/editorial.ts";
import { glossary } from "../../../d1/schema/glossary.ts";
import { approvals, lessons, trash } from "../../../d1/schema/governance.ts";
import { interviews } from "../../../d1/schema/interviews.ts";
import { inboundMails, outboundMails, threads } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { proposals } from "../../../d1/schema/proposals.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { troubles } from "../../../d1/schema/troubles.ts";
import { commitments, reports } from "../../../d1/schema/watch.ts";
import type { OwnedTable } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { mentionOf, mentions, withoutAddress } from "../../base/mentions.ts";

/** Some columns of one table, and the rows that count. */
export interface Place {
  columns: [SQLiteColumn, ...SQLiteColumn[]];
  where?: SQL;
}

const ROWS_AT_ONCE = 200;

/** Where a person or a model may write anything in rows about other matters, and so somebody's address. */
export const FREE_TEXT: Place[] = [
  { columns: [approvals.title, approvals.payload, approvals.note] },
  { columns: [assignments.title, assignments.question, assignments.angle, assignments.notes] },
  { columns: [assignments.wish, assignments.sentBack] },
  { columns: [chatJobs.title, chatJobs.input] },
  { columns: [commitments.what, commitments.note] },
  { columns: [contacts.person, contacts.obtainedFrom] },
  { columns: [documents.body, documents.note], where: eq(documents.current, false) },
  { columns: [entries.title, entries.summary] },
  { columns: [glossary.term, glossary.definition] },
  { columns: [inboundMails.subject, inboundMails.text] },
  { columns: [interviews.wishes, interviews.notes, interviews.writings] },
  { columns: [lessons.text] },
  { columns: [organisations.name, organisations.description] },
  { columns: [outboundMails.subject, outboundMails.text] },
  { columns: [outbox.payload, outbox.reason] },
  { columns: [proposals.text, proposals.url, proposals.reason] },
  { columns: [receipts.result] },
  { columns: [reports.title, reports.text] },
  { columns: [runs.summary] },
  { columns: [sources.title, sources.authors, sources.summary] },
  { columns: [switches.reason] },
  { columns: [threads.subject] },
  { columns: [trash.label] },
  { columns: [troubles.title, troubles.detail] },
];

const tableOf = ({ columns: [first] }: Place) => first.table as OwnedTable;

/** Narrows a search. Whether a text holds the address, and not a longer one, is for `mentions` to say. */
export function mayMention(column: SQLiteColumn, address: string): SQL {
  return sql`instr(lower(${column}), ${mentionOf(address)})`;
}

/** The stored texts of the rows that hold this part of an address, in the order of the place's columns, a page at a time. */
export async function* textsWith(
  ctx: Context,
  place: Place,
  part: string,
): AsyncGenerator<{ seq: number; texts: (string | null)[] }[]> {
  const table = tableOf(place);
  const texts = sql`json_array(${sql.join(place.columns, sql`, `)})`.mapWith(JSON.parse);
  const hasPart = or(...place.columns.map((column) => mayMention(column, part)));
  for (let last: number | undefined = 0; last !== undefined; ) {
    const selection = {
      where: and(place.where, hasPart, gt(table.seq, last)),
      orderBy: table.seq,
      limit: ROWS_AT_ONCE,
    };
    const rows: { seq: number; texts: (string | null)[] }[] = await ctx.store.pick(
      table,
      { seq: sql<number>`${table.seq}`, texts },
      selection,
    );
    yield rows;
    last = rows[ROWS_AT_ONCE - 1]?.seq;
  }
}

/** The table and number of each row whose free text has the address. */
export async function freeTextNaming(ctx: Context, address: string): Promise<string[]> {
  const names: string[] = [];
  for (const place of FREE_TEXT)
    for await (const rows of textsWith(ctx, place, address))
      for (const { seq, texts } of rows)
        if (mentions(texts.join("\n"), address)) names.push(`${getTableName(tableOf(place))} ${seq}`);
  return names;
}

/** Puts a mark in place of the address in all free text. It commits page by page, so a repeat goes on where it stopped. */
export async function redactFreeText(ctx: Context, address: string): Promise<void> {
  for (const place of FREE_TEXT) {
    const table = tableOf(place);
    const redact = (seq: number, column: SQLiteColumn, text: string) => {
      const redacted = withoutAddress(text, address);
      const unchanged = and(eq(table.seq, seq), sql`${column} = ${text}`);
      // An approval is bound to what was shown, so whoever saw it before has to look again.
      const rebound = column === approvals.payload && { hash: hashOf(redacted) };
      const set = { [column.name]: sql`${redacted}`, ...rebound };
      return redacted !== text && ctx.store.update(table, set, unchanged);
    };
    for await (const rows of textsWith(ctx, place, address)) {
      const writes = rows.map(({ seq, texts }) =>
        place.columns.map((column, n) => redact(seq, column, texts[n] ?? "")),
      );
      if (rows.length > 0) await ctx.commit(writes);
    }
  }
}
