import { and, eq, isNull } from "drizzle-orm";
import { sources } from "../../../d1/schema/corpus.ts";
import { hits, type Paper, SERVICES, type ServiceName, type Watch } from "../../../d1/schema/literature.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { PATIENCE, retryDelay } from "../../base/retry.ts";
import { today } from "../../base/tallies.ts";
import { addDays, DAY } from "../../base/time.ts";
import { endTrouble, reportTrouble } from "../../governance/troubles/troubles.ts";
import type { Task } from "../../runs/task.ts";
import { type Made, runStage } from "../../work/driver.ts";
import { fetchWanted } from "./fetching.ts";
import { goOn, LITERATURE_WATCH, type SearchRow, searchFlow } from "./flow.ts";
import { LITERATURE, paperKey, unfitReason } from "./papers.ts";
import { claimSearch, SERVICE_DOWN } from "./service.ts";

export const DELAYED_SEARCH = "delayed-search";
const WEEK = 7 * DAY;
const PAGE_SIZE = 100;
const PAGES_PER_RUN = 5;
const TOO_BROAD = "TOO_BROAD";

/** The days to ask for: from a little before the last search that reached its end, however long ago that was. */
export function windowOf(
  since: string,
  { searched }: Watch,
  lagDays: number,
  to: string,
): { from: string; to: string } {
  const from = searched ? addDays(searched.through, -lagDays) : since;
  return { from: from < since ? since : from, to };
}

/** Stores the papers that this search has not seen, and says how many they are. Code decides on those that need no model. */
async function storeHits(ctx: Context, searchId: string, papers: Paper[]): Promise<number | Refusal> {
  const byId = new Map(papers.map((paper) => [idOf("h", searchId, paperKey(paper)), paper]));
  const dois = papers.flatMap(({ doi }) => doi ?? []);
  const [seen, held] = await Promise.all([
    ctx.store.pick(hits, { id: hits.id }, { where: among(hits.id, [...byId.keys()]) }),
    ctx.store.pick(
      sources,
      { id: sources.id, doi: sources.doi },
      { where: and(among(sources.doi, dois), eq(sources.kind, "paper"), isNull(sources.replacedBy)) },
    ),
  ]);
  for (const { id } of seen) byId.delete(id);
  const rows = [...byId].map(([id, paper]) => {
    const sourceId = held.find(({ doi }) => doi === paper.doi)?.id;
    const reason = sourceId ? "The library has it already." : unfitReason(paper);
    const state = sourceId ? ("known" as const) : reason ? ("left-out" as const) : ("new" as const);
    return { id, searchId, paper, state, reason, sourceId, createdAt: ctx.now() };
  });
  return (await ctx.commit(ctx.store.insert(hits, rows))) ?? rows.length;
}

interface Asked {
  watch: Watch;
  said: string;
  writes?: Unconditional;
}

function delayed(ctx: Context, row: SearchRow, name: ServiceName, watch: Watch, { code, message }: Refusal): Asked {
  const failures = watch.failures + 1;
  const isBroad = code === TOO_BROAD;
  const delay = isBroad ? WEEK : (retryDelay(PATIENCE.search, { failures, key: `${row.id} ${name}` }) ?? WEEK);
  // An error may be about the cursor. Reading from the first page again stores no hit twice.
  const reading = code === SERVICE_DOWN ? watch.reading : undefined;
  return {
    watch: { ...watch, reading, failures, error: message, dueAt: +ctx.now() + delay },
    said: message,
    writes: reportTrouble(ctx, {
      kind: DELAYED_SEARCH,
      subject: row.id,
      cause: name,
      title: `The standing search "${row.question}" waits for ${isBroad ? "narrower terms" : LITERATURE[name].label}`,
      detail: message,
      cure: isBroad
        ? "Add a concept to its terms, or choose a later first day."
        : "It is tried again by itself, and then covers the days that it missed.",
      urgent: false,
      lasting: true,
      patienceMs: isBroad ? undefined : DAY,
    }),
  };
}

async function askService(ctx: Context, row: SearchRow, name: ServiceName): Promise<Asked> {
  const service = LITERATURE[name];
  const { label, lagDays, maxHits } = service;
  const watch = row.watches[name];
  let reading = watch.reading ?? { ...windowOf(row.since, watch, lagDays, today(ctx)), cursor: "*" };
  let fresh = 0;
  for (let page = 0; page < PAGES_PER_RUN; page++) {
    const fail = (no: Refusal) => delayed(ctx, row, name, page > 0 ? { ...watch, reading } : watch, no);
    const query = { terms: row.terms ?? [], window: reading, size: PAGE_SIZE, cursor: reading.cursor };
    const results = (await claimSearch(ctx)) ?? (await service.search(ctx, query));
    if (refused(results)) return fail(results);
    if (results.total > maxHits) {
      const counts = `${results.total.toLocaleString("en")} hits since ${reading.from}`;
      return fail(refusal(TOO_BROAD, `${label} has ${counts}, and a search takes ${maxHits.toLocaleString("en")}.`));
    }
    const stored = await storeHits(ctx, row.id, results.papers);
    if (refused(stored)) return fail(stored);
    fresh += stored;
    if (results.cursor === undefined) {
      const now = +ctx.now();
      return {
        watch: { searched: { through: reading.to, at: now }, failures: 0, dueAt: now + WEEK },
        said: `${label}: ${fresh} new.`,
        writes: watch.failures > 0 && endTrouble(ctx, { kind: DELAYED_SEARCH, subject: row.id, cause: name }),
      };
    }
    reading = { ...reading, cursor: results.cursor };
  }
  return { watch: { ...watch, reading }, said: `${label}: ${fresh} new so far.` };
}

async function search(ctx: Context, row: SearchRow): Promise<Made<SearchRow>> {
  const watches = { ...row.watches };
  const answers: Asked[] = [];
  for (const name of SERVICES.filter((one) => watches[one].dueAt <= +ctx.now())) {
    const asked = await askService(ctx, row, name);
    watches[name] = asked.watch;
    answers.push(asked);
  }
  return {
    summary: answers.map(({ said }) => said).join(" "),
    handIn: async (fresh) => [await goOn(ctx, fresh, { watches }), answers.map(({ writes }) => writes)],
  };
}

export const literatureWatch: Task = {
  name: LITERATURE_WATCH,
  summary: {
    en: "Puts each standing search to Europe PMC and OpenAlex once a week, and fetches the papers that pass the screening.",
    de: "Stellt jede Dauersuche einmal pro Woche an Europe PMC und OpenAlex und holt die Studien, die die Sichtung bestehen.",
  },
  limits: { minutes: 10, runsPerHour: 3600, concurrency: 1, cost: 0 },
  execute: (ctx, run) =>
    runStage(ctx, searchFlow, run, (row) => (row.stage === "search" ? search(ctx, row) : fetchWanted(ctx, row))),
};
