import { type Command, Option } from "commander";
import { NAMES, requiredNames } from "../core/checkup/environment.ts";
import { PROOF_NAMES } from "./checkup/verify.ts";
import { connect } from "./client.ts";
import type { DeployOptions } from "./deploy/deploy.ts";
import { printLine } from "./output.ts";
import { askAtTerminal } from "./questions.ts";

/** A new signing key would void every link and backup, so `deploy` never replaces it. */
const SECRETS = NAMES.filter((name) => name !== "SIGNING_KEY" && !requiredNames("variable").includes(name));

async function deployProject(options: DeployOptions & { dryRun?: boolean }): Promise<void> {
  const { deploy, dryRun } = await import("./deploy/deploy.ts");
  const around = { dir: process.cwd(), env: process.env, ask: askAtTerminal, connect };
  for await (const one of (options.dryRun ? dryRun : deploy)(options, around))
    printLine(options, one, `${one.step}: ${one.result}`);
}

export function addDeployCommands(program: Command): void {
  program
    .command("deploy")
    .description("Put this folder's project on Cloudflare. Safe to repeat, and goes on after a failure.")
    .option("--dry-run", "Say what would be done, and bundle the Worker")
    .addOption(
      new Option("--secret <name...>", "Set or replace these, from the environment or by asking").choices(SECRETS),
    )
    .option("--no-image", "Leave the sandbox image as it is deployed; needs no Docker")
    .option("--take-over", "Replace a Worker of the same name, or a DNS record, that serves something else")
    .action((_options, command) => deployProject(command.optsWithGlobals()));
  program
    .command("doctor")
    .description("Look a deployment over, and name the cure for each fault. Changes and spends nothing.")
    .option("--dkim-selector <name>", "The selector with which your own mailbox signs")
    .action(async (_options, command) => (await import("./checkup/run.ts")).examine(command.optsWithGlobals()));
  program
    .command("verify")
    .description("Try each part of a deployment for real, up to a test article that goes live and back. Costs cents.")
    .addOption(new Option("--only <parts...>", "Default: all").choices(PROOF_NAMES))
    .action(async (_options, command) => (await import("./checkup/run.ts")).prove(command.optsWithGlobals()));
}
