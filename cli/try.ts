import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { stringify } from "yaml";
import { playbookPath, readPlaybook, rulePath } from "../core/runs/playbooks/playbook.ts";
import type { showTry, startTry } from "../core/runs/tries/operations.ts";
import { connect, type GlobalOptions, type ResultOf } from "./client.ts";
import { followRun } from "./follow.ts";
import { CommandError, printLine } from "./output.ts";
import { asDocument, projectFiles } from "./project.ts";

type Shown = ResultOf<typeof showTry>;

function sideInWords(heading: string, side: NonNullable<Shown["done"]>, currency: string): string {
  const { state, cost, summary, note, actions, leaves } = side;
  const lines = [
    summary,
    note && `Its note to you: ${note}`,
    ...actions.map(({ what, result, said }) => {
      const details = stringify(said, { lineWidth: 116 }).trimEnd().replace(/^/gm, "  ");
      return `* ${what}${result === "OK" ? "" : `, refused with ${result}`}\n${details}`;
    }),
    ...leaves.map((line) => `* ${line}`),
  ];
  return [`== ${heading}: ${state}, ${currency} ${cost.toFixed(4)}`, ...lines.filter(Boolean)].join("\n");
}

function inWords({ task, tried, done, sameWork, currency }: Shown): string {
  const heading = `${sameWork ? "What was done" : "What was last done, on other work"} (${done?.run})`;
  return [
    sideInWords(`What ${task} would have done`, tried, currency),
    done ? sideInWords(heading, done, currency) : "== There is no earlier run to show beside it.",
    "",
  ].join("\n\n");
}

/** The playbook that a name or a file stands for, with this folder's rules. Without a file the stored one is meant. */
async function documentsFor(given: string): Promise<object> {
  const task = basename(given, ".md");
  const file = given === task ? playbookPath(task) : given;
  if (given === task && !existsSync(file)) return { task };
  const bytes = await readFile(file).catch(() => {
    throw new CommandError(`${file} cannot be read. Give a playbook's name or its file.`, "INVALID_INPUT");
  });
  const { body } = asDocument({ path: playbookPath(task), bytes });
  const named = readPlaybook(body).value?.rules.map(rulePath) ?? [];
  return {
    task,
    playbook: body,
    rules: (await projectFiles(process.cwd())).filter(({ path }) => named.includes(path)),
  };
}

export async function tryPlaybook(
  given: string,
  options: GlobalOptions & { past?: string; run?: string },
): Promise<void> {
  const client = await connect(options);
  const input = { ...(await documentsFor(given)), past: Number(options.past ?? 0), run: options.run };
  const { runs } = await client.call<ResultOf<typeof startTry>>("try_start", input);
  let unfinished = 0;
  for (const id of runs) {
    await followRun(client, id);
    const shown = await client.call<Shown>("try_show", { id });
    printLine(options, shown, inWords(shown));
    if (shown.tried.state !== "done" && shown.tried.state !== "idle") unfinished++;
    if (shown.tried.state === "idle" && !shown.sameWork)
      console.error(`There is no work today. Try that of its last run: nightdesk try ${given} --past 1`);
  }
  if (unfinished > 0)
    throw new CommandError(`Tries that did not end well: ${unfinished} of ${runs.length}. See above.`);
}
