import { and, desc, eq, isNotNull, not, type SQL } from "drizzle-orm";
import { type ChatJob, type Conversation, chatJobs } from "../../d1/schema/chat.ts";
import { runOf } from "../base/actor.ts";
import { type Context, type Write } from "../base/context.ts";
import { hashOf } from "../base/ids.ts";
import { checked } from "../base/input-faults.ts";
import { needsPerson, prepare } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { after, MINUTE } from "../base/time.ts";
import { flowSweep } from "../work/driver.ts";
import { amend, type Flow, move, stillAt } from "../work/flow.ts";
import { conversationById } from "./conversations.ts";
import { showGateOnce } from "./gates.ts";
import { type JobKind, jobKindOf, type Standing } from "./job-kinds.ts";
import { withoutLinks } from "./matrix/text.ts";
import { type Deed, post, remark } from "./messages.ts";

const LISTED = 10;
/** A job that is stuck or parked may stay so for weeks. */
const STALLED_MS = 15 * MINUTE;

const underWay = (title: string) => and(isNotNull(chatJobs.dueAt), eq(chatJobs.title, title));
const startedRefusal = (title: string) => refusal("ALREADY_STARTED", `${title} has been started already.`);

/** A conversation's latest jobs, newest first. */
export function jobsOf(ctx: Context, conversation: Conversation, where?: SQL): Promise<ChatJob[]> {
  const own = and(eq(chatJobs.conversationId, conversation.id), where);
  return ctx.store.all(chatJobs, { where: own, orderBy: desc(chatJobs.seq), limit: LISTED });
}

async function standingOf(ctx: Context, { operation, subject, state }: ChatJob): Promise<Standing> {
  if (subject && state === "started") return jobKindOf(operation).standing(ctx, subject);
  return { at: state === "proposed" ? "proposed, not started" : state, over: true, gates: [] };
}

/** A line for each of a conversation's latest jobs. */
export async function describeJobs(ctx: Context, conversation: Conversation): Promise<string[]> {
  const describe = async (job: ChatJob) =>
    `${job.title} (job ${job.id}${job.subject ? `, ${job.subject}` : ""}): ${(await standingOf(ctx, job)).at}`;
  return Promise.all((await jobsOf(ctx, conversation)).map(describe));
}

/** Shows the person exactly what the model would start. Nothing else happens until they say so. */
export async function proposeJob(
  ctx: Context,
  conversation: Conversation,
  kind: JobKind,
  raw: unknown,
): Promise<object | Refusal> {
  const input = checked(kind.start.input.strict(), raw);
  if (refused(input)) return input;
  const title = kind.title(input);
  if (await ctx.store.one(chatJobs, underWay(title))) return startedRefusal(title);

  const id = hashOf(JSON.stringify([runOf(ctx.actor).id, kind.start.name, input])).slice(0, 8);
  const details = Object.entries(await kind.details(ctx, input))
    .map(([name, value]) => [name, [value].flat().join("; ")])
    .flatMap(([name, value]) => (value ? [`• ${name}: ${value}`] : []));
  const text = [`Proposed: ${title}`, ...details].join("\n");
  const inRoom = withoutLinks(`${text}\nTo start it: !start ${id}`, ctx.ports.config.PUBLIC_URL);
  const no = await ctx.commit(
    ctx.store.insert(chatJobs, {
      id,
      conversationId: conversation.id,
      operation: kind.start.name,
      input,
      title,
      state: "proposed",
    }),
    post(ctx, conversation, `job:${id}`, { author: "desk", text, inRoom, jobId: id }),
  );
  return no ?? { job: id, message: "The person has been shown this proposal and how to start it. It has not started." };
}

/** Starts a proposed job as the person who gives the word, once. */
export async function startJob(ctx: Context, conversation: Conversation, id: string): Promise<Deed | Refusal> {
  if (ctx.actor.kind !== "person") return needsPerson(ctx, `chat/${conversation.id}`);
  const thisJob = eq(chatJobs.id, id);
  const [job] = await jobsOf(ctx, conversation, thisJob);
  if (!job)
    return refusal("NOT_FOUND", "Name a job that was proposed here, as in !start 1a2b3c4d. !status lists them.");
  if (job.state === "cancelled") return refusal("CANCELLED", `${job.title} was cancelled. Ask for it again.`);

  const kind = jobKindOf(job.operation);
  const otherwise = startedRefusal(job.title);
  if (job.state === "started") return otherwise;
  const made = await prepare(ctx, kind.start, job.input);
  if (refused(made)) return made;
  const subject = String((made.result as Record<string, unknown>)[kind.made]);
  const writes = [
    { ...stillAt(ctx, jobFlow, job), otherwise },
    { holds: not(ctx.store.exists(chatJobs, underWay(job.title))), otherwise },
    move(ctx, jobFlow, job, { state: "started", subject }),
    made.writes,
  ];
  return { answer: `Started: ${job.title}. I report on it here.`, writes };
}

/** Discards a job, by default the latest: a proposal is withdrawn, and what was started is given up. */
export async function cancelJob(ctx: Context, conversation: Conversation, id?: string): Promise<Deed | Refusal> {
  const [job] = await jobsOf(ctx, conversation, id ? eq(chatJobs.id, id) : undefined);
  if (!job || (job.state !== "proposed" && !job.dueAt)) return refusal("NO_JOB", "There is no job to discard.");
  const givenUp = job.subject ? await prepare(ctx, jobKindOf(job.operation).cancel, { id: job.subject }) : undefined;
  if (refused(givenUp)) return givenUp;
  const writes = [move(ctx, jobFlow, job, { state: "cancelled" }), givenUp?.writes];
  return { answer: `Discarded: ${job.title}.`, writes };
}

/** Tells a job's conversation when it reaches a gate, stalls or is over. */
async function follow(ctx: Context, job: ChatJob): Promise<Write> {
  const conversation = await conversationById(ctx, job.conversationId);
  const { at, over, stalled, gates } = await standingOf(ctx, job);
  return [
    amend(ctx, jobFlow, job, { dueAt: over ? null : after(ctx.now(), stalled ? STALLED_MS : MINUTE) }),
    conversation && [
      (over || Boolean(stalled)) && remark(ctx, conversation, `${job.id}:${at}`, `${job.title}: ${at}`),
      await Promise.all(gates.map((id) => showGateOnce(ctx, conversation, id))),
    ],
  ];
}

export const jobFlow: Flow<ChatJob, ChatJob["state"]> = {
  table: chatJobs,
  stageOf: (job) => job.state,
  stages: { started: { until: (ctx) => after(ctx.now(), MINUTE) } },
  moved: refusal("CHANGED", "The job changed a moment ago. See !status."),
};

export const jobSweep = flowSweep(jobFlow, { onTime: follow });
