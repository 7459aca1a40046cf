import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { organisations } from "../../d1/schema/directory.ts";
import { INTERVIEW_STAGES, type Interview, interviews, SILENCES } from "../../d1/schema/interviews.ts";
import { threads } from "../../d1/schema/mail.ts";
import { among, rarely } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { needsPerson, notFound, operation } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { MAX_QUESTIONS } from "../base/settings/interviews.ts";
import { anId, pageOf, paging, said } from "../base/shapes.ts";
import { today } from "../base/tallies.ts";
import { anAddress } from "../directory/contact-operations.ts";
import { contactIdOf, findProfile } from "../directory/contacts.ts";
import { suppressionOf } from "../directory/suppression.ts";
import { basisIsAllowed } from "../mail/outreach/policy.ts";
import { type Holdup, withHoldup, withHoldups } from "../work/stuck.ts";
import { addWritings, MAX_WRITTEN } from "./answers/writings.ts";
import { amend, begin, findInterview, interviewFlow, lastInterviewOf, move, usualWishes } from "./interviews.ts";
import { numbered, writeTo } from "./letters.ts";
import { sendAnotherLink } from "./links.ts";
import { holdsOn, reachableContact } from "./reach.ts";
import { isOver } from "./transition.ts";
import { withdraw } from "./withdrawal.ts";

const summary = z.object({
  id: z.string(),
  organisation: z.string(),
  stage: z.enum(INTERVIEW_STAGES),
  silence: z.enum(SILENCES),
  stuck: z.string().nullable().describe("Why its stage did not finish. It needs a person"),
  waits: z.string().nullable().describe("What holds it back. It goes on when that ends"),
  movedAt: z.date(),
});

async function named(ctx: Context, rows: Interview[]): Promise<(Interview & Holdup & { organisation: string })[]> {
  const where = among(
    organisations.id,
    rows.map(({ organisationId }) => organisationId),
  );
  const names = new Map((await ctx.store.all(organisations, { where })).map(({ id, name }) => [id, name]));
  const holds = await holdsOn(ctx, rows);
  return (await withHoldups(ctx, interviewFlow, rows)).map((row) => ({
    ...row,
    waits: holds.get(row.id) ?? row.waits,
    organisation: names.get(row.organisationId) ?? row.organisationId,
  }));
}

async function change(
  ctx: Context,
  id: string,
  message: string,
  decide: (row: Interview) => Promise<Write | Refusal> | Write | Refusal,
): Promise<{ message: string } | Refusal> {
  const row = await findInterview(ctx, id);
  const writes = refused(row) ? row : await decide(row);
  return refused(writes) ? writes : ((await ctx.commit(writes)) ?? { message });
}

export const listInterviews = operation({
  name: "interview_list",
  summary: "List interviews with their stages, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    stages: z.array(z.enum(INTERVIEW_STAGES)).optional().describe("Only those at one of these"),
    ...paging,
  }),
  output: pageOf(summary),
  async run(ctx, { stages, ...page }) {
    const { items, next } = await ctx.store.page(interviews, page, stages && rarely(among(interviews.stage, stages)));
    return { items: await named(ctx, items), next };
  },
});

export const showInterview = operation({
  name: "interview_show",
  summary: "Show an interview's wishes, notes, questions, answers and text.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  reach: "private",
  input: z.object({ id: anId }),
  output: summary.extend({
    wishes: z.object({
      questions: z.int(),
      form: z.string(),
      language: z.string(),
      questionsOn: z.string().nullable(),
      publishOn: z.string().nullable(),
    }),
    notes: z.array(z.object({ point: z.string(), quote: z.string(), url: z.string() })),
    questions: z.array(z.object({ text: z.string(), note: z.int() })),
    writings: z.array(z.object({ kind: z.string(), text: z.string() })),
    text: z
      .object({
        title: z.string(),
        description: z.string(),
        introduction: z.string(),
        exchanges: z.array(z.object({ question: z.string(), passages: z.array(z.string()) })),
      })
      .nullable(),
    threadId: z.string().nullable(),
    articleId: z.string().nullable(),
    runId: z.string().nullable(),
  }),
  async run(ctx, { id }) {
    const row = await findInterview(ctx, id);
    if (refused(row)) return row;
    const [[shown], thread] = await Promise.all([
      named(ctx, [row]),
      ctx.store.one(threads, and(eq(threads.origin, "interview"), eq(threads.about, id))),
    ]);
    return shown ? { ...shown, threadId: thread?.id ?? null } : notFound("interview", id);
  },
});

