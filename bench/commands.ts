import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { deskWithHistory, MONTH } from "./history/survey.ts";
import { ROOT } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { samplePaper, sampleStudy } from "./support/sample-texts.ts";
import { inTurns, timed } from "./support/timing.ts";

const ROUNDS = 3;
const TIMES_LARGER = 100;

const repeated = (count: number, piece: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => piece(n)).join("\n");

/** For each reader, a file of ordinary size or of so many times that. */
const FILES: Record<string, (times: number) => string> = {
  source: (times) => repeated(times, samplePaper),
  contacts: (times) => `name,email\n${repeated(100 * times, (n) => `Firm ${n},info@firm-${n}.example`)}`,
  mail: (times) =>
    `From: reader@sample.example\nSubject: A sample\n\n${repeated(50 * times, (n) => `Answer ${n}.\n> Question ${n}?`)}`,
  claims: (times) =>
    repeated(10 * times, (n) =>
      JSON.stringify({ claim: `It rose by ${n}%.`, language: "en", source_file: "source-1.txt" }),
    ),
};

/** Whole commands, from the start of the process to its exit. Those that ask a desk ask one with a month of history. */
export async function measure(): Promise<Measurement[]> {
  await using desk = await deskWithHistory(MONTH);
  const run = (line: string) =>
    timed(async () => {
      const command = [join(ROOT, "cli/launcher.js"), ...line.split(" ")];
      const { stdout } = await promisify(execFile)(process.execPath, command, { cwd: desk.dir, maxBuffer: 2 ** 28 });
      if (stdout.includes('"error":')) throw new Error(`${line}: ${stdout.slice(0, 300)}`);
    });
  const measurements: Measurement[] = [];

  await writeFile(join(desk.dir, "article.md"), sampleStudy(0).content);
  for (const line of [
    "--help",
    "schedule --from 2027-01-01 --to 2027-01-08",
    "inspect article article.md",
    "status",
    "runs",
    "export out",
  ]) {
    const server = /^(status|runs|export)/.test(line) ? `--server ${desk.stack.url} ` : "";
    const { ours } = await inTurns(line.startsWith("export") ? 1 : ROUNDS, { ours: () => run(server + line) });
    measurements.push({ what: `\`nightdesk ${line}\``, ours, unit: "ms" });
  }

  for (const [reader, text] of Object.entries(FILES)) {
    for (const times of [1, TIMES_LARGER]) await writeFile(join(desk.dir, `${reader}-${times}.txt`), text(times));
    const inspect = (times: number) => () => run(`inspect ${reader} ${reader}-${times}.txt --json`);
    const { small, large } = await inTurns(ROUNDS, { small: inspect(1), large: inspect(TIMES_LARGER) });
    const what = `\`nightdesk inspect ${reader}\` on ${TIMES_LARGER} times an ordinary file`;
    measurements.push({ what, ours: large, unit: "ms", baseline: { what: "that file", value: small } });
  }
  return measurements;
}
