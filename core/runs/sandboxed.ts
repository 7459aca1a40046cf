import type { z } from "zod";
import type { Run } from "../../d1/schema/runs.ts";
import type { BoxJob, BoxResult } from "../base/boxes.ts";
import type { Context } from "../base/context.ts";
import { MINUTE } from "../base/time.ts";
import { runToken } from "./lease.ts";
import { boxId } from "./task.ts";

interface Program<Result> extends Pick<BoxJob, "program" | "instance"> {
  minutes: number;
  /** Becomes `job.json`. */
  job: object;
  /** Further files of the working folder: the key of each in the owner's bucket, by its name. */
  stored?: Record<string, string>;
  result: z.ZodType<Result>;
}

export type Ending<Result> = Exclude<BoxResult, { ended: "finished" }> | { ended: "finished"; result: Result };

/** Runs a program in this attempt's sandbox. A result of another shape counts as a crash. */
export async function runProgram<Result>(
  ctx: Context,
  run: Run,
  { program, instance, minutes, job, stored = {}, result }: Program<Result>,
): Promise<Ending<Result>> {
  const files = Object.entries(stored).map(([name, key]) => ({ name, key: ctx.files.locate(key) }));
  const box = await ctx.ports.boxes.run(boxId(ctx, run), {
    program,
    instance,
    token: runToken(ctx, run),
    files: [{ name: "job.json", text: JSON.stringify(job) }, ...files],
    limitMs: minutes * MINUTE,
  });
  if (box.ended !== "finished") return box;
  const read = result.safeParse(box.result);
  return read.success ? { ...box, result: read.data } : { ended: "crashed", log: "Its result cannot be read." };
}
