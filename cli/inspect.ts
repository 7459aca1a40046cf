import type { Command } from "commander";
import { describe, printJson } from "./output.ts";

/** Prints a report for each input. A file that cannot be read fails the command, after the others have had their turn. */
async function printReports<Report extends object>(
  command: Command,
  reports: AsyncIterable<Report> | Report[],
  brief: (report: Report) => unknown = (report) => report,
): Promise<void> {
  const { json } = command.optsWithGlobals<{ json?: boolean }>();
  for await (const report of reports) {
    if (json) printJson(report);
    else console.log(`${describe(brief(report))}\n`);
    if ("file" in report && "error" in report) process.exitCode = 1;
  }
}

async function* eachOf<Report>(files: string[], inspect: (file: string) => Promise<Report>): AsyncGenerator<Report> {
  for (const file of files) yield await inspect(file);
}

export function addInspectCommands(inspect: Command): void {
  inspect
    .command("source")
    .description("Show what is read from a PDF, page, feed, RIS, BibTeX or text file.")
    .argument("<file...>")
    .action(async (files: string[], _options, command) => {
      const { inspectSource } = await import("./inspect-source.ts");
      await printReports(command, eachOf(files, inspectSource), (report) =>
        "records" in report
          ? {
              ...report,
              records: report.records.map(({ text, ...record }) => ({ ...record, characters: text.length })),
            }
          : report,
      );
    });
  inspect
    .command("article")
    .description("Run the guards on article files.")
    .argument("<file...>")
    .option("--before <file>", "Also check that only prose differs from this file")
    .option("--categories <slug...>", "The categories that exist")
    .option("--strict", "Exit with 1 if any file has a finding")
    .action(async (files: string[], options, command) => {
      const { inspectArticle } = await import("./inspect-article.ts");
      const check = async (file: string) => {
        const report = await inspectArticle(file, options);
        if (options.strict && "findings" in report && report.findings.length > 0) process.exitCode = 1;
        return report;
      };
      await printReports(command, eachOf(files, check), (report) =>
        "findings" in report && report.findings.length === 0 ? { ...report, findings: "none" } : report,
      );
    });
  inspect
    .command("claims")
    .description("Show which figures of each claim its source lacks, and how others follow from it.")
    .argument("<file>", "One JSON object a line: {claim, language, source_file, source_language}")
    .action(async (file: string, _options, command) => {
      const { inspectClaims } = await import("./inspect-claims.ts");
      await printReports(command, inspectClaims(file), (report) =>
        "missing_numbers" in report
          ? {
              ...report,
              missing_numbers: report.missing_numbers.join("; ") || "none",
              working: report.working.map(({ shown }) => shown).join("; "),
            }
          : report,
      );
    });
  inspect
    .command("mail")
    .description("Show how mail files are read: their kind, who failed to get one, and what the sender newly wrote.")
    .argument("<file...>")
    .option("--own <domain...>", "The owner's domains or addresses")
    .action(async (files: string[], options, command) => {
      const { inspectMail } = await import("./inspect-mail.ts");
      await printReports(
        command,
        eachOf(files, (file) => inspectMail(file, options)),
      );
    });
  inspect
    .command("contacts")
    .description("Show what an import would read from a contacts file, row by row.")
    .argument("<file>")
    .action(async (file: string, _options, command) => {
      const { inspectContacts } = await import("./inspect-contacts.ts");
      await printReports(command, await inspectContacts(file));
    });
}
