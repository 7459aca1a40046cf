import { isDeepStrictEqual } from "node:util";
import { and, eq, gt, inArray, isNotNull, ne, or, type SQL, sql } from "drizzle-orm";
import { contacts, type Erasure, erasures, organisations, type Remainder } from "../../../d1/schema/directory.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import { runs, steps } from "../../../d1/schema/runs.ts";
import { among, holds } from "../../../d1/store.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { rowSweep, type Sweep } from "../../base/parts.ts";
import { refusal } from "../../base/refusal.ts";
import { after, DAY, MINUTE } from "../../base/time.ts";
import { endTrouble, reportTrouble, type TroubleKey } from "../../governance/troubles/troubles.ts";
import { closedAddresses } from "../../publish/pages-api/removed.ts";
import { TAKEDOWN } from "../../publish/queue.ts";
import { conclude, interrupted } from "../../runs/conclude.ts";
import { boxId } from "../../runs/task.ts";
import { contactIdOf } from "../contacts.ts";
import { union } from "../organisations/record.ts";
import { type Holding, holdingsOf, purgeSteps, runsNaming } from "../privacy.ts";
import { addressHash, suppress } from "../suppression.ts";
import { clearFiles, NEW_SEARCH } from "./files.ts";
import { Person } from "./person.ts";
import { clearRows, type Left } from "./rows.ts";
import { seal, unseal } from "./seal.ts";

// An erasure is a row, and is carried out in passes that are safe to repeat. The first runs at once. The tick runs more until
// the bucket is read through, the takedowns are out, and all that was under way at the first has ended.

/** For a mail, an upload or a sandbox that was on its way. */
const SETTLING_MS = 15 * MINUTE;
const MAX_REMAINS = 100;
const TRIES = 3;

const STOPPED = refusal("ERASURE", "It was reading about a person who has been erased.");

export type Report = Omit<Erasure, "seq" | "ownerId">;

export const erasureTrouble = (id: string): TroubleKey => ({ kind: "erasure", subject: id });

/** Ends the running runs that match. Those with work to do start again a minute later. Gives the deadlines of all so stopped. */
async function stopRuns(ctx: Context, where: SQL | undefined): Promise<Date[]> {
  const wasStopped = and(eq(runs.code, STOPPED.code), gt(runs.deadline, ctx.now()));
  const all = await ctx.store.all(runs, { where: and(or(eq(runs.state, "running"), wasStopped), where) });
  const others = all.filter(({ id }) => !("run" in ctx.actor) || ctx.actor.run.id !== id);
  for (const run of others.filter(({ state }) => state === "running")) {
    const outcome = interrupted(ctx, run, STOPPED);
    await conclude(
      ctx.as(SYSTEM),
      run,
      outcome.state === "later" ? { ...outcome, until: after(ctx.now(), MINUTE) } : outcome,
    );
    await ctx.ports.boxes.destroy(boxId(ctx, run));
  }
  return others.flatMap(({ deadline }) => deadline ?? []);
}

function sum(...counts: (Record<string, number> | undefined)[]): Record<string, number> {
  const total: Record<string, number> = {};
  for (const [what, count] of counts.flatMap((one) => Object.entries(one ?? {})))
    if (count > 0) total[what] = (total[what] ?? 0) + count;
  return total;
}

function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...Map.groupBy(items, keyOf).values()].flatMap((same) => same.slice(0, 1));
}

const save = (ctx: Context, report: Report) => ctx.store.insert(erasures, report, { key: [erasures.id], set: report });

