import { readdir, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import type { estimateExtraction } from "../core/corpus/extraction/operations.ts";
import type { ImportReport } from "../core/corpus/import/operations.ts";
import type { Listed } from "./catalogue.ts";
import { type Client, connectVouching, type GlobalOptions, type ResultOf } from "./client.ts";
import { CommandError, printable, printJson } from "./output.ts";
import { confirmed } from "./questions.ts";

type Options = GlobalOptions & { kind?: string; yes?: boolean; hurry?: boolean; extract: boolean };
type Outcome = Partial<ImportReport> & Pick<ImportReport, "state" | "message">;

const READABLE = /\.(pdf|html?|xhtml|ris|bib|bibtex|nbib|n?xml|json|txt|md)$/i;
const ADDRESS = /^(https?:\/\/|doi:|pmid|\d+$|((dx\.)?doi\.org\/)?10\.\d{4,9}\/)/i;
/** After these, every further file would fail in the same way. */
const FATAL_CODES = ["UNREACHABLE", "UNAUTHENTICATED", "FORBIDDEN"];
const POLL_MS = 200;
/** Half of what Crossref's public pool allows, since the retraction watch asks about each DOI too. */
const ADDRESS_PAUSE_MS = 500;

const EXAMPLES = `
Examples:
  nightdesk import papers/                  a folder, with the folders in it
  nightdesk import export.ris --no-extract
  nightdesk import 10.1000/xyz123 pmid:12345678 https://example.org/study.pdf --yes`;

/** The readable files in a folder, leaving out hidden ones. Anything else stands for itself. */
async function expand(target: string): Promise<string[]> {
  if (!(await stat(target).catch(() => undefined))?.isDirectory()) return [target];
  const entries = await readdir(target, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => !/(^|[\\/])\./.test(relative(target, file)))
    .sort();
  for (const file of files) if (!READABLE.test(file)) console.error(printable(`Skipped for its file type: ${file}`));
  return files.filter((file) => READABLE.test(file));
}

async function importOne(client: Client, target: string, kind?: string): Promise<ImportReport> {
  const isAddress = ADDRESS.test(target) && !(await stat(target).catch(() => undefined));
  let report = isAddress
    ? await client.call<ImportReport>("import_address", { address: target, kind })
    : await client.call<ImportReport>("import_file", { file: await client.upload(target), kind });
  if (isAddress) await sleep(ADDRESS_PAUSE_MS);
  while (report.state === "queued" && !report.code) {
    await sleep(POLL_MS);
    report = { ...report, ...(await client.call<ImportReport>("import_show", { id: report.id })) };
  }
  return report;
}

function asOutcome(error: unknown): Outcome {
  if (!(error instanceof CommandError) || FATAL_CODES.includes(error.code)) throw error;
  return { state: "failed", code: error.code, message: error.message };
}

/** Nothing is spent without a yes, so a script has to give `--yes`. */
async function offerExtraction(client: Client, imports: string[], { yes, hurry }: Options): Promise<void> {
  const { papers, tooLong, through, message } = await client.call<ResultOf<typeof estimateExtraction>>(
    "extraction_estimate",
    { imports, hurry },
  );
  if (papers + tooLong > 0) console.error(message);
  if (papers === 0) return;
  if (!yes && !(process.stdin.isTTY && (await confirmed("Start the extraction?"))))
    return console.error("Not started. The papers can be searched and cited. To start it: nightdesk extraction start");
  await client.call("extraction_start", { imports, through, hurry });
  console.error("Started. It goes on by itself. See: nightdesk source list");
}

async function importAll(given: string[], options: Options): Promise<void> {
  const client = await connectVouching(options);
  const targets = (await Promise.all(given.map(expand))).flat();
  if (targets.length === 0)
    throw new CommandError("There is no PDF, HTML, RIS, BibTeX or text file in there.", "NOT_FOUND");

  const outcomes: Outcome[] = [];
  for (const [n, target] of targets.entries()) {
    const outcome: Outcome = await importOne(client, target, options.kind).catch(asOutcome);
    outcomes.push(outcome);
    console.error(
      printable(`[${n + 1}/${targets.length}] ${outcome.code ? `${outcome.code}: ` : ""}${outcome.message}`),
    );
    if (options.json) printJson({ file: target, ...outcome });
  }
  const total = (field: "added" | "known") => outcomes.reduce((sum, outcome) => sum + (outcome[field] ?? 0), 0);
  const failed = outcomes.filter(({ state }) => state === "failed").length;
  (options.json ? console.error : console.log)(`${total("added")} new, ${total("known")} known, ${failed} failed.`);
  const notice = outcomes.find((outcome) => outcome.notice)?.notice;
  if (notice) console.error(printable(notice));
  if (options.extract)
    await offerExtraction(
      client,
      outcomes.flatMap(({ id }) => id ?? []),
      options,
    );
  if (failed > 0) process.exitCode = 1;
}

export function addCorpusCommands(program: Command, operations: Listed[]): void {
  const kinds = operations.find(({ name }) => name === "import_file")?.fields.kind?.enum ?? [];
  program
    .command("import")
    .description(
      "Add folders, files, DOIs, PMIDs and web addresses to the library, then offer their extraction. Also: import list, import blog.",
    )
    .argument("<folder-file-doi-or-url...>")
    .addOption(
      new Option("--kind <kind>", "Default: paper for a PDF, a bibliography and all that has a DOI").choices(
        kinds.map(String),
      ),
    )
    .option("--yes", "Start the extraction without asking")
    .option("--hurry", "Extract at once and not in batches, at twice the price")
    .option("--no-extract", "Do not offer the extraction")
    .addHelpText("after", EXAMPLES)
    .action((targets, _options, command) => importAll(targets, command.optsWithGlobals()));
}
