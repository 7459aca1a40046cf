import { and, eq, isNull, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { sources } from "../../../d1/schema/corpus.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import { ENTRY_STATES, glossary } from "../../../d1/schema/glossary.ts";
import { holds } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { cockpitUrl, notFound, operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, said, sliceOf, slicing } from "../../base/shapes.ts";
import { requestApproval, voidApproval } from "../../governance/approvals/approval.ts";
import { view } from "../../governance/approvals/view.ts";
import type { Trashable } from "../../governance/trash.ts";
import { stillAt } from "../../work/flow.ts";
import { claimsPreview } from "../fact-check/preview.ts";
import { papersRefusal } from "../pipeline/topics.ts";
import { entryApproval, entryRefusal, missingShippedTerms, shippedApproval } from "./approvals.ts";
import { aDefinition, writeDefinitions } from "./definitions.ts";
import {
  approveEntry,
  entriesFor,
  entryFor,
  findEntry,
  isOnlyEntry,
  moveEntry,
  ownWording,
  recheckArticles,
} from "./entries.ts";
import { ENTRY_APPROVAL, type Entry, entryFlow, questionOn } from "./flow.ts";

const anEntry = anId.describe("An entry's id, or its term");
const listed = z.object({
  id: z.string(),
  term: z.string(),
  definition: z.string(),
  sourceId: z.string().nullable().describe("An article cites it as [@sourceId]"),
});

/** Matches the sources that hold an entry's present and earlier wordings. */
function wordingsOf({ sourceId }: Entry): SQL | undefined {
  return or(eq(sources.id, sourceId ?? ""), eq(sources.replacedBy, sourceId ?? ""));
}

export const listEntries = operation({
  name: "glossary_list",
  summary: "List the glossary from A to Z, or the entries that were proposed for it.",
  callers: ["operator"],
  reads: true,
  input: z.object({ state: z.enum(ENTRY_STATES).default("approved"), ...slicing }),
  output: pageOf(listed),
  async run(ctx, { state, ...slice }) {
    const where = and(eq(glossary.state, state), isNull(glossary.trashedAt));
    return sliceOf(await ctx.store.all(glossary, { where, orderBy: glossary.lookup }), slice);
  },
});

export const showEntry = operation({
  name: "glossary_show",
  summary: "Show a glossary entry, its fact check if it had one, and the articles that use it.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anEntry }),
  output: listed.extend({
    state: z.enum(ENTRY_STATES),
    forms: z.array(z.string()),
    changedAt: z.date(),
    articles: z.array(z.object({ id: z.string(), title: z.string(), state: z.string(), upToDate: z.boolean() })),
    view,
  }),
  async run(ctx, input) {
    const entry = await findEntry(ctx, input.id);
    if (refused(entry)) return entry;
    const { id, title, state, sourceIds } = articles;
    const wordings = ctx.store.select(sources, sources.id, wordingsOf(entry));
    const cites = sql`exists (select 1 from json_each(${sourceIds}) where value in ${wordings})`;
    const upToDate = holds(sourceIds, entry.sourceId ?? "").mapWith(Boolean);
    const where = and(cites, isNull(articles.trashedAt));
    return {
      ...entry,
      articles: await ctx.store.pick(articles, { id, title, state, upToDate }, { where, limit: 200 }),
      view: { blocks: await claimsPreview(ctx, entry.checkId) },
    };
  },
});

const waitsAt = (ctx: Context) => `It waits for a person: ${cockpitUrl(ctx, "approvals")}`;

export const addEntry = operation({
  name: "glossary_add",
  summary: "Add a term to the glossary. A person's entry is in force at once, and a token's waits for a person.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: aDefinition.extend({
    source: anId.optional().describe("A stored source that says so. The entry is then fact-checked before it waits"),
  }),
  output: said.extend({ id: z.string() }),
  async run(ctx, { source, ...wording }) {
    const no = entryRefusal(ctx, wording) ?? (await papersRefusal(ctx, source ? [source] : []));
    if (no) return no;
    const entry = entryFor(ctx, wording, await entriesFor(ctx, [wording]));
    const own = ownWording(ctx, wording);
    const save = async (message: string, writes: Write) =>
      (await ctx.commit(isOnlyEntry(ctx, entry, own.term), writes)) ?? { id: entry.id, message };
    if (source) {
      const writes = moveEntry(ctx, entry, { ...own, basis: source, state: "checking" });
      return save("It is fact-checked now. If it passes, it comes to the inbox.", writes);
    }
    return ctx.actor.kind === "person"
      ? save("Added. Every article may use it.", await approveEntry(ctx, entry, own))
      : save(waitsAt(ctx), moveEntry(ctx, entry, { ...own, state: "proposed" }));
  },
});

