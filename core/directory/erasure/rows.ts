import { contacts, type Remainder } from "../../../d1/schema/directory.ts";
import { inboundMails, outboundMails, threads } from "../../../d1/schema/mail.ts";
import type { OwnedTable } from "../../../d1/store.ts";
import { type FoundRow, rewriteRow, rowsWith } from "../../../d1/text-search.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { addressesMentioned, ERASED_MARK } from "../../base/mentions.ts";
import type { Person } from "./person.ts";

// Every text in every table is searched. What becomes of it depends on whose it is.

/** Only a person can change it: it is public, in force, or says who may do what. */
const FIXED = "'fixed'";
/** The desk's own record of what it did. The name goes from it unasked. */
const NOTE = "'note'";

const isCurrentRevision = `exists (select 1 from articles as a where a.owner_id = t.owner_id and a.id = t.article_id
  and a.state != 'down' and (a.revision = t.number or exists (select 1 from pages as p where p.owner_id = t.owner_id
  and p.path = '/articles/' || a.slug || '/' and p.revision = t.number and p.state != 'retired')))`;

const each = (standing: string, tables: string) => tables.split(" ").map((table) => [table, standing]);

/** All other rows are other people's matters. They lose the address, and the name only if a person says so. */
const STANDINGS: Record<string, string> = {
  ...Object.fromEntries(each(FIXED, "allowances audit owners people targets matrix_rooms")),
  ...Object.fromEntries(
    each(NOTE, "chat_jobs chat_messages commitments conversations given_urls lessons page_reads receipts"),
  ),
  ...Object.fromEntries(each(NOTE, "releases reports runs steps switches traffic_days trash troubles")),
  approvals: `iif(decided_at is not null or kind = 'escalation', ${NOTE}, null)`,
  outbox: `iif(due_at is null and state != 'pending', ${NOTE}, null)`,
  articles: `iif(state != 'down', ${FIXED}, null)`,
  revisions: `iif(${isCurrentRevision}, ${FIXED}, null)`,
  pages: `iif(state != 'retired', ${FIXED}, null)`,
  listings: `iif(state = 'listed', ${FIXED}, null)`,
  documents: `iif(current, ${FIXED}, null)`,
};

/** Other rows refer to these. `mentions` says what a file holds, and goes with that file. */
const KEYS = ["id", "key", "run_id", "slug", "path", "mentions"];

type Place = Pick<Remainder, "what" | "page" | "action">;

/** A place that still has them. `isFixed` if only a person can change it. */
export type Left = Place & { isFixed?: boolean };

export const articlePlace = (id: string): Place => ({ what: `the article ${id}`, page: `articles/${id}` });
export const mailPlace = (id: string): Place => ({ what: `the mail ${id}`, page: `mail/received/${id}` });
export const sourcePlace = (id: string): Place => ({ what: `the source ${id}`, page: `library/${id}` });
export const chatPlace = (id: string): Place => ({ what: `the chat ${id}`, page: `chat/${id}` });
const organisationPlace = (id: string): Place => ({ what: `the organisation ${id}`, page: `directory/${id}` });

const LISTS: Record<string, string> = { proposals: "proposals", people: "people", audit: "audit", feeds: "sources" };

function placeOf({ table, values }: FoundRow, person: Person): Place {
  const text = (column: string) => (typeof values[column] === "string" ? values[column] : "");
  const id = text("id");
  if (table === "articles") return articlePlace(id);
  if (table === "pages" && text("kind") === "profile") return organisationPlace(text("subject"));
  if (table === "pages" && text("kind") === "post") {
    const action = { label: `Take down ${text("path")}`, operation: "post_takedown", input: { id: text("subject") } };
    return { what: `the imported post ${text("path")}`, action };
  }
  if (table === "pages")
    return text("kind") === "report"
      ? { what: `the page ${text("path")}`, page: "reports" }
      : articlePlace(text("subject"));
  if (table === "interviews") return { what: `the interview ${id}`, page: `interviews/${id}` };
  if (text("article_id")) return articlePlace(text("article_id"));
  if (table === "inbound_mails") return mailPlace(id);
  if (table === "threads" || text("thread_id")) {
    const thread = text("thread_id") || id;
    return { what: `the thread ${thread}`, page: `mail/threads/${thread}` };
  }
  if (table === "sources") return sourcePlace(id);
  if (table === "contacts") return { what: `the contact ${id}`, page: `contacts/${id}` };
  if (table === "approvals") return { what: `the inbox entry ${id}`, page: `approvals/${id}` };
  if (table === "documents")
    return { what: text("path"), page: `documents/show?path=${encodeURIComponent(text("path"))}` };
  if (table === "organisations" && person.hasName(text("name")))
    return {
      ...organisationPlace(id),
      action: { label: `Erase ${id}`, operation: "organisation_erase", input: { id } },
    };
  if (table === "organisations" || table === "listings") return organisationPlace(id);
  return { what: `${table} ${values.seq}`, page: LISTS[table] };
}

