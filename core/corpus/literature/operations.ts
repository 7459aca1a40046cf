import { and, count, eq, isNull, not } from "drizzle-orm";
import { z } from "zod";
import { HIT_STATES, hits, SEARCH_STAGES, SERVICES, type Search, searches } from "../../../d1/schema/literature.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { today } from "../../base/tallies.ts";
import { addDays } from "../../base/time.ts";
import { type Trashable, trashableRows } from "../../governance/trash.ts";
import { endTrouble } from "../../governance/troubles/troubles.ts";
import { begin } from "../../work/flow.ts";
import { withHoldups } from "../../work/stuck.ts";
import { addHit, MISSING_TEXTS } from "./fetching.ts";
import { goOn, hitsIn, searchFlow } from "./flow.ts";
import { LITERATURE } from "./papers.ts";
import { UNDECIDED_HITS } from "./screening.ts";
import { readTerms, stemmed, termsText } from "./terms.ts";
import { DELAYED_SEARCH } from "./watching.ts";

const MAX_SEARCHES = 50;
const FIRST_DAYS = 90;
const STANDING = isNull(searches.trashedAt);

const fields = {
  question: z.string().trim().min(3).max(300).describe("In plain words, in any language"),
  criteria: z.string().trim().max(2000).describe("What a paper must be to be kept, such as: trials in adults"),
  terms: z
    .string()
    .trim()
    .max(2000)
    .describe(
      "Concepts parted by semicolons, their English synonyms by commas. If empty, they are made from the question",
    ),
  since: z.iso.date("use a day such as 2026-01-31").describe("The first day that it covers"),
};

async function findSearch(ctx: Context, id: string): Promise<Search | Refusal> {
  return (await ctx.store.one(searches, and(eq(searches.id, id), STANDING))) ?? notFound("standing search", id);
}

/** Has both services search all days from the first, at once. */
function fromTheStart(ctx: Context): Search["watches"] {
  const watch = { dueAt: +ctx.now(), failures: 0 };
  return { "europe-pmc": watch, openalex: watch };
}

const REPEATED = "A standing search has this question already. Change that one.";

/** Refuses a question that another standing search asks in the same words, however it is capitalised and punctuated. */
async function repeatRefusal(ctx: Context, question: string, ownId?: string): Promise<Refusal | undefined> {
  const all = await ctx.store.pick(searches, { id: searches.id, question: searches.question }, { where: STANDING });
  const same = all.find((one) => one.id !== ownId && stemmed(one.question) === stemmed(question));
  return same && refusal("DUPLICATE", `${REPEATED} Its id is ${same.id}.`);
}

const sinceRefusal = (ctx: Context, since: string) =>
  since > today(ctx) ? refusal("INVALID_INPUT", `${since} is still to come. Choose an earlier first day.`) : undefined;

export const addSearch = operation({
  name: "search_add",
  summary: "Add a standing search: Europe PMC and OpenAlex are asked each week, and the papers that fit are added.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({
    question: fields.question,
    criteria: fields.criteria.default(""),
    terms: fields.terms.default(""),
    since: fields.since.optional().describe(`The first day that it covers. Default: ${FIRST_DAYS} days ago`),
  }),
  output: said.extend({ id: z.string() }),
  async run(ctx, { question, criteria, terms: written, since = addDays(today(ctx), -FIRST_DAYS) }) {
    const terms = sinceRefusal(ctx, since) ?? (written ? readTerms(written) : null);
    if (refused(terms)) return terms;
    if ((await ctx.store.count(searches, STANDING)) >= MAX_SEARCHES)
      return refusal("TOO_MANY", `There can be ${MAX_SEARCHES} standing searches. Remove one first.`);
    const repeat = await repeatRefusal(ctx, question);
    if (repeat) return repeat;
    const id = newId("ls");
    const row = { id, question, criteria, terms, since, watches: fromTheStart(ctx), createdAt: ctx.now() };
    const repeats = ctx.store.exists(searches, and(STANDING, eq(searches.question, question)));
    const no = await ctx.commit(
      onlyIf(not(repeats), "DUPLICATE", REPEATED),
      begin(ctx, searchFlow, { ...row, stage: terms ? "search" : "terms" }),
    );
    return no ?? { id, message: `Added. It now searches for what has appeared since ${since}, and then each week.` };
  },
});

export const editSearch = operation({
  name: "search_edit",
  summary: "Change a standing search. Other terms or another first day start it again; no hit is screened twice.",
  callers: ["operator"],
  role: "editor",
  input: z.object(fields).partial().extend({ id: anId }),
  output: said,
  async overwrites(ctx, { id }) {
    const row = await findSearch(ctx, id);
    return refused(row) ? row : { ...row, terms: termsText(row.terms ?? []) };
  },
  async run(ctx, { id, ...input }) {
    const row = await findSearch(ctx, id);
    if (refused(row)) return row;
    const before = termsText(row.terms ?? []);
    const { question = row.question, criteria = row.criteria, since = row.since, terms: written = before } = input;
    const isRemade = written === "" || (question !== row.question && written === before);
    const terms = sinceRefusal(ctx, since) ?? (isRemade ? null : readTerms(written));
    if (refused(terms)) return terms;
    const repeat = question !== row.question && (await repeatRefusal(ctx, question, id));
    if (repeat) return repeat;
    const restarts = !terms || termsText(terms) !== before || since !== row.since;
    const watches = restarts ? fromTheStart(ctx) : row.watches;
    const no = await ctx.commit(
      await goOn(ctx, row, { question, criteria, since, terms, watches }),
      restarts && endTrouble(ctx, { kind: DELAYED_SEARCH, subject: id }, "obsolete"),
    );
    const next = `It ${terms ? "" : "gets new terms from its question, and "}searches again from ${since}.`;
    return no ?? { message: `Saved. ${restarts ? next : "It holds for the hits that are still to be screened."}` };
  },
});