/** Deletes what is their own. Whatever leads to a file is deleted after that file, so a repeat finishes what a crash began. */
async function eraseOwn(ctx: Context, report: Report, person: Person | undefined): Promise<Report | undefined> {
  // In one batch with the rest, since what a suppression ends takes with it the ids that lead to more of theirs.
  const suppression = person && (await suppress(ctx, report.id, "erased"));
  const own = person ? await holdingsOf(ctx, person) : [];
  const subjects = union(report.subjects, ...own.map((holding) => holding.subjects ?? []));
  const contactId = person && contactIdOf(ctx, person.address);
  const left = await Promise.all(ctx.parts("erasedSubjects").map((holding) => holding(ctx, subjects, contactId)));
  const all = [...own, ...left.flat()];
  const listed = <Item>(pick: (holding: Holding) => Item[] | undefined) =>
    all.flatMap((holding) => pick(holding) ?? []);

  const about = union(subjects, ...all.map((holding) => holding.subjects ?? []));
  const [readers, files] = [listed((holding) => holding.readers), listed((holding) => holding.files)];
  const runIds = await runsNaming(ctx, person?.address, about);
  const sawThem = or(among(runs.subject, about), among(runs.id, runIds));
  const deadlines = await stopRuns(ctx, or(sawThem, among(runs.subject, readers)));
  const scrubbed = await Promise.all(all.map(async (holding) => holding.scrub?.(runIds)));
  const purged = await purgeSteps(ctx, inArray(steps.runId, ctx.store.select(runs, runs.id, sawThem)), files);
  const stopped: Remainder = { what: "what a stopped run may still write down", state: "waits", page: "runs" };
  const next = {
    ...report,
    subjects: about,
    removed: sum(report.removed, ...all.map((holding) => holding.removed), { "steps of transcripts": purged.count }),
    remains: [...listed((holding) => holding.remains), ...(deadlines.length > 0 ? [stopped] : [])],
    settledAt: new Date(Math.max(report.settledAt.getTime(), ...deadlines.map(Number))),
  };
  const no = await ctx.commit(
    suppression,
    scrubbed,
    purged.writes,
    all.map((holding) => holding.erase),
    save(ctx, next),
  );
  return no ? undefined : next;
}

async function hasNamesake(ctx: Context, person: Person): Promise<boolean> {
  return (
    (await ctx.store.count(contacts, and(among(contacts.person, person.names), ne(contacts.email, person.address)))) > 0
  );
}

/** Takes them out of other matters, and adds what is left there to the report. */
async function clearOthers(ctx: Context, report: Report, person: Person): Promise<Report> {
  const files = await clearFiles(ctx, person, report.search);
  const covered = report.remains.flatMap(({ covers = [] }) => covers);
  const rows = await clearRows(ctx, person, { hasNamesake: await hasNamesake(ctx, person), covered });
  const repeat = (label: string, replaceName: boolean) => ({
    label,
    operation: "erasure_repeat",
    input: { id: report.id, replaceName },
  });
  const [replace, lookAgain] = [
    repeat("Replace the name in all such places", true),
    repeat("Look again, once you have dealt with it", false),
  ];
  const found = [...rows.left, ...files.left].map(({ isFixed, ...place }: Left): Remainder => {
    return { action: isFixed || person.replacesName ? lookAgain : replace, ...place, state: "needs" };
  });
  const closed = await Promise.all([ctx.tombstones.list(TAKEDOWN), closedAddresses(ctx)]);
  const buried = closed.flat().some((path) => person.hasName(path));
  const remains: (Remainder | false)[] = [
    ...report.remains,
    ...found,
    files.search.after !== null && { what: "files that have yet to be searched", state: "waits" },
    buried && { what: "the address of a page that was taken down, so that it stays down", state: "kept" },
  ];
  return {
    ...report,
    search: files.search,
    removed: sum(report.removed, { "mentions in other rows": rows.changed, "mentions in other files": files.changed }),
    remains: firstOfEach(
      remains.flatMap((one) => one || []),
      ({ what }) => what,
    ).slice(0, MAX_REMAINS),
  };
}

/** What waits is looked at after one minute, and then ever more rarely. What needs a person is looked at daily. */
function nextPassAt({ remains, search, erasedAt, settledAt, sealed }: Report, now: Date): Date | null {
  if (search.after !== null) return now;
  if (remains.some(({ state }) => state === "waits"))
    return after(now, Math.min(DAY, Math.max(MINUTE, (now.getTime() - erasedAt.getTime()) / 2)));
  if (settledAt > now) return settledAt;
  return sealed && remains.some(({ state }) => state === "needs") ? after(now, DAY) : null;
}

function troubleOf(ctx: Context, { id, remains, sealed }: Report): Write {
  const needs = sealed ? remains.filter(({ state }) => state === "needs") : [];
  if (needs.length === 0) return endTrouble(ctx, erasureTrouble(id));
  return reportTrouble(ctx, {
    ...erasureTrouble(id),
    title: "An erasure has left something for you to decide",
    detail: `The person is still in ${needs.map(({ what }) => what).join(", ")}.`,
    cure: "Open its report under Directory › Contacts. Remove what their request covers, and keep the rest.",
    actions: firstOfEach(
      needs.flatMap(({ action }) => action ?? []),
      ({ label }) => label,
    ),
    lasting: true,
    urgent: false,
  });
}

