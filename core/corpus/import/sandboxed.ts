import type { Run } from "../../../d1/schema/runs.ts";
import { keys } from "../../../r2-assets/keys.ts";
import { runOf } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { runProgram } from "../../runs/sandboxed.ts";
import type { Origin } from "../readers/read-source.ts";
import { IMPORTER } from "./intake.ts";
import { MAX_PARTS, part, readingResult } from "./parts.ts";
import type { Job } from "./shelve.ts";

export const READING_MINUTES = 10;
export const SANDBOX_LOST = "SANDBOX_LOST";

/** Has a sandbox read an import's file, and gives the number of parts that it sent through the gateway. */
export async function readInSandbox(ctx: Context, run: Run, job: Job): Promise<number | Refusal> {
  const origin: Origin = { name: job.name, url: job.url ?? undefined };
  const box = await runProgram(ctx, run, {
    program: "read-source",
    instance: "standard-1",
    minutes: READING_MINUTES,
    job: origin,
    stored: { original: keys.original(job.id) },
    result: readingResult,
  });
  if (box.ended === "lost") return refusal(SANDBOX_LOST, `${job.name} could not be read. ${box.reason}`);
  if (box.ended === "crashed") return refusal("BROKEN_FILE", `${job.name} crashed its reader. ${box.log.slice(-300)}`);
  return "parts" in box.result ? box.result.parts : refusal(box.result.code, box.result.message);
}

/** Keeps a part that a sandbox has read, for the import that its run is about and no other. */
export async function receivePart(ctx: Context, number: number, body: unknown): Promise<Refusal | undefined> {
  const { task, subject } = runOf(ctx.actor);
  if (task !== IMPORTER || !subject) return refusal("FORBIDDEN", "Only an import can send a reading.");
  const checked = part.safeParse(body).data;
  if (!checked || number >= MAX_PARTS) return refusal("INVALID_INPUT", "This is not a part of a reading.");
  await ctx.files.putJson(keys.importPart(subject, number), checked);
}
