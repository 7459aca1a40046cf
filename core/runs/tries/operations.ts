import { and, desc, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { documents } from "../../../d1/schema/desk.ts";
import { type Run, runs, type SessionGrant } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import { roleRefusal } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { notFound, operation } from "../../base/operation.ts";
import type { Area } from "../../base/parts.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { aName, anId, said } from "../../base/shapes.ts";
import { switchRefusal } from "../../base/switches.ts";
import { agentTools } from "../../base/tools.ts";
import { changeRefusal } from "../../governance/documents/check.ts";
import { aBody, aPath, currentDocument, currentDocuments } from "../../governance/documents/documents.ts";
import { fromMicro } from "../../model/prices.ts";
import { storeStep } from "../../model/transcript.ts";
import { switchesOf } from "../admit.ts";
import { type Playbook, playbookPath, readablePlaybooks, readPlaybook, storedPlaybook } from "../playbooks/playbook.ts";
import { always } from "../playbooks/probe.ts";
import { queuedRun } from "../queue-run.ts";
import { type TranscriptRule, whyWithheld } from "../transcript-access.ts";
import { action, actionsOf, logged, ownQuestions, stepsOf, TRY, type TryRequest, tryEnding } from "./record.ts";
import { tryTask } from "./task.ts";

const MAX_PAST = 10;

type Work = Omit<TryRequest, "task" | "documents" | "base">;

const sourceOf = ({ id, subject }: Run) => ({ id, subject });

/** The tasks whose runs a playbook is tried on: its own, or for a new one those with its kind of work. */
async function tasksLike(ctx: Context, { name, work }: Playbook): Promise<string[]> {
  const stored = readablePlaybooks(await currentDocuments(ctx, "playbooks/"));
  if (work === always.name || stored.some((one) => one.name === name)) return [name];
  return stored.filter((one) => one.work === work).map((one) => one.name);
}

function lastRuns(ctx: Context, tasks: string[], limit: number): Promise<Run[]> {
  const where = and(among(runs.task, tasks), among(runs.state, ["done", "failed"]), gt(runs.outputTokens, 0));
  return ctx.store.all(runs, { where, orderBy: desc(runs.seq), limit });
}

/** A task that is started for one topic or mail has work only through a run that waits, so the try takes that run's place. */
async function todaysWork(ctx: Context, tasks: string[]): Promise<Work> {
  const [waiting, [last]] = await Promise.all([
    ctx.store.one(runs, and(among(runs.task, tasks), eq(runs.state, "queued")), runs.seq),
    lastRuns(ctx, tasks, 1),
  ]);
  const isOpen = async (run: Run) => !(await whyWithheld(ctx, run));
  return {
    isPast: false,
    source: waiting && (await isOpen(waiting)) ? sourceOf(waiting) : undefined,
    beside: last && (await isOpen(last)) ? last.id : undefined,
  };
}

function hasWeb(ctx: Context, { tools, searches }: Pick<SessionGrant, "tools" | "searches">): boolean {
  return searches > 0 || agentTools(ctx.ports.areas).some(({ name, reach }) => reach === "web" && tools.includes(name));
}

async function pastWork(ctx: Context, playbook: Playbook, run: Run): Promise<Work | Refusal> {
  const no = (why: string) => refusal("NOT_REPEATABLE", `The work of ${run.id} cannot be tried: ${why}`);
  const path = playbookPath(run.task);
  const used = and(eq(documents.path, path), eq(documents.version, run.documents[path] ?? 0));
  if (readPlaybook((await ctx.store.one(documents, used))?.body ?? "").value?.work !== playbook.work)
    return no(`it was not of the kind ${playbook.work}.`);
  const withheld = await whyWithheld(ctx, run);
  if (withheld) return no(withheld);
  if (run.grant && !hasWeb(ctx, run.grant) && hasWeb(ctx, { ...playbook, ...playbook.limits }))
    return no("that run had no way to the web, so its work may be private, and this playbook has one.");
  const kept = run.grant ? await stepsOf(ctx, run.id, "brief") : await ownQuestions(ctx, run.id);
  return kept.length > 0
    ? { isPast: true, source: sourceOf(run), beside: run.id }
    : no("its questions are not on record.");
}

async function chosenWork(ctx: Context, playbook: Playbook, past: number, runId?: string): Promise<Work[] | Refusal> {
  const tasks = await tasksLike(ctx, playbook);
  if (!runId && past === 0) return [await todaysWork(ctx, tasks)];
  const chosen = runId ? await ctx.store.all(runs, { where: eq(runs.id, runId) }) : await lastRuns(ctx, tasks, past);
  const all = await Promise.all(chosen.map((run) => pastWork(ctx, playbook, run)));
  const usable = all.filter((work): work is Work => !refused(work));
  if (usable.length > 0) return usable;
  const none = refusal("NO_PAST_RUN", `No run has used the model for ${playbook.name} yet. Try today's work.`);
  return all.find(refused) ?? (runId ? notFound("run", runId) : none);
}

async function queueTry(ctx: Context, id: string, request: TryRequest): Promise<Write> {
  const at = ctx.now();
  return [
    ctx.store.insert(runs, queuedRun(ctx, { id, task: TRY, trigger: "manual", at })),
    await storeStep(ctx, { runId: id, kind: "log", name: "request", result: request.task, at }, request),
    { to: "task", task: TRY },
  ];
}

export const startTry = operation({
  name: "try_start",
  summary: "Run a new or changed playbook on a copy of the data. It spends within the caps, and changes nothing.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  subject: ({ task }) => task,
  input: z.object({
    task: aName.describe("The playbook's name"),
    playbook: aBody.optional().describe("Its text. Default: the stored one"),
    rules: z
      .array(z.object({ path: aPath.startsWith("rules/"), body: aBody }))
      .max(30)
      .default([])
      .describe("New or changed rules to try it with"),
    past: z.int().min(0).max(MAX_PAST).default(0).describe("Try the work of so many past runs, in place of today's"),
    run: anId.optional().describe("Try the work of this past run"),
  }),
  output: said.extend({ run: z.string(), runs: z.array(z.string()) }),
  async run(ctx, { task, rules, past, ...input }) {
    const path = playbookPath(task);
    const stored = await currentDocument(ctx, path);
    const body = input.playbook ?? stored?.body;
    if (body === undefined) return notFound("playbook", task);
    const tried = [{ path, body }, ...rules];
    const playbook = (await changeRefusal(ctx, tried)) ?? storedPlaybook({ path, body });
    if (refused(playbook)) return playbook;
    const works =
      (await switchRefusal(ctx, await switchesOf(ctx, tryTask))) ?? (await chosenWork(ctx, playbook, past, input.run));
    if (refused(works)) return works;

    const tries = works.map((work) => ({
      id: `${TRY}:${newId("manual")}`,
      request: { ...work, task, documents: tried, base: stored?.version ?? 0 },
    }));
    const ids = tries.map(({ id }) => id);
    const what = works[0]?.isPast ? `the work of past runs: ${ids.length}. Each is listed under Runs` : "today's work";
    return (
      (await ctx.commit(await Promise.all(tries.map(({ id, request }) => queueTry(ctx, id, request))))) ?? {
        message: `${task} is being tried on ${what}.`,
        run: ids[0] ?? "",
        runs: ids,
      }
    );
  },
});

const side = tryEnding.extend({ run: z.string(), at: z.date(), cost: z.number(), actions: z.array(action) });

async function sideOf(ctx: Context, run: Run, ending: z.infer<typeof tryEnding>): Promise<z.infer<typeof side>> {
  return { ...ending, run: run.id, at: run.at, cost: fromMicro(run.cost), actions: await actionsOf(ctx, run.id) };
}

/** Of a past routine only its own questions were asked again, so only their cost can be compared. */
async function doneSide(ctx: Context, run: Run, isPast: boolean): Promise<z.infer<typeof side>> {
  const asked = isPast && !run.grant && (await ownQuestions(ctx, run.id));
  const cost = asked ? asked.reduce((sum, step) => sum + step.cost, 0) : run.cost;
  return sideOf(ctx, { ...run, cost }, { ...run, leaves: [] });
}

export const showTry = operation({
  name: "try_show",
  summary: "Show what a tried playbook would have done beside what was done, with both costs.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object({ id: anId.describe("The try's run") }),
  output: z.object({
    task: z.string(),
    playbook: z.string(),
    base: z.int().describe("The version that it would replace, or 0"),
    sameWork: z.boolean().describe("Whether both had the same work. If not, `done` is the task's last run"),
    currency: z.string(),
    tried: side,
    done: side.nullable(),
  }),
  async run(ctx, { id }) {
    const run = await ctx.store.one(runs, and(eq(runs.id, id), eq(runs.task, TRY)));
    const request = run && (await logged<TryRequest>(ctx, id, "request"));
    if (!run || !request) return notFound("try", id);
    const withheld = await whyWithheld(ctx, run);
    if (withheld) return refusal("FORBIDDEN", withheld);
    const ending = (await logged<z.infer<typeof tryEnding>>(ctx, id, "ending")) ?? { ...run, leaves: [] };
    const real = request.beside ? await ctx.store.one(runs, eq(runs.id, request.beside)) : undefined;
    return {
      task: request.task,
      playbook: request.documents[0]?.body ?? "",
      base: request.base,
      sameWork: request.isPast,
      currency: ctx.settings.money.currency,
      tried: await sideOf(ctx, run, ending),
      done: real ? await doneSide(ctx, real, request.isPast) : null,
    };
  },
});

/** A try may have had any playbook, and shows as much as the runs whose work it was given. */
const likeItsWork: TranscriptRule = async (ctx, { id, task }) => {
  if (task !== TRY) return undefined;
  const { source, beside } = (await logged<TryRequest>(ctx, id, "request")) ?? {};
  const others = await ctx.store.all(runs, { where: among(runs.id, [source?.id ?? "", beside ?? ""]) });
  const reasons = await Promise.all(others.map((run) => whyWithheld(ctx, run)));
  return roleRefusal(ctx.actor, "editor")?.message ?? reasons.find(Boolean);
};

export const triesArea: Area = { operations: [startTry, showTry], tasks: [tryTask], transcriptRules: [likeItsWork] };
