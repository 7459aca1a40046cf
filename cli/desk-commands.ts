import type { Command } from "commander";
import type { showBacklog } from "../core/runs/operations/switches.ts";
import { connect, type GlobalOptions, type ResultOf } from "./client.ts";
import { followRun } from "./follow.ts";
import { CommandError, printJson, printResult, table } from "./output.ts";
import { confirmed } from "./questions.ts";

async function runTask(task: string, options: GlobalOptions & { wait: boolean }): Promise<void> {
  const client = await connect(options);
  const started = await client.call<{ run: string }>("task_run", { task });
  if (!options.wait) return printResult(started, options.json);
  const { steps: _, next: __, ...run } = await followRun(client, started.run);
  if (options.json) printJson(run);
  if (run.state !== "done" && run.state !== "idle")
    throw new CommandError(`The run is ${run.state}. See: nightdesk run show ${run.id}`, run.code ?? undefined);
}

type Resuming = GlobalOptions & { name?: string; reason?: string; catchUp?: boolean; yes?: boolean };

async function resume({ name, reason, catchUp, ...options }: Resuming): Promise<void> {
  const client = await connect(options);
  const { items } = await client.call<ResultOf<typeof showBacklog>>("switch_backlog");
  console.error(items.length > 0 ? `This is the backlog:\n${table(items)}` : "There is no backlog.");
  if (items.length > 0 && !options.yes && !(await confirmed("Resume?"))) throw new CommandError("Not resumed.");
  printResult(await client.call<object>("switch_on", { name, reason, catchUp }), options.json);
}

/** The commands that are more than one operation. */
export function addDeskCommands(program: Command): void {
  program
    .command("run")
    .description("Run a task now and follow it. Also: run list, run show, run stop.")
    .argument("<task>")
    .option("--no-wait", "Only queue it")
    .action((task, _options, command) => runTask(task, command.optsWithGlobals()));
  program
    .command("try")
    .description(
      "Run a new or changed playbook on a copy of the data, and show what it would have done. Also: try show.",
    )
    .argument("<playbook>", "Its name or its file")
    .option("--past <n>", "Try the work of its last so many runs, in place of today's")
    .option("--run <id>", "Try the work of this past run")
    .action(async (name, _options, command) => (await import("./try.ts")).tryPlaybook(name, command.optsWithGlobals()));
  program
    .command("resume")
    .description("Show the backlog, then turn a switch on; by default the kill switch.")
    .option("--name <switch>", "global, model, outreach, social, healer, or a task")
    .option("--reason <text>")
    .option("--catch-up", "Also run, once, each task whose last slot was skipped")
    .option("--yes", "Do not ask")
    .action((_options, command) => resume(command.optsWithGlobals()));
  program
    .command("push")
    .description(
      "Save this folder's settings, playbooks and rules. New wording, and what loosens a gate or cap, waits for approval.",
    )
    .option("--force", "Overwrite a newer version where both sides have changed")
    .action(async (_options, command) => (await import("./push-pull.ts")).pushFolder(command.optsWithGlobals()));
  program
    .command("pull")
    .description("Write the documents that are newer on the server into this folder.")
    .option("--force", "Overwrite a changed file where both sides have changed")
    .action(async (_options, command) => (await import("./push-pull.ts")).pullFolder(command.optsWithGlobals()));
  program
    .command("owner")
    .description("Add a second site to this deployment.")
    .command("add")
    .description(
      "Add a site from this folder's documents, with its own caps, people and Pages project. A person then starts it.",
    )
    .argument("<id>", "A short name")
    .option("--project <name>", "Its Pages project. Default: nightdesk-ID")
    .action(async (id, _options, command) => (await import("./push-pull.ts")).addOwner(id, command.optsWithGlobals()));
}
