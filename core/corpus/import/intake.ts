import { imports } from "../../../d1/schema/corpus.ts";
import type { Paper } from "../../../d1/schema/literature.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context, Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { consumeUpload, type Upload } from "../../base/uploads.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { MAX_WORKER_BYTES, readSource } from "../readers/read-source.ts";
import { sourceRecord } from "../readers/source-record.ts";
import { vouches } from "../vouching.ts";
import type { Download } from "../web/download.ts";
import { inParts, type Part, RECORDS_PER_PART, readingOf } from "./parts.ts";
import { type Job, type Placement, shelve } from "./shelve.ts";

export const IMPORTER = "importer";

/** The news run reads all that it is offered, at a cost. */
const MAX_OFFERED_PARTS = 4;

export type Wishes = Partial<Pick<Job, "kind" | "offer" | "replaces" | "foundBy">>;

/** How far an import has come, and the sources of this step. */
export interface Progress {
  job: Job;
  placements: Placement[];
}

export function newJob(
  ctx: Context,
  name: string,
  url: string | null,
  { kind = null, offer = false, replaces = null, foundBy = null }: Wishes,
): Job {
  const nothingYet = { code: null, message: null, parts: null, partsDone: 0, added: 0, known: 0, sourceId: null };
  return {
    id: newId("im"),
    name,
    url,
    kind,
    offer,
    replaces,
    paper: null,
    foundBy,
    // Nobody has chosen what a search finds.
    vouched: foundBy === null && vouches(ctx),
    state: "queued",
    ...nothingYet,
    createdAt: ctx.now(),
  };
}

async function save(ctx: Context, job: Job, placements: Placement[] = [], also?: Write): Promise<Progress | Refusal> {
  const { state, code, message, parts, partsDone, added, known, sourceId } = job;
  const paper = state === "queued" ? job.paper : null;
  const set = { state, code, message, parts, partsDone, added, known, sourceId, paper };
  const no = await ctx.commit(also, ctx.store.insert(imports, { ...job, paper }, { key: [imports.id], set }));
  if (no) return no;
  if (state !== "queued" && added === 0) await ctx.files.delete([keys.original(job.id)]);
  return { job, placements };
}

/** Adds the next part's sources, and counts them in the same transaction. */
export async function takePart(
  ctx: Context,
  job: Job,
  part: Part,
  ending?: (counted: Job, placements: Placement[]) => Partial<Job>,
): Promise<Progress | Refusal> {
  const { placements, write } = await shelve(ctx, job, readingOf(part));
  const added = placements.filter(({ isNew }) => isNew).length;
  const apart = placements.find(({ rival }) => rival);
  const counted: Job = {
    ...job,
    message:
      job.message ??
      (apart?.rival
        ? `"${apart.source.title}" has the DOI of "${apart.rival.title}", and was kept apart. If both are one paper: source edit ${apart.source.id} --merge`
        : null),
    state: job.partsDone + 1 < (job.parts ?? 0) ? "queued" : "done",
    partsDone: job.partsDone + 1,
    added: job.added + added,
    known: job.known + placements.length - added,
    sourceId: job.sourceId ?? placements[0]?.source.id ?? null,
  };
  return save(ctx, { ...counted, ...ending?.(counted, placements) }, placements, write);
}

async function takeAbstract(ctx: Context, job: Job, paper: Paper, why: Refusal): Promise<Progress | Refusal> {
  await ctx.files.putJson(keys.original(job.id), paper);
  const lack = `${paper.abstract ? "Only its abstract is stored" : "It has no text yet"}. ${why.message}`;
  // It is a bibliography's record in all but syntax.
  const part: Part = { format: "ris", records: [sourceRecord({ title: paper.title, text: paper.abstract })] };
  return takePart(ctx, { ...job, parts: 1 }, part, ({ message }, [placed]) => ({
    message: placed?.source.extent === "record" ? [lack, message].filter(Boolean).join(" ") : message,
  }));
}

