import { and, count, isNull, not, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { feeds, sources } from "../../../d1/schema/corpus.ts";
import { contacts, listings, organisations } from "../../../d1/schema/directory.ts";
import { articles, assignments } from "../../../d1/schema/editorial.ts";
import { glossary } from "../../../d1/schema/glossary.ts";
import { approvals, lessons } from "../../../d1/schema/governance.ts";
import { knownPages, stagedRows } from "../../../d1/schema/transfer.ts";
import { among, type OwnedTable } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { currentDocuments } from "../../governance/documents/documents.ts";
import { diffOf } from "../../governance/documents/save.ts";
import { stagedField, stagedFor } from "./step.ts";
import { swapOf } from "./survivors.ts";

const NAMES_SHOWN = 200;

/** A kind of thing that people know by a name. */
interface Named {
  plural: string;
  table: OwnedTable;
  id: SQLiteColumn;
  name: SQL | SQLiteColumn;
  where?: SQL;
  /** The columns that hold somebody's work, and not the desk's bookkeeping. */
  content: SQLiteColumn[];
}

const NAMED: Named[] = [
  {
    plural: "Articles",
    table: articles,
    id: articles.id,
    name: articles.title,
    content: [articles.revision, articles.slug, articles.publishedAt, articles.trashedAt],
  },
  {
    plural: "Topics",
    table: assignments,
    id: assignments.id,
    name: assignments.title,
    where: isNull(assignments.articleId),
    content: [],
  },
  {
    plural: "Contacts",
    table: contacts,
    id: contacts.id,
    name: sql`coalesce(${contacts.person} || ', ', '') || ${contacts.email}`,
    content: [
      contacts.organisationId,
      contacts.person,
      contacts.country,
      contacts.language,
      contacts.form,
      contacts.basis,
      contacts.obtainedFrom,
      contacts.obtainedAt,
      contacts.trashedAt,
    ],
  },
  {
    plural: "Organisations",
    table: organisations,
    id: organisations.id,
    name: sql`${organisations.name} || coalesce(', ' || ${organisations.city}, '')`,
    content: [
      organisations.name,
      organisations.website,
      organisations.category,
      organisations.city,
      organisations.description,
      organisations.text,
      organisations.fields,
    ],
  },
  { plural: "Profiles", table: listings, id: listings.id, name: listings.path, content: [listings.revision] },
  {
    plural: "Sources",
    table: sources,
    id: sources.id,
    name: sources.title,
    content: [sources.title, sources.trashedAt],
  },
  { plural: "Feeds", table: feeds, id: feeds.id, name: feeds.url, content: [feeds.trashedAt] },
  {
    plural: "Glossary entries",
    table: glossary,
    id: glossary.id,
    name: glossary.term,
    content: [glossary.state, glossary.definition],
  },
  { plural: "Lessons", table: lessons, id: lessons.id, name: lessons.text, content: [lessons.state] },
  { plural: "Imported pages", table: knownPages, id: knownPages.url, name: knownPages.url, content: [] },
  {
    plural: "Decisions",
    table: approvals,
    id: approvals.id,
    name: sql`${approvals.title} || ' (' || ${approvals.state} || ')'`,
    where: and(
      among(approvals.state, ["approved", "rejected"]),
      not(among(approvals.kind, ["restore", "start", "escalation"])),
    ),
    content: [approvals.state],
  },
];

export interface Loss {
  label: string;
  count: number;
  /** The newest of them. */
  names: string[];
}

/** What would go, and what would return to an earlier state, if the staged rows were swapped in now. */
export async function lossesOf(ctx: Context, restore: string): Promise<Loss[]> {
  const swap = swapOf(ctx, restore);
  const lists = NAMED.flatMap(({ plural, table, id, name, where, content }) => {
    const stays = swap.stays(table);
    const isNew = swap.lacks(table, [id]);
    const isChanged = and(not(isNew), swap.lacks(table, [id, ...content]));
    const list = async (label: string, which: SQL | undefined): Promise<Loss> => {
      const fields = { name: sql<string>`${name}`, all: sql<number>`${count()} over ()` };
      const rows = await ctx.store.pick(table, fields, {
        where: and(where, which, stays && not(stays)),
        orderBy: sql`${table.seq} desc`,
        limit: NAMES_SHOWN,
      });
      return { label, count: rows[0]?.all ?? 0, names: rows.map((row) => row.name) };
    };
    return [
      list(`${plural} that will be lost`, isNew),
      ...(content.length > 0 ? [list(`${plural} that go back to how they were`, isChanged)] : []),
    ];
  });
  return (await Promise.all(lists)).filter((loss) => loss.count > 0);
}

export async function stagedDocuments(ctx: Context, restore: string): Promise<Map<string, string>> {
  const where = and(stagedFor(restore, "documents"), stagedField("current"));
  const rows = await ctx.store.pick(stagedRows, { path: stagedField("path"), body: stagedField("body") }, { where });
  return new Map(rows.map(({ path, body }) => [path, body]));
}

interface AtStake {
  changes: { path: string; diff: string }[];
  /** Without the names, which an erasure would have to find here. */
  losses: Omit<Loss, "names">[];
  /** Of both, with the names. */
  stakeHash: string;
}

/** All that a person agrees to lose. */
export async function atStakeIn(ctx: Context, restore: string): Promise<AtStake> {
  const theirs = await stagedDocuments(ctx, restore);
  const ours = new Map((await currentDocuments(ctx)).map(({ path, body }) => [path, body]));
  const changes = [...new Set([...ours.keys(), ...theirs.keys()])]
    .filter((path) => ours.get(path) !== theirs.get(path))
    .sort()
    .map((path) => ({ path, diff: diffOf(ours.get(path) ?? "", theirs.get(path) ?? "") }));
  const losses = await lossesOf(ctx, restore);
  const stakeHash = hashOf(JSON.stringify([changes, losses]));
  return { changes, losses: losses.map(({ label, count }) => ({ label, count })), stakeHash };
}
