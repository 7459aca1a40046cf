import { type Command, Option } from "commander";

export function addTransferCommands(program: Command): void {
  const named = (name: string) => program.commands.find((command) => command.name() === name) ?? program.command(name);

  named("backup")
    .description("Copy the database and the files to a folder: of all your sites, or of --owner.")
    .argument("<dir>", "Use the same one each time, and only new files are fetched")
    .action(async (dir, _options, command) =>
      (await import("./transfer/owners.ts")).backUpAll(dir, command.optsWithGlobals()),
    );
  named("restore")
    .description("Upload a backup and ask a person to approve its restore. The site is paused afterwards.")
    .argument("<dir-or-id>", "A folder that nightdesk backup wrote, or an id from nightdesk backup list")
    .action(async (source, _options, command) =>
      (await import("./transfer/owners.ts")).restoreAll(source, command.optsWithGlobals()),
    );
  named("export")
    .description("Write the live articles to a folder, with their images.")
    .argument("<dir>")
    .addOption(new Option("--format <format>").choices(["markdown", "html"]).default("markdown"))
    .option("--all", "Also those that are not live, and so may not have been checked")
    .option("--force", "Write into a folder that is not empty")
    .action(async (dir, _options, command) =>
      (await import("./transfer/export.ts")).exportAll(dir, command.optsWithGlobals()),
    );
  named("import")
    .command("blog")
    .description("Take in a blog that you have already, so that nothing repeats it and articles may link to it.")
    .argument(
      "<dir-file-or-url>",
      "A Jekyll, Hugo or Astro project, a folder of Markdown, an export of WordPress or Ghost, or a site, its sitemap or its feed",
    )
    .option("--publish", "Move the posts onto this site, once a person has declared them their own")
    .option("--site <url>", "The blog's address. Default: the one in its settings")
    .option("--pattern <path>", "Where a post lies, such as /blog/:year/:slug/. Default: what its settings say")
    .action(async (source, _options, command) =>
      (await import("./transfer/import.ts")).importAll(source, command.optsWithGlobals()),
    );
}
