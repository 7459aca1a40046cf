import { type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Context } from "../../../core/base/context.ts";
import { feeds, sources } from "../../../d1/schema/corpus.ts";
import { documents, switches } from "../../../d1/schema/desk.ts";
import { contacts, organisations } from "../../../d1/schema/directory.ts";
import { articles, assignments } from "../../../d1/schema/editorial.ts";
import { glossary } from "../../../d1/schema/glossary.ts";
import { approvals, lessons, people } from "../../../d1/schema/governance.ts";
import { interviews } from "../../../d1/schema/interviews.ts";
import { inboundMails, threads } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { among, type OwnedTable } from "../../../d1/store.ts";

/** The column that holds an id, what names its row, and its page, where a final `/` or `=` takes the id. */
type Kind = [id: SQLiteColumn, name: SQLiteColumn | SQL, page: string];

const kindsOf = ({ store }: Context): Kind[] => [
  [people.id, people.identity, "people"],
  [approvals.id, approvals.title, "approvals/"],
  [assignments.id, assignments.title, "topics/"],
  [articles.id, articles.title, "articles/"],
  [sources.id, sources.title, "library/"],
  [feeds.id, feeds.url, "sources"],
  [glossary.id, glossary.term, "glossary/"],
  [lessons.id, lessons.text, "lessons"],
  [organisations.id, organisations.name, "directory/"],
  [contacts.id, contacts.email, "contacts/"],
  [threads.id, threads.subject, "mail/threads/"],
  [inboundMails.id, inboundMails.subject, "mail"],
  [
    interviews.id,
    store.select(organisations, organisations.name, sql`${organisations.id} = interviews.organisation_id`),
    "interviews/",
  ],
  [runs.id, sql`'A run of ' || ${runs.task}`, "runs/"],
  [outbox.id, sql`'The ' || ${outbox.kind} || ' in the outbox'`, "outbox"],
  [switches.name, sql`'The ' || ${switches.name} || ' switch'`, "switches"],
  [documents.path, documents.path, "documents/show?path="],
];

/** The present name and the page of each of these ids, if its row is still there. The log itself keeps no name. */
export async function namesOf(ctx: Context, ids: string[]): Promise<Map<string, { name: string; page: string }>> {
  const found = kindsOf(ctx).map(async ([id, name, page]) => {
    const table = id.table as OwnedTable;
    const trashed = "trashedAt" in table ? sql<number | null>`${table.trashedAt}` : sql<null>`null`;
    const fields = { id: sql<string>`${id}`, name: sql<string | null>`${name}`, trashed };
    const current = id === documents.path ? sql`and ${documents.current} = 1` : sql``;
    const rows = await ctx.store.pick(table, fields, { where: sql`${among(id, ids)} ${current}` });
    const pageOf = (one: string) => (/[/=]$/.test(page) ? page + encodeURIComponent(one) : page);
    return rows.flatMap((row) =>
      row.name ? [[row.id, { name: row.name, page: row.trashed ? "trash" : pageOf(row.id) }] as const] : [],
    );
  });
  const releases = ids.flatMap((id) => {
    const [, number] = /^(?:r(?=\d+_)|release:)(\d+)/.exec(id) ?? [];
    return number ? [[id, { name: `Release ${number}`, page: "releases" }] as const] : [];
  });
  return new Map([...(await Promise.all(found)).flat(), ...releases]);
}
