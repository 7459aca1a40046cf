import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "../core/base/refusal.ts";
import { CommandError } from "./output.ts";

/** Runs a program to its end. All that it prints goes to stderr, so that stdout holds results alone. */
export async function runProgram(
  [program = "", ...args]: string[],
  options: SpawnOptions,
  failure: string,
): Promise<void> {
  const [status] = await once(spawn(program, args, { stdio: [0, 2, 2], ...options }), "exit").catch(
    (error: unknown) => {
      throw new CommandError(`${program} did not start: ${messageOf(error)}`);
    },
  );
  if (status !== 0) throw new CommandError(failure);
}
