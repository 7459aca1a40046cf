import { globSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { basename } from "node:path";
import { Argument, program } from "commander";
import { messageOf } from "../core/base/refusal.ts";
import { judged, type Measurement, markdownTable, type Result } from "./support/measurement.ts";

const BENCHMARKS = globSync("*.ts", { cwd: import.meta.dirname, exclude: ["run.ts", "*.test.ts"] })
  .map((file) => basename(file, ".ts"))
  .sort();

/** One that fails costs the others nothing. */
async function resultsOf(name: string): Promise<Result[]> {
  console.error(`Measuring ${name}`);
  try {
    const { measure }: { measure: () => Promise<Measurement[]> } = await import(`./${name}.ts`);
    return (await measure()).map(judged);
  } catch (error) {
    console.error(`${name} failed: ${messageOf(error)}`);
    process.exitCode = 1;
    return [];
  }
}

function machine(loadBefore: number): string {
  const hardware = `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${hardware}, Node ${process.version}. Load average ${loadBefore.toFixed(1)} before and ${loadavg()[0]?.toFixed(1)} after.`;
}

async function run(names: string[], { json }: { json?: boolean }): Promise<void> {
  const [loadBefore = 0] = loadavg();
  const results: Result[] = [];
  for (const benchmark of names) {
    const own = await resultsOf(benchmark);
    if (json) for (const result of own) console.log(JSON.stringify({ benchmark, ...result }));
    results.push(...own);
  }
  if (json) console.error(machine(loadBefore));
  else console.log(`${markdownTable(results)}\n\n${machine(loadBefore)}`);
  if (results.some(({ holds }) => holds === false)) process.exitCode = 1;
}

await program
  .name("npm run bench --")
  .description("Measures Nightdesk against its baselines, and fails if a target does not hold.")
  .addArgument(new Argument("[name...]", "benchmarks to run").choices(BENCHMARKS).default(BENCHMARKS, "all"))
  .option("--json", "one object a line")
  .action(run)
  .parseAsync();
