import { and, eq, isNotNull, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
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
import { voidApproval } from "../../governance/approvals/approval.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { wordsOf } from "../guards/duplicates.ts";
import type { Definition } from "./definitions.ts";

export type Entry = Omit<GlossaryEntry, "seq" | "ownerId">;

const MAX_SHOWN = 100;

export const ENTRY_APPROVAL = { kind: "term" };
export const RECHECK = "glossary-recheck";

export const IS_APPROVED: SQL | undefined = and(eq(glossary.state, "approved"), isNull(glossary.trashedAt));

export const glossaryLanguage = (ctx: Context): string => ctx.settings.language.split("-")[0] ?? "";

export function lookupOf(language: string, term: string): string {
  return `${language} ${term.toLowerCase().replaceAll("ß", "ss").replaceAll("-", " ")}`;
}

/** The entries that these terms have, in whatever state, by `lookup`. */
export async function entriesFor(ctx: Context, terms: { term: string }[]): Promise<Map<string, GlossaryEntry>> {
  const lookups = terms.map(({ term }) => lookupOf(glossaryLanguage(ctx), term));
  const found = await ctx.store.all(glossary, {
    where: and(among(glossary.lookup, lookups), isNull(glossary.trashedAt)),
  });
  const approvedLast = found.toSorted((a, b) => Number(a.state === "approved") - Number(b.state === "approved"));
  return new Map(approvedLast.map((entry) => [entry.lookup, entry]));
}

/** A proposal. It takes the place of one for the same term that `known` holds, but never of an approved entry. */
export function newEntry(ctx: Context, { term, forms, definition }: Definition, known: Map<string, Entry>): Entry {
  const language = glossaryLanguage(ctx);
  const earlier = known.get(lookupOf(language, term));
  return {
    id: earlier && earlier.state !== "approved" ? earlier.id : newId("term"),
    state: "proposed",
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

/** The entries that a model may cite. Of a large glossary it gets those whose terms are in its `material`, then the oldest. */
export async function glossaryFor(
  ctx: Context,
  material: string,
): Promise<{ id: string | null; term: string; definition: string }[] | undefined> {
  const where = and(IS_APPROVED, eq(glossary.language, glossaryLanguage(ctx)));
  const entries = await ctx.store.all(glossary, { where, orderBy: glossary.seq });
  const words = new Set(wordsOf(entries.length > MAX_SHOWN ? material : ""));
  const occurs = ({ term, forms }: Entry) =>
    [term, ...forms].some((form) => wordsOf(form).every((word) => words.has(word)));
  const { used = [], unused = [] } = Object.groupBy(entries, (entry) => (occurs(entry) ? "used" : "unused"));
  const shown = [...used, ...unused].slice(0, MAX_SHOWN);
  return shown.length > 0 ? shown.map(({ sourceId: id, term, definition }) => ({ id, term, definition })) : undefined;
}

/** The entries whose present wording is one of these sources, by that source. */
export async function entriesCitedAs(ctx: Context, sourceIds: string[]): Promise<Map<string | null, Entry>> {
  const where = among(glossary.sourceId, sourceIds);
  const entries = sourceIds.length > 0 ? await ctx.store.all(glossary, { where }) : [];
  return new Map(entries.map((entry) => [entry.sourceId, entry]));
}

export function isOnlyEntry(ctx: Context, { id, term, language }: Entry): Write {
  const other = and(eq(glossary.lookup, lookupOf(language, term)), ne(glossary.id, id), IS_APPROVED);
  return onlyIf(
    not(ctx.store.exists(glossary, other)),
    "EXISTS",
    `The glossary has "${term}" already. Change that entry.`,
  );
}

export function saveEntry(ctx: Context, entry: Entry): Write {
  const { id, state, term, forms, definition, language, sourceId, basis, checkId, author } = entry;
  const lookup = lookupOf(language, term);
  const set = { state, term, lookup, forms, definition, sourceId, basis, checkId, author, changedAt: ctx.now() };
  return ctx.store.insert(glossary, { id, language, ...set }, { key: [glossary.id], set });
}

/** Refuses a change unless the entry's approved wording, or its lack of one, is as it was read. */
export function sameWording(ctx: Context, { id, term, sourceId }: Entry): Write {
  const differs = and(
    eq(glossary.id, id),
    or(sql`${glossary.sourceId} is not ${sourceId}`, isNotNull(glossary.trashedAt)),
  );
  return onlyIf(not(ctx.store.exists(glossary, differs)), "CHANGED", `"${term}" has changed meanwhile. Look again.`);
}

/** Puts an entry in force. Its wording becomes a source, which takes over from the one that `entry.sourceId` names. */
export async function approveEntry(ctx: Context, entry: Entry): Promise<Write> {
  const { id, term, forms, definition, language, sourceId: before } = entry;
  const sourceId = idOf("g", id, before ?? "", term, definition, ...forms);
  const record = sourceRecord({ title: term, text: definition, language });
  const source = { ...newSource(ctx, record, { listed: true, kind: "term" }), id: sourceId };
  return [
    sameWording(ctx, entry),
    isOnlyEntry(ctx, entry),
    await insertSource(ctx, source, [definition]),
    saveEntry(ctx, { ...entry, sourceId, state: "approved" }),
    voidApproval(ctx, ENTRY_APPROVAL, id),
    before !== null && [replaceSource(ctx, before, sourceId), recheckArticles(ctx)],
  ];
}

export function recheckArticles(ctx: Context): Write {
  return queueRun(ctx, RECHECK, newId("change"));
}
