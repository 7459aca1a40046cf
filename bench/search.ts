import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BenchDesk, openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { samplePaper, wordAt } from "./support/sample-texts.ts";
import { inTurns, timed } from "./support/timing.ts";

const [FEW, MANY] = [200, 2000];
const ROUNDS = 15;
const IMPORTS_AT_ONCE = 4;

const words = (...ranks: number[]) => ranks.map(wordAt).join(" ");
const QUERIES = {
  "the commonest word": words(1),
  "a common word as a prefix": "results",
  "eight common words": words(1, 2, 3, 4, 5, 6, 7, 8),
  "a rare word": words(2000),
  "a common word and an unknown one": `${words(1)} zeppelin`,
};

async function addPapers({ dir, token }: BenchDesk, count: number): Promise<void> {
  const numbers = Array.from({ length: count }).keys();
  async function importer(name: string): Promise<void> {
    const file = join(dir, name);
    for (const number of numbers) {
      await writeFile(file, samplePaper(number));
      await token.call("import_file", { file: await token.upload(file), kind: "paper" });
    }
  }
  await Promise.all(Array.from({ length: IMPORTS_AT_ONCE }, (_, n) => importer(`paper-${n}.txt`)));
}

/** Whole API calls, snippets included, on two libraries of papers of 6,000 words. */
export async function measure(): Promise<Measurement[]> {
  await using small = await openBenchDesk();
  await using large = await openBenchDesk();
  await Promise.all([addPapers(small, FEW), addPapers(large, MANY)]);
  const measurements: Measurement[] = [];
  for (const [name, query] of Object.entries(QUERIES)) {
    const search = ({ token }: BenchDesk) => timed(() => token.call("source_search", { query }));
    const { few, many } = await inTurns(ROUNDS, { few: () => search(small), many: () => search(large) });
    const baseline = { what: "200 papers", value: few };
    measurements.push({ what: `Search for ${name}, 2,000 papers`, ours: many, unit: "ms", baseline, atMost: 2 });
  }
  return measurements;
}