/** Once the person is forgotten, what was kept cannot be looked for again, and is carried over unless it has gone since. */
function withKept(report: Report, before: Report): Report {
  const isKnown = ({ covers }: Remainder) => covers !== undefined;
  const remains = [
    ...report.remains.map((one): Remainder => (one.state === "needs" ? { ...one, state: "kept" } : one)),
    ...before.remains.filter((one) => one.state === "kept" && !isKnown(one)),
  ];
  return { ...report, search: NEW_SEARCH, remains };
}

/** One pass. Other work cannot hold it up: a run that reads about them is stopped, and a change that collides is read again. */
export async function erasurePass(ctx: Context, before: Report): Promise<Report> {
  const person = unseal(ctx, before);
  let own: Report | undefined;
  for (let tries = 0; tries < TRIES && !own; tries++) own = await eraseOwn(ctx, before, person);
  if (!own) {
    const waiting: Remainder = {
      what: "their records, which kept changing and are tried again in a minute",
      state: "waits",
    };
    const again = { ...before, remains: [waiting], dueAt: after(ctx.now(), MINUTE) };
    await ctx.commit(save(ctx, again));
    return again;
  }
  const cleared = person ? await clearOthers(ctx, own, person) : withKept(own, before);
  const now = ctx.now();
  const settledAt = new Date(Math.max(cleared.settledAt.getTime(), now.getTime() + SETTLING_MS));
  const timed = isDeepStrictEqual(cleared.removed, before.removed)
    ? cleared
    : { ...cleared, removedAt: now, settledAt };
  const dueAt = nextPassAt(timed, now);
  const report = { ...timed, dueAt, sealed: dueAt && timed.sealed };
  await ctx.commit(save(ctx, report), troubleOf(ctx, report));
  return report;
}

/** Puts an erasure on record before any of it is done, so that the tick finishes it whatever happens next. */
export async function beginErasure(ctx: Context, id: string, subjects: string[], person?: Person): Promise<Report> {
  const earlier = await ctx.store.one(erasures, eq(erasures.id, id));
  const report = {
    id,
    sealed: person ? seal(ctx, person) : null,
    subjects: union(earlier?.subjects ?? [], subjects),
    replacesName: earlier?.replacesName ?? false,
    search: NEW_SEARCH,
    removed: earlier?.removed ?? {},
    remains: [],
    erasedAt: ctx.now(),
    removedAt: ctx.now(),
    settledAt: after(ctx.now(), SETTLING_MS),
    dueAt: after(ctx.now(), MINUTE),
  };
  await ctx.commit(save(ctx, report));
  return erasurePass(ctx, report);
}

/** The person at an address, with the names that the directory, an earlier erasure or the caller knows them by. */
export async function personAt(ctx: Context, address: string, name?: string): Promise<Person> {
  const [contact, earlier] = await Promise.all([
    ctx.store.one(contacts, eq(contacts.id, contactIdOf(ctx, address))),
    ctx.store.one(erasures, eq(erasures.id, addressHash(ctx, address))),
  ]);
  const known = (earlier && unseal(ctx, earlier)?.names) ?? [];
  return new Person(address, [name ?? "", contact?.person ?? "", ...known]);
}

export async function erasePerson(ctx: Context, address: string, name?: string): Promise<Report> {
  return beginErasure(ctx, addressHash(ctx, address), [], await personAt(ctx, address, name));
}

export const erasureSweep: Sweep = rowSweep(
  erasures,
  erasures.dueAt,
  (ctx, { seq: _seq, ownerId: _ownerId, ...report }) => erasurePass(ctx, report),
);

/** An article of theirs that was left for a person to decide on goes whole, once it is taken down. */
export function eraseTakenDown(ctx: Context, articleId: string): Write {
  return ctx.store.update(erasures, { dueAt: ctx.now() }, holds(erasures.subjects, articleId));
}

/** A backup can hold an organisation or an article that was erased, with nothing that leads there from an address. */
export function eraseAfterRestore(ctx: Context): Write {
  const { store } = ctx;
  const isBack = (table: typeof organisations | typeof articles) =>
    sql`exists (select 1 from json_each(${erasures.subjects}) as subject where ${store.exists(table, eq(table.id, sql`subject.value`))})`;
  return store.update(
    erasures,
    { dueAt: ctx.now() },
    or(isNotNull(erasures.sealed), isBack(organisations), isBack(articles)),
  );
}
