import { and, eq } from "drizzle-orm";
import { approvals } from "../../d1/schema/governance.ts";
import { runs } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import type { Operation } from "../base/operation.ts";
import { refused } from "../base/refusal.ts";
import { sourcesById } from "../corpus/sources.ts";
import { findAssignment } from "../editorial/pipeline/assignments.ts";
import { articleFlow } from "../editorial/pipeline/moves.ts";
import { addTopic, dropAssignment } from "../editorial/pipeline/operations.ts";
import { isOver } from "../editorial/pipeline/stages.ts";
import { stopRun } from "../runs/operations/runs.ts";
import { runTask } from "../runs/operations/tasks.ts";
import { withHoldup } from "../work/stuck.ts";

export interface Standing {
  /** In words. */
  at: string;
  over: boolean;
  /** Whether it is stuck, held back or parked, which is worth a message although it is not over. */
  stalled?: boolean;
  /** The ids of the approvals that it waits for. */
  gates: string[];
}

/** Something that a desk chat can start, follow and cancel. */
export interface JobKind {
  start: Operation;
  /** The field of the answer of `start` that names what it made. */
  made: string;
  cancel: Operation;
  /** Two jobs with one title are the same job. */
  title(input: Record<string, unknown>): string;
  /** What a person is shown of the input besides the title, by name. */
  details(ctx: Context, input: Record<string, unknown>): Promise<Record<string, unknown>>;
  standing(ctx: Context, subject: string): Promise<Standing>;
}

const GONE: Standing = { at: "gone", over: true, gates: [] };

const article: JobKind = {
  start: addTopic,
  made: "id",
  cancel: dropAssignment,
  title: ({ title }) => `The article "${String(title)}"`,
  async details(ctx, input) {
    const { title: _, allowDuplicate: __, papers, ...rest } = addTopic.input.parse(input);
    const found = await sourcesById(ctx, papers);
    return { papers: papers.map((id) => found.find((source) => source.id === id)?.title ?? id), ...rest };
  },
  async standing(ctx, subject) {
    const found = await findAssignment(ctx, subject);
    if (refused(found)) return GONE;
    const row = await withHoldup(ctx, articleFlow, found);
    const where = and(
      among(approvals.state, ["open", "parked"]),
      among(approvals.subject, [row.id, row.articleId ?? row.id]),
    );
    const waiting = await ctx.store.pick(approvals, { id: approvals.id, state: approvals.state }, { where });
    const parked = waiting.some(({ state }) => state === "parked");
    const stage =
      { cleared: "cleared to go live", dropped: "dropped" }[row.stage as string] ?? `at the stage ${row.stage}`;
    const holdup = row.stuck === null ? row.waits && `waits ${stage}: ${row.waits}` : `stuck ${stage}: ${row.stuck}`;
    return {
      at: holdup ?? `${parked ? "parked " : ""}${stage}`,
      over: isOver(row.stage),
      stalled: holdup !== null || parked,
      gates: waiting.flatMap(({ id, state }) => (state === "open" ? id : [])),
    };
  },
};

const taskRun: JobKind = {
  start: runTask,
  made: "run",
  cancel: stopRun,
  title: ({ task }) => `A run of ${String(task)}`,
  details: async () => ({}),
  async standing(ctx, subject) {
    const run = await ctx.store.one(runs, eq(runs.id, subject));
    return run
      ? { at: [run.state, run.summary].filter(Boolean).join(": "), over: run.endedAt !== null, gates: [] }
      : GONE;
  },
};

export const JOB_KINDS: JobKind[] = [article, taskRun];

export function jobKindOf(operation: string): JobKind {
  const kind = JOB_KINDS.find(({ start }) => start.name === operation);
  if (!kind) throw new Error(`${operation} starts no job`);
  return kind;
}