/** Puts a failure on record. A scan also becomes a source without text, so that a person can supply that. */
export async function fail(ctx: Context, job: Job, why: Refusal): Promise<Progress | Refusal> {
  if (job.paper) return takeAbstract(ctx, job, job.paper, why);
  const { code, message } = why;
  const failure = { state: "failed", code, message } as const;
  const scan = code === "SCAN" && !job.replaces ? await ctx.files.get(keys.original(job.id)) : null;
  if (!scan) return save(ctx, { ...job, ...failure });
  await scan.body.cancel();
  const record = sourceRecord({ title: job.name, url: job.url, id: scan.etag });
  return takePart(ctx, job, { format: "pdf", records: [record] }, () => failure);
}

/** Why a reading that starts with this part cannot be what the import is for; undefined if it can. */
export function unfitRefusal({ name, replaces, offer, paper }: Job, parts: number, first?: Part): Refusal | undefined {
  const records = first?.records ?? [];
  if (paper && (records.length > 1 || records.some(({ doi }) => doi && paper.doi && doi !== paper.doi)))
    return refusal("OTHER_PAPER", "The open file that the service names is another paper's.");
  if (replaces && records.length > 1) return refusal("TOO_MANY", `${name} holds several records. Supply one text.`);
  if (offer && parts > MAX_OFFERED_PARTS)
    return refusal(
      "TOO_MANY",
      `${name} has over ${MAX_OFFERED_PARTS * RECORDS_PER_PART} records. Split it, or use: nightdesk import`,
    );
  if ((replaces || offer) && parts === 1 && !records.some(({ pageTexts }) => pageTexts.some(Boolean)))
    return refusal("NO_TEXT", `${name} has no text that could be cited.`);
}

function handOver(ctx: Context, job: Job): Promise<Progress | Refusal> {
  return save(ctx, job, [], queueRun(ctx, IMPORTER, job.id, { subject: job.id }));
}

async function readHere(ctx: Context, job: Job, bytes: Uint8Array, contentType?: string): Promise<Progress | Refusal> {
  const reading = await readSource(bytes, { name: job.name, url: job.url ?? undefined, contentType });
  const parts = refused(reading) ? reading : inParts(reading, job.name);
  if (refused(parts)) return fail(ctx, job, parts);
  const [first] = parts;
  const unfit = unfitRefusal(job, parts.length, first);
  if (unfit) return fail(ctx, job, unfit);
  if (first && parts.length === 1) return takePart(ctx, job, first);
  await Promise.all(parts.map((part, n) => ctx.files.putJson(keys.importPart(job.id, n), part)));
  return handOver(ctx, { ...job, parts: parts.length });
}

export async function takeBytes(
  ctx: Context,
  job: Job,
  bytes: Uint8Array,
  contentType?: string,
): Promise<Progress | Refusal> {
  await ctx.files.put(keys.original(job.id), bytes, "application/octet-stream");
  return bytes.length > MAX_WORKER_BYTES ? handOver(ctx, job) : readHere(ctx, job, bytes, contentType);
}

/** A small file is done when this returns. A large one, or a long bibliography, is left to the importer task. */
export function importFile(ctx: Context, file: Upload, wishes: Wishes): Promise<Progress | Refusal> {
  const job = newJob(ctx, file.name, null, wishes);
  return consumeUpload(ctx, file, async (object) => {
    if (object.size <= MAX_WORKER_BYTES) return takeBytes(ctx, job, await object.bytes());
    await object.body.cancel();
    await ctx.files.copy(keys.upload(file.upload), keys.original(job.id));
    return handOver(ctx, job);
  });
}

/** Adds a paper from its open file, or else from its abstract, with the reason why there is no file. */
export function importPaper(
  ctx: Context,
  paper: Paper,
  text: Download | Refusal,
  wishes: Wishes,
  name = paper.doi ?? paper.title,
): Promise<Progress | Refusal> {
  const job = { ...newJob(ctx, name, paper.url, wishes), paper };
  return refused(text) ? takeAbstract(ctx, job, paper, text) : takeBytes(ctx, job, text.bytes, text.contentType);
}