export const searchNow = operation({
  name: "search_now",
  summary: "Run a standing search now, without waiting for its week or for the next try.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const row = await findSearch(ctx, id);
    if (refused(row)) return row;
    const watches = { ...row.watches };
    for (const name of SERVICES) watches[name] = { ...watches[name], dueAt: +ctx.now() };
    const no = await ctx.commit(
      await goOn(ctx, row, { watches }),
      ctx.store.update(hits, { retryAt: ctx.now() }, hitsIn(id, "wanted")),
    );
    return no ?? { message: "It searches now." };
  },
});

const shown = z.object({
  id: z.string(),
  question: z.string(),
  terms: z.string(),
  stage: z.enum(SEARCH_STAGES),
  searchedAt: z.date().nullable().describe("When both services had last been searched to the end"),
  nextAt: z.date().nullable(),
  added: z.int().describe("The papers that it has put into the library"),
  waits: z.string().nullable().describe("What delays it. It goes on by itself"),
  stuck: z.string().nullable().describe("Why its stage did not finish. It needs a person"),
});

async function described(ctx: Context, rows: Search[]) {
  const ids = rows.map(({ id }) => id);
  const added = await ctx.store.pick(
    hits,
    { searchId: hits.searchId, papers: count() },
    { where: and(among(hits.searchId, ids), eq(hits.state, "added")), groupBy: [hits.searchId] },
  );
  return (await withHoldups(ctx, searchFlow, rows)).map((row) => {
    const services = SERVICES.map((name) => {
      const { searched, error = null } = row.watches[name];
      return { service: LITERATURE[name].label, searchedAt: searched ? new Date(searched.at) : null, error };
    });
    const searchedAt = Math.min(...services.map((one) => +(one.searchedAt ?? 0)));
    return {
      ...row,
      services,
      terms: termsText(row.terms ?? []),
      searchedAt: searchedAt > 0 ? new Date(searchedAt) : null,
      added: added.find(({ searchId }) => searchId === row.id)?.papers ?? 0,
      waits: [row.waits, ...new Set(services.map(({ error }) => error))].filter(Boolean).join(" ") || null,
    };
  });
}

export const listSearches = operation({
  name: "search_list",
  summary: "List the standing searches, each with its terms and when it last ran.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(shown),
  async run(ctx, input) {
    const { items, next } = await ctx.store.page(searches, input, STANDING);
    return { items: await described(ctx, items), next };
  },
});

export const showSearch = operation({
  name: "search_show",
  summary: "Show a standing search, and how far it has come in each service.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId }),
  output: shown.extend({
    criteria: z.string(),
    since: z.string(),
    runId: z.string().nullable(),
    services: z.array(z.object({ service: z.string(), searchedAt: z.date().nullable(), error: z.string().nullable() })),
  }),
  async run(ctx, { id }) {
    const [found] = await described(ctx, await ctx.store.all(searches, { where: and(eq(searches.id, id), STANDING) }));
    return found ?? notFound("standing search", id);
  },
});

export const listHits = operation({
  name: "search_hits",
  summary: "List what a standing search has found, newest first, and why each paper was kept or left out.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId, state: z.enum(HIT_STATES).optional(), ...paging }),
  output: pageOf(
    z.object({
      id: z.string(),
      state: z.enum(HIT_STATES),
      title: z.string(),
      year: z.int().nullable(),
      preprint: z.boolean(),
      reason: z.string().nullable(),
      note: z.string().nullable().describe("Why its full text is missing"),
      url: z.string(),
      sourceId: z.string().nullable(),
    }),
  ),
  async run(ctx, { id, state, ...page }) {
    const row = await findSearch(ctx, id);
    if (refused(row)) return row;
    const { items, next } = await ctx.store.page(hits, page, state ? hitsIn(id, state) : eq(hits.searchId, id));
    return { items: items.map((hit) => ({ ...hit.paper, ...hit })), next };
  },
});

export const keepHit = operation({
  name: "search_keep",
  summary: "Add a hit to the library although the screening left it out.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId.describe("The hit's id") }),
  output: said,
  async run(ctx, { id }) {
    const hit = await ctx.store.one(hits, eq(hits.id, id));
    if (!hit) return notFound("hit", id);
    if (hit.state === "added" || hit.state === "known") return refusal("EXISTS", "The library has this paper already.");
    if (hit.paper.retracted) return refusal("RETRACTED", "This paper has been retracted, so no article could cite it.");
    const reason = `Added by hand.${hit.reason ? ` The screening had said: ${hit.reason}` : ""}`;
    const result = await addHit(ctx, { ...hit, reason }, { atOnce: true });
    return refused(result) ? result : { message: `Added "${hit.paper.title}", ${result}.` };
  },
});

export const trashableSearch: Trashable = {
  ...trashableRows(searches, {
    kind: "search",
    role: "editor",
    label: (search) => search.question,
    also: async (ctx, row) => [
      await goOn(ctx, row, { trashedAt: ctx.now() }),
      [DELAYED_SEARCH, MISSING_TEXTS, UNDECIDED_HITS].map((kind) =>
        endTrouble(ctx, { kind, subject: row.id }, "obsolete"),
      ),
    ],
  }),
  async restore(ctx, id) {
    const row = await ctx.store.one(searches, eq(searches.id, id));
    return row ? goOn(ctx, row, { trashedAt: null }) : notFound("standing search", id);
  },
};
