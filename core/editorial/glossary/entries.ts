import { and, eq, isNull, ne, not, or, type SQL } from "drizzle-orm";
import { type GlossaryEntry, glossary } from "../../../d1/schema/glossary.ts";
import { among } from "../../../d1/store.ts";
import { actorName } from "../../base/actor.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { idOf, newId } from "../../base/ids.ts";
import { notFound } from "../../base/operation.ts";
import type { Refusal } from "../../base/refusal.ts";
import { replaceSource } from "../../corpus/import/merge.ts";
import { sourceRecord } from "../../corpus/readers/source-record.ts";
import { insertSource, newSource } from "../../corpus/sources.ts";

export type Entry = Omit<GlossaryEntry, "seq" | "ownerId">;
export type Definition = Pick<Entry, "term" | "forms" | "definition">;

export const IS_APPROVED: SQL | undefined = and(eq(glossary.state, "approved"), isNull(glossary.trashedAt));

export const glossaryLanguage = (ctx: Context): string => ctx.settings.language.split("-")[0] ?? "";

export function lookupOf(language: string, term: string): string {
  return `${language} ${term.toLowerCase().replaceAll("ß", "ss").replaceAll("-", " ")}`;
}

export function newEntry(ctx: Context, { term, forms, definition }: Definition, state: Entry["state"]): Entry {
  const language = glossaryLanguage(ctx);
  return {
    id: newId("term"),
    state,
    term,
    lookup: lookupOf(language, term),
    forms,
    definition,
    language,
    sourceId: null,
    basis: null,
    checkId: null,
    author: actorName(ctx.actor),
    changedAt: ctx.now(),
    trashedAt: null,
  };
}

/** By its id, or an approved one by its term. */
export async function findEntry(ctx: Context, idOrTerm: string): Promise<GlossaryEntry | Refusal> {
  const byTerm = and(eq(glossary.lookup, lookupOf(glossaryLanguage(ctx), idOrTerm)), IS_APPROVED);
  const where = or(and(eq(glossary.id, idOrTerm), isNull(glossary.trashedAt)), byTerm);
  return (await ctx.store.one(glossary, where)) ?? notFound("glossary entry", idOrTerm);
}

/** The entries that an article may cite. */
export function approvedEntries(ctx: Context): Promise<GlossaryEntry[]> {
  const where = and(IS_APPROVED, eq(glossary.language, glossaryLanguage(ctx)));
  return ctx.store.all(glossary, { where, orderBy: glossary.lookup });
}

/** The entries whose present wording is one of these sources. */
export async function entriesCitedAs(ctx: Context, sourceIds: string[]): Promise<GlossaryEntry[]> {
  return sourceIds.length > 0 ? ctx.store.all(glossary, { where: among(glossary.sourceId, sourceIds) }) : [];
}

export function isOnlyEntry(ctx: Context, { id, term, lookup }: Entry): Write {
  const other = and(eq(glossary.lookup, lookup), ne(glossary.id, id), IS_APPROVED);
  return onlyIf(
    not(ctx.store.exists(glossary, other)),
    "EXISTS",
    `The glossary has "${term}" already. Change that entry.`,
  );
}

/** Puts an entry in force. Its wording becomes a source, which takes over from the one that `entry.sourceId` names. */
export async function approveEntry(ctx: Context, entry: Entry): Promise<Write> {
  const { id, term, forms, definition, language, sourceId: before, basis, checkId, author } = entry;
  const sourceId = idOf("g", id, before ?? "", term, definition, ...forms);
  const record = sourceRecord({ title: term, text: definition, language });
  const source = { ...newSource(ctx, record, { listed: true, kind: "term" }), id: sourceId };
  const lookup = lookupOf(language, term);
  const wording = { term, lookup, forms, definition, sourceId, basis, checkId, author };
  const set = { ...wording, state: "approved", changedAt: ctx.now() } as const;
  return [
    isOnlyEntry(ctx, { ...entry, lookup }),
    await insertSource(ctx, source, [definition]),
    before !== null && replaceSource(ctx, before, sourceId),
    ctx.store.insert(glossary, { id, language, ...set }, { key: [glossary.id], set }),
  ];
}