function textsOf({ values }: FoundRow): [string, string][] {
  return Object.entries(values).flatMap(([column, value]) => (typeof value === "string" ? [[column, value]] : []));
}

function rewritten(row: FoundRow, person: Person, alsoName: boolean): Record<string, string> {
  const set: Record<string, string> = {};
  for (const [column, text] of textsOf(row)) {
    const next = KEYS.includes(column) ? text : person.removedFrom(text, alsoName);
    // In an article's front matter, square brackets would begin a list.
    if (next !== text) set[column] = column === "content" ? next.replaceAll(ERASED_MARK, "(erased)") : next;
  }
  // An approval is bound to what was shown, so whoever saw it before has to look again.
  return row.table === "approvals" && set.payload ? { ...set, hash: hashOf(set.payload) } : set;
}

function rowsNaming(ctx: Context, person: Person): AsyncGenerator<FoundRow[]> {
  return rowsWith(ctx.ports.db, ctx.owner, {
    anyOf: person.telltales(),
    labels: STANDINGS,
    skip: ["erasures"],
    rowsAtOnce: 50,
  });
}

const isAbout = (row: FoundRow, ids: string[]) => textsOf(row).some(([, text]) => ids.some((id) => text.includes(id)));

/** The places that have their address or name, but for the rows with one of their own ids. */
export async function placesNaming(ctx: Context, person: Person, own: string[]): Promise<string[]> {
  const places = new Set<string>();
  for await (const rows of rowsNaming(ctx, person))
    for (const row of rows)
      if (row.table !== "steps" && !isAbout(row, own) && textsOf(row).some(([, text]) => person.isIn(text)))
        places.add(placeOf(row, person).what);
  return [...places];
}

/** Every address that an erasure would take out of a row. */
export async function* addressesHeld(ctx: Context): AsyncGenerator<string[]> {
  const columns = [contacts.email, threads.address, inboundMails.sender, outboundMails.recipient];
  for (const address of columns) {
    const rows = await ctx.store.pick(address.table as OwnedTable, { address }, { groupBy: [address] });
    yield rows.flatMap((row) => row.address ?? []);
  }
  const skip = [
    "erasures",
    "envelope_to",
    "envelope_from",
    "message_id",
    "references",
    ...columns.map(({ name }) => name),
  ];
  const search = { anyOf: [["@"]], labels: STANDINGS, skip: [...skip, "pages", "revisions"], rowsAtOnce: 500 };
  for await (const rows of rowsWith(ctx.ports.db, ctx.owner, search))
    yield rows.flatMap((row) => {
      const goes = ([column]: string[]) =>
        row.label !== "fixed" && (row.table === "steps" || !KEYS.includes(column ?? ""));
      return textsOf(row)
        .filter(goes)
        .flatMap(([, text]) => addressesMentioned(text));
    });
}

/**
 * Puts a mark in their place wherever it may, and gives the places that are left, but for rows with an id that is `covered`.
 * Where another contact has the same name, nobody can tell which of them a note means.
 */
export async function clearRows(
  ctx: Context,
  person: Person,
  { hasNamesake, covered }: { hasNamesake: boolean; covered: string[] },
): Promise<{ changed: number; left: Left[] }> {
  const left: Left[] = [];
  let changed = 0;
  for await (const rows of rowsNaming(ctx, person)) {
    const writes = rows.map((row) => {
      const alsoName = person.replacesName || (row.label === "note" && !hasNamesake);
      const set = row.label === "fixed" ? {} : rewritten(row, person, alsoName);
      if (!isAbout(row, covered) && textsOf(row).some(([column, text]) => person.isIn(set[column] ?? text)))
        left.push({ ...placeOf(row, person), isFixed: row.label === "fixed" });
      return Object.keys(set).length > 0 && rewriteRow(ctx.owner, row, set);
    });
    changed += writes.filter(Boolean).length;
    await ctx.commit(writes);
  }
  return { changed, left: left.sort((a, b) => Number(b.isFixed) - Number(a.isFixed)) };
}
