import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pdfText, samplePdf } from "../core/corpus/readers/testing/sample-pdf.ts";
import { type BenchDesk, openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { samplePaper } from "./support/sample-texts.ts";
import { inTurns, timed } from "./support/timing.ts";
import { openWatchedDesk, peakHeap } from "./support/worker-heap.ts";

const LINES_PER_PAGE = 40;
/** Room for the garbage that lies about when the Worker is looked at. */
const FLAT = 1.25;

interface Kind {
  name: string;
  many: number;
  rounds: number;
  /** The files that hold the items with these numbers. */
  files(numbers: number[]): (string | Uint8Array)[];
  /** Imports a file, and gives the number of new items. */
  take(desk: BenchDesk, file: unknown): Promise<number>;
}

const contacts: Kind = {
  name: "contacts",
  many: 100_000,
  rounds: 3,
  files(numbers) {
    const row = (n: number) => `Firm ${n},info@firm-${n}.example,https://firm-${n}.example,Town ${n % 90},consent,CH`;
    return [["name,email,website,city,basis,country", ...numbers.map(row)].join("\n")];
  },
  take: async ({ token }, file) => (await token.call<{ newContacts: number }>("contact_import", { file })).newContacts,
};

function paperAsPdf(number: number): Uint8Array {
  const pages = Map.groupBy(samplePaper(number).split("\n"), (_, n) => Math.floor(n / LINES_PER_PAGE));
  return samplePdf([...pages.values()].map((lines) => lines.map((line, n) => pdfText(line, 760 - 12 * n, 7)).join("")));
}

const papers: Kind = {
  name: "PDFs of 6,000 words",
  many: 200,
  rounds: 1,
  files: (numbers) => numbers.map(paperAsPdf),
  take: async ({ token }, file) => (await token.call<{ added: number }>("import_file", { file })).added,
};

let nextNumber = 0;

/** Writes the files of so many new items, and gives the work of importing them. */
async function importOf(desk: BenchDesk, kind: Kind, count: number): Promise<() => Promise<void>> {
  const folder = join(desk.dir, `import-${nextNumber}`);
  await mkdir(folder);
  const files = kind.files(Array.from({ length: count }, () => nextNumber++));
  await Promise.all(files.map((bytes, n) => writeFile(join(folder, `${n}`), bytes)));
  const paths = files.map((_, n) => join(folder, `${n}`));
  return async () => {
    let added = 0;
    for (const path of paths) added += await kind.take(desk, await desk.token.upload(path));
    if (added !== count) throw new Error(`${added} of ${count} ${kind.name} went in`);
  };
}

async function timesOf(kind: Kind): Promise<{ few: number; many: number }> {
  await using desk = await openBenchDesk();
  const seconds = async (count: number) => (await timed(await importOf(desk, kind, count))) / 1000;
  const sides = { few: () => seconds(kind.many / 10), many: () => seconds(kind.many) };
  // The first import also loads and compiles the readers, which would flatter the ratio.
  await sides.few();
  return await inTurns(kind.rounds, sides);
}

async function memoryOf(kind: Kind): Promise<{ few: number; many: number }> {
  await using desk = await openWatchedDesk();
  const megabytes = async (count: number) => peakHeap(desk, await importOf(desk, kind, count));
  return await inTurns(1, { few: () => megabytes(kind.many / 10), many: () => megabytes(kind.many) });
}

async function compare(kind: Kind): Promise<Measurement[]> {
  const [time, memory] = [await timesOf(kind), await memoryOf(kind)];
  const what = `Import of ${kind.many.toLocaleString("en")} ${kind.name}`;
  const tenth = (value: number) => ({ what: "a tenth", value });
  return [
    { what, ours: time.many, unit: "s", baseline: tenth(time.few), atMost: 11 },
    { what: `${what}, the Worker's memory`, ours: memory.many, unit: "MB", baseline: tenth(memory.few), atMost: FLAT },
  ];
}

/** Upload and import through the API, one file after another, as the command line does. */
export async function measure(): Promise<Measurement[]> {
  return [...(await compare(contacts)), ...(await compare(papers))];
}