export const startInterview = operation({
  name: "interview_start",
  summary:
    "Start an interview with a contact who has agreed to one. Their website is read, and they get the questions.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({
    email: anAddress,
    questions: z.int().min(1).max(MAX_QUESTIONS).optional().describe("How many"),
    form: z.enum(["formal", "informal"]).optional().describe("How they are addressed: Sie or du"),
    language: z
      .string()
      .regex(/^[a-z]{2}$/, "use two letters, such as de")
      .optional()
      .describe("Two letters, such as de"),
    questionsOn: z.iso.date().optional().describe("The day from which they want the questions"),
    publishOn: z.iso.date().optional().describe("The day before which it must not appear"),
  }),
  output: said.extend({ id: z.string() }),
  async run(ctx, { email, ...wished }) {
    const contact = await findProfile(ctx, contactIdOf(ctx, email));
    if (!contact) return refusal("NOT_FOUND", "No contact has this address. Add it with: nightdesk contact add");
    if (await suppressionOf(ctx, email)) return refusal("SUPPRESSED", "This address gets no mail.");
    if (ctx.actor.kind !== "person" && !basisIsAllowed(contact, ctx.settings.outreach))
      return needsPerson(ctx, "interviews");
    const last = await lastInterviewOf(ctx, contact.id);
    if (last && !isOver(last.stage))
      return refusal("UNDER_WAY", `Their interview ${last.id} is not over. Withdraw it first.`);
    if (last?.stage === "withdrawn" && ctx.actor.kind !== "person") return needsPerson(ctx, "interviews");
    const given = Object.entries(wished).filter(([, value]) => value !== undefined);
    const { id, writes } = begin(ctx, contact, {
      wishes: { ...usualWishes(ctx, contact), ...Object.fromEntries(given) },
      follows: last?.id,
    });
    return (
      (await ctx.commit(writes)) ?? {
        id,
        message: `The interview with ${contact.name} is started. Their website is read first.`,
      }
    );
  },
});

export const answerInterview = operation({
  name: "interview_answer",
  summary:
    "Paste answers that came another way. The text is then written from all that there is, and the person confirms it.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId, text: z.string().trim().min(1).max(MAX_WRITTEN).describe("In their own words") }),
  output: said,
  run: (ctx, { id, text }) =>
    change(ctx, id, "The text is being written.", (row) =>
      addWritings(ctx, row, "answers", [text], { complete: true }),
    ),
});

/** It takes the place of the reminder. */
async function askAgain(ctx: Context, row: Interview): Promise<Write | Refusal> {
  const contact = await reachableContact(ctx, row);
  if (refused(contact)) return contact;
  return [
    amend(ctx, row, { silence: "reminded", dueAt: ctx.now() }),
    writeTo(ctx, row, contact, `asked-${today(ctx)}`, (words) => words.remindOfQuestions(numbered(row.questions))),
  ];
}

async function resume(ctx: Context, row: Interview): Promise<Write | Refusal> {
  const hasNotAgreed = row.stage === "accepted" && row.silence === "resting";
  const unanswered = row.stage === "asked" && row.writings.length === 0;
  if ((row.stage === "review" || hasNotAgreed || unanswered) && ctx.actor.kind !== "person")
    return needsPerson(ctx, `interviews/${row.id}`);
  if (row.stage === "review") return sendAnotherLink(ctx, row);
  if (unanswered) return askAgain(ctx, row);
  if (row.stage === "asked") return addWritings(ctx, row, "answers", [], { complete: true });
  if (!(await withHoldup(ctx, interviewFlow, row)).stuck && row.silence !== "resting")
    return refusal("NOT_STUCK", `It neither rests nor is stuck. Its stage is ${row.stage}.`);
  return move(ctx, row, hasNotAgreed ? "passed" : "resumed");
}

export const resumeInterview = operation({
  name: "interview_resume",
  summary:
    "Let an interview go on: try a stuck or resting stage again, write from the answers so far, or send its questions or link again.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  run: (ctx, { id }) => change(ctx, id, "It goes on.", (row) => resume(ctx, row)),
});

export const withdrawInterview = operation({
  name: "interview_withdraw",
  summary: "End an interview for good and delete its answers. If its article is out, that is taken down.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { id }) {
    const row = await findInterview(ctx, id);
    if (refused(row)) return row;
    return [
      "The interview ends, and its answers and its text are deleted.",
      ...(row.articleId ? ["Its article is taken down."] : []),
    ];
  },
  input: z.object({ id: anId }),
  output: said,
  run: (ctx, { id }) => change(ctx, id, "Withdrawn.", (row) => withdraw(ctx, row)),
});
