import { join } from "node:path";
import { projectFiles } from "../cli/project.ts";
import { simulateProject } from "../cli/simulated-project.ts";
import { askSql } from "../local/sql.ts";
import type { Measurement } from "./support/measurement.ts";

const DAYS = 7;

/** A week in which the feed stays empty and nobody writes. The reports are counted with the rest. */
export async function measure(): Promise<Measurement[]> {
  const files = await projectFiles(join(import.meta.dirname, ".."));
  await using week = await simulateProject(files, { from: "2027-02-01", seed: 1, idle: true });
  for (let day = 0; day < DAYS; day++) await week.liveDay();
  const { runs, sandbox_starts, model_calls } = await week.figures();
  const leased = await askSql(week.stack.runtime.fetch, "select 1 from runs where attempt > 0");
  const baseline = { what: "One for each slot", value: runs };
  return [
    { what: "Idle week: sandboxes", ours: sandbox_starts, unit: "starts", baseline, atMost: 0 },
    { what: "Idle week: model calls", ours: model_calls, unit: "calls", atMost: 0 },
    { what: "Idle week: slots that woke a Durable Object", ours: leased.length, unit: "slots", baseline },
  ];
}
