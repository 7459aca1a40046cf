import type { Command } from "commander";
import type { exportDirectory } from "../core/directory/export.ts";
import { connect, type GlobalOptions, type ResultOf } from "./client.ts";
import { printJson } from "./output.ts";

/** The two exports print files, which a table for people would spoil. */
export function addMailCommands(program: Command): void {
  program.commandsGroup("Operations (see nightdesk NAME --help):");
  program
    .command("directory")
    .description("export")
    .command("export")
    .description("Print every organisation and contact as CSV: nightdesk directory export > contacts.csv")
    .action(async (_options, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions>();
      const result = await (await connect(options)).call<ResultOf<typeof exportDirectory>>("directory_export", {});
      if (options.json) printJson(result);
      else process.stdout.write(result.csv);
    });

  program
    .command("contact")
    .description("add, import, list, show, edit, export, erase")
    .command("export")
    .description("Print all that is held about the person at an address, as JSON.")
    .argument("<email>")
    .option("--name <name>", "Their full name, if the directory lacks it")
    .action(async (email: string, { name }: { name?: string }, command: Command) =>
      printJson(
        await (await connect(command.optsWithGlobals<GlobalOptions>())).call("contact_export", { email, name }),
      ),
    );
}