export const editEntry = operation({
  name: "glossary_edit",
  summary: "Change a glossary entry. Its articles are checked again. A token's change waits for a person.",
  callers: ["operator"],
  role: "editor",
  overwrites: (ctx, { id }) => findEntry(ctx, id),
  input: aDefinition.partial().extend({ id: anEntry, forms: aDefinition.shape.forms.unwrap().optional() }),
  output: said,
  async run(ctx, { id, ...changes }) {
    const before = await findEntry(ctx, id);
    if (refused(before)) return before;
    if (before.state !== "approved")
      return refusal("WRONG_STAGE", "It is not in the glossary yet. Decide it in the inbox, or add your own wording.");
    const { term = before.term, forms = before.forms, definition = before.definition } = changes;
    const wording = ownWording(ctx, { term, forms, definition });
    if (writeDefinitions([wording]) === writeDefinitions([before])) return { message: "Nothing was changed." };
    const no = entryRefusal(ctx, wording);
    if (no) return no;
    if (ctx.actor.kind === "person") {
      const message = "Saved. The articles that use it are checked again.";
      return (await ctx.commit(await approveEntry(ctx, before, wording))) ?? { message };
    }
    const asking = requestApproval(ctx, entryApproval, questionOn({ ...before, ...wording }));
    const writes = [stillAt(ctx, entryFlow, before), isOnlyEntry(ctx, before, term), asking];
    return (await ctx.commit(writes)) ?? { message: waitsAt(ctx) };
  },
});

export const offerTerms = operation({
  name: "glossary_offer",
  summary: "Put the terms of method that come with Nightdesk into the inbox, for a person to approve in one go.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({}),
  output: said,
  async run(ctx) {
    const terms = await missingShippedTerms(ctx);
    if (terms.length === 0)
      return { message: "There is nothing to add. Terms come in English and German, and none of yours is missing." };
    const title = `${terms.length} terms for the glossary`;
    const no = await ctx.commit(
      requestApproval(ctx, shippedApproval, { subject: "glossary", title, payload: { terms } }),
    );
    return no ?? { message: `${title} wait for a person: ${cockpitUrl(ctx, "approvals")}` };
  },
});

const markWordings = (ctx: Context, entry: Entry, trashedAt: Date | null) =>
  ctx.store.update(sources, { trashedAt }, wordingsOf(entry));

export const trashableEntry: Trashable = {
  kind: "term",
  role: "editor",
  restoreLoosens: true,
  async trash(ctx, id) {
    const entry = await ctx.store.one(glossary, and(eq(glossary.id, id), isNull(glossary.trashedAt)));
    if (!entry) return notFound("glossary entry", id);
    const inForce = entry.state === "approved";
    const writes = [
      moveEntry(ctx, entry, { state: inForce ? "approved" : "struck", trashedAt: ctx.now() }),
      inForce && [markWordings(ctx, entry, ctx.now()), voidApproval(ctx, ENTRY_APPROVAL, id), recheckArticles(ctx)],
    ];
    return { label: entry.term, writes };
  },
  async restore(ctx, id) {
    const entry = await ctx.store.one(glossary, eq(glossary.id, id));
    if (!entry) return notFound("glossary entry", id);
    return [
      entry.state === "approved" && [isOnlyEntry(ctx, entry, entry.term), markWordings(ctx, entry, null)],
      ctx.store.update(glossary, { trashedAt: null }, eq(glossary.id, id)),
    ];
  },
};
