import { and, eq, isNull, not } from "drizzle-orm";
import { type Import, sources } from "../../../d1/schema/corpus.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { leaveTrash } from "../../governance/trash.ts";
import { addEntry } from "../entries.ts";
import type { Reading, SourceRecord } from "../readers/read-source.ts";
import { isReport } from "../readers/report.ts";
import { BIBLIOGRAPHIES, sourceRecord } from "../readers/source-record.ts";
import { checkSoon, standingOf } from "../retractions/standing.ts";
import { insertSource, type NewSource, newSource } from "../sources.ts";
import { assignDoi, fullestOf, merged, mergeInto, ownDetailsOf, saveDetails } from "./merge.ts";
import { hasTitle, titlesDiffer } from "./titles.ts";

export type Job = Omit<Import, "seq" | "ownerId">;
/** Sources by id. */
type Shelf = Map<string, NewSource>;

export interface Placement {
  /** The one source that stands for the paper from now on. */
  source: NewSource;
  /** Whether that is the incoming text. */
  isNew: boolean;
  /** The stored sources that it takes over from. */
  replaced: NewSource[];
  /** A stored paper with its DOI and another title, which therefore stays apart. */
  rival?: NewSource;
}

/** Decides what an incoming source is to those on the shelf, and notes the result there. `replaces` gives way to it in any case. */
export function place(shelf: Shelf, incoming: NewSource, replaces?: string | null): Placement {
  const current = (id?: string | null) => shelf.get(shelf.get(id ?? "")?.replacedBy ?? id ?? "");
  const [target, sameText] = [current(replaces), current(incoming.id)];
  const doi = target?.doi ?? sameText?.doi ?? incoming.doi;
  const withDoi = shelf
    .values()
    .filter((one) => doi && one.doi === doi && one.kind === "paper" && !one.replacedBy)
    .toArray();
  const titled = [target, sameText].find((one) => one && hasTitle(one)) ?? incoming;
  // A source that has this DOI already was left apart from the others on purpose.
  const sameDoi =
    [target, sameText].find((one) => one?.doi === doi) ?? withDoi.find((one) => !titlesDiffer(one, titled));
  const stored = [...new Set([target, sameDoi, sameText])].filter((one) => one !== undefined);

  const own = sameText ?? incoming;
  const [first = own, ...others] = stored;
  const keeper = target ? own : fullestOf(first, ...others, own);
  const replaced = stored.filter(({ id }) => id !== keeper.id);
  const source = {
    ...merged(keeper, [...stored, incoming]),
    ownDetails: replaced.length > 0 ? ownDetailsOf(keeper) : keeper.ownDetails,
    lastImport: incoming.lastImport,
    trashedAt: null,
  };
  for (const one of replaced.length > 0 ? shelf.values() : [])
    if (replaced.some(({ id }) => id === (one.replacedBy ?? one.id)))
      shelf.set(one.id, { ...one, replacedBy: source.id });
  shelf.set(source.id, source);
  return { source, isNew: keeper === incoming, replaced, rival: sameDoi ? undefined : withDoi[0] };
}

async function loadShelf(ctx: Context, ids: string[], dois: string[]): Promise<Shelf> {
  const load = async (ids: string[], dois: string[]) => [
    ...(await ctx.store.all(sources, { where: among(sources.id, ids) })),
    ...(await ctx.store.all(sources, { where: among(sources.doi, dois) })),
  ];
  const near = await load(ids, dois);
  const successors = await load(
    near.flatMap(({ replacedBy }) => replacedBy ?? []),
    [],
  );
  return new Map([...near, ...successors].map((source) => [source.id, source]));
}

function sourceOf(ctx: Context, job: Job, format: Reading["format"], record: SourceRecord): NewSource {
  const extent = BIBLIOGRAPHIES.some((one) => one === format) ? "record" : "full";
  const isPaper =
    format === "pdf" ||
    format === "jats" ||
    extent === "record" ||
    job.paper ||
    record.doi ||
    (format === "text" && isReport(record.text));
  const kind = job.kind ?? (isPaper ? "paper" : "page");
  return newSource(ctx, record, {
    listed: job.vouched,
    kind,
    extent,
    file: job.url ? null : job.name,
    original: job.id,
    foundBy: job.foundBy,
    licence: job.paper?.licence,
    preprint: job.paper?.preprint,
  });
}

/** A service's record knows a paper's details better than a reader can find them in its file. */
function described(record: SourceRecord, paper: Job["paper"]): SourceRecord {
  if (!paper) return record;
  const { title, url, doi, authors, publisher, year } = paper;
  return sourceRecord({
    ...record,
    title,
    url,
    doi: doi ?? record.doi,
    authors: authors.length > 0 ? authors : record.authors,
    publisher: publisher ?? record.publisher,
    year: year ?? record.year,
    language: record.language ?? paper.language,
  });
}

const RETRACTED = {
  retraction: "retracted",
  retractionNote: "The literature services list it as retracted.",
  retractionDueAt: null,
} as const;

/** Adds an import's records to the library, each paper once. The write is refused if another import brought one of them meanwhile. */
export async function shelve(
  ctx: Context,
  job: Job,
  { format, records: read }: Pick<Reading, "format" | "records">,
): Promise<{ placements: Placement[]; write: Write }> {
  const records = read.map((record) => described(record, job.paper));
  const arrivals = records
    .filter(({ text }) => text || !job.offer)
    .map((record) => ({ record, incoming: sourceOf(ctx, job, format, record) }));
  const dois = records.flatMap(({ doi }) => doi ?? []);
  const shelf = await loadShelf(ctx, [...arrivals.map(({ incoming }) => incoming.id), job.replaces ?? ""], dois);
  const unseen = and(
    among(sources.doi, dois),
    eq(sources.kind, "paper"),
    isNull(sources.replacedBy),
    not(among(sources.id, [...shelf.keys()])),
  );
  const before = [...shelf.values()];

  const standing = ({ doi }: NewSource) => ({
    ...standingOf(doi, before, ctx.now()),
    ...(job.paper?.retracted && RETRACTED),
  });

  const placed = arrivals.map(({ record, incoming }) => ({ record, ...place(shelf, incoming, job.replaces) }));
  const writes = placed.map(
    async ({ record, source, isNew, replaced }): Promise<Write> => [
      isNew
        ? await insertSource(ctx, { ...source, ...standing(source) }, record.pageTexts)
        : [saveDetails(ctx, source), leaveTrash(ctx, "source", source.id)],
      replaced.map((old) => [
        mergeInto(ctx, old, source.id),
        leaveTrash(ctx, "source", old.id),
        assignDoi(ctx, source),
      ]),
      job.offer && addEntry(ctx, record, null, { sourceId: source.id }),
    ],
  );
  return {
    placements: placed,
    write: [
      onlyIf(
        not(ctx.store.exists(sources, unseen)),
        "CONFLICT",
        "The same paper came in at the same moment. Try again.",
      ),
      await Promise.all(writes),
      placed.some(({ source }) => source.doi) && checkSoon(ctx, `${job.id}-${job.partsDone}`),
    ],
  };
}
