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
import { voidApproval } from "../../governance/approvals/approval.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { begin, move } from "../../work/flow.ts";
import { wordsOf } from "../guards/duplicates.ts";
import type { Definition } from "./definitions.ts";
import { ENTRY_APPROVAL, type Entry, entryFlow } from "./flow.ts";

/** What an entry says, and who or what answers for that. */
type Wording = Definition & Pick<Entry, "basis" | "checkId" | "author">;

const MAX_SHOWN = 100;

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

/** The entry that a new wording goes into: the one for its term that `known` holds, unless that is approved, or else a blank one. */
export function entryFor(ctx: Context, wording: Definition, known: Map<string, Entry>): Entry {
  const language = glossaryLanguage(ctx);
  const lookup = lookupOf(language, wording.term);
  const earlier = known.get(lookup);
  if (earlier && earlier.state !== "approved") return earlier;
  return { ...BLANK, ...ownWording(ctx, wording), id: newId("term"), lookup, language, changedAt: ctx.now() };
}

const BLANK = {
  state: "proposed",
  sourceId: null,
  trashedAt: null,
  step: 0,
  runId: null,
  retries: 0,
  dueAt: null,
} as const;

/** A wording for which the actor answers. */
export function ownWording(ctx: Context, { term, forms, definition }: Definition): Wording {
  return { term, forms, definition, basis: null, checkId: null, author: actorName(ctx.actor) };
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

export function isOnlyEntry(ctx: Context, { id, language }: Entry, term: string): Write {
  const other = and(eq(glossary.lookup, lookupOf(language, term)), ne(glossary.id, id), IS_APPROVED);
  return onlyIf(
    not(ctx.store.exists(glossary, other)),
    "EXISTS",
    `The glossary has "${term}" already. Change that entry.`,
  );
}

/** Takes an entry, stored or blank, to another state, unless it has changed since it was read. */
export function moveEntry(ctx: Context, entry: Entry, changes: Partial<Entry> & Pick<Entry, "state">): Write {
  const set = { ...changes, lookup: lookupOf(entry.language, changes.term ?? entry.term), changedAt: ctx.now() };
  return entry.step === 0 ? begin(ctx, entryFlow, { ...entry, ...set }) : move(ctx, entryFlow, entry, set);
}

/** Puts a wording in force. It becomes a source, which takes over from the entry's earlier one. */
export async function approveEntry(ctx: Context, entry: Entry, wording: Wording): Promise<Write> {
  const { id, language, sourceId: before } = entry;
  const { term, forms, definition } = wording;
  const sourceId = idOf("g", id, before ?? "", term, definition, ...forms);
  const record = sourceRecord({ title: term, text: definition, language });
  const source = { ...newSource(ctx, record, { listed: true, kind: "term" }), id: sourceId };
  return [
    isOnlyEntry(ctx, entry, term),
    moveEntry(ctx, entry, { ...wording, sourceId, state: "approved" }),
    await insertSource(ctx, source, [definition]),
    before !== null && [
      replaceSource(ctx, before, sourceId),
      voidApproval(ctx, ENTRY_APPROVAL, id),
      recheckArticles(ctx),
    ],
  ];
}

export function recheckArticles(ctx: Context): Write {
  return queueRun(ctx, RECHECK, newId("change"));
}
