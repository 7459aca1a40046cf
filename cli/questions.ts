import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { CommandError } from "./output.ts";

/** Gives a person's answer, or "" where there is nobody to ask. A `hidden` answer is not shown as it is typed. */
export type Ask = (question: string, options?: { hidden?: boolean }) => Promise<string>;

export const askAtTerminal: Ask = async (question, { hidden = false } = {}) => {
  if (!process.stdin.isTTY) return "";
  const output = hidden ? new Writable({ write: (_text, _encoding, done) => done() }) : process.stderr;
  using terminal = createInterface({ input: process.stdin, output, terminal: true });
  if (hidden) process.stderr.write(`${question} (hidden): `);
  const answer = await terminal.question(`${question}: `).catch(() => undefined);
  if (hidden || answer === undefined) process.stderr.write("\n");
  if (answer === undefined) throw new CommandError("Stopped.");
  return answer.trim();
};

/** Asks at a terminal. A script has asked for it by calling the command. */
export async function confirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return true;
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return /^y/i.test(await terminal.question(`${question} [y/N] `));
}
