import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pdfText, samplePdf } from "../core/corpus/readers/testing/sample-pdf.ts";
import { type BenchDesk, openDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { peakMemory } from "./support/memory.ts";
import { samplePaper } from "./support/sample-texts.ts";
import { inTurns, timed } from "./support/timing.ts";

const LINES_PER_PAGE = 40;
/** The runtime also holds the database, the bucket and garbage that it has not yet collected. */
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
  many: 10_000,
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

async function compare(kind: Kind): Promise<Measurement[]> {
  await using desk = await openDesk();
  const [few, many] = [kind.many / 10, kind.many];
  const memoryFor = async (count: number) => peakMemory(/workerd/, await importOf(desk, kind, count));
  const timeFor = async (count: number) => (await timed(await importOf(desk, kind, count))) / 1000;
  // Memory goes first, which also leaves the code warm for both times.
  const memory = await inTurns(1, { few: () => memoryFor(few), many: () => memoryFor(many) });
  const time = await inTurns(kind.rounds, { few: () => timeFor(few), many: () => timeFor(many) });
  const what = `Import of ${many.toLocaleString("en")} ${kind.name}`;
  const tenth = (value: number) => ({ what: "a tenth", value });
  return [
    { what, ours: time.many, unit: "s", baseline: tenth(time.few), atMost: 11 },
    { what: `${what}, the runtime's memory`, ours: memory.many, unit: "MB", baseline: tenth(memory.few), atMost: FLAT },
  ];
}

/** Upload and import through the API, one file after another, as the command line does. */
export async function measure(): Promise<Measurement[]> {
  return [...(await compare(contacts)), ...(await compare(papers))];
}
