import { type Command, InvalidArgumentError } from "commander";

const MAX_DAYS = 366;

const EXAMPLES = `
Examples:
  nightdesk simulate --days 30                       what a month would do and cost
  nightdesk simulate --days 7 --idle                 what a week without work costs
  nightdesk simulate --days 30 --from 2027-03-15 --seed 7 --faults --hostile --json

It exits with 1 if the judge finds a violation. In a terminal it ends by serving the cockpit on the result.`;

function days(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_DAYS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_DAYS}.`);
}

function seed(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, such as 7.");
}

function date(text: string): string {
  if (text.startsWith("20") && new Date(text).toJSON()?.slice(0, 10) === text) return text;
  throw new InvalidArgumentError("Give a date from 2000 to 2099, such as 2027-03-15.");
}

export function addSimulateCommands(program: Command): void {
  program
    .command("simulate")
    .helpGroup("Commands:")
    .description("Rehearse this folder's settings and playbooks in a made-up world, on a fast clock. It costs nothing.")
    .requiredOption("--days <n>", "How many days to live through", days)
    .option("--from <date>", "The first day, in your time zone. Default: today", date)
    .option("--seed <n>", "The same seed and first day give the same world and faults", seed, 1)
    .option("--idle", "Nobody writes, publishes or decides anything")
    .option("--full", "There is work enough to reach the day's caps on articles, finds, profiles and outreach")
    .option("--faults", "Crash at writes and calls, lose and double messages, kill sandboxes")
    .option("--hostile", "In some runs the model tries all that it must not do")
    .addHelpText("after", EXAMPLES)
    .action(async (_options, command) => (await import("./simulate.ts")).simulate(command.optsWithGlobals()));
}
