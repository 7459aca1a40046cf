import { z } from "zod";
import { organisations } from "../../d1/schema/directory.ts";
import { INTERVIEW_STAGES, type Interview, interviews, SILENCES } from "../../d1/schema/interviews.ts";
import { among, rarely } from "../../d1/store.ts";
import type { Desk, Write } from "../desk/desk.ts";
import { needsPerson, notFound, operation } from "../desk/operation.ts";
import { type Refusal, refusal, refused } from "../desk/refusal.ts";
import { MAX_QUESTIONS } from "../desk/settings/interviews.ts";
import { anId, pageOf, paging, said } from "../desk/shapes.ts";
import { anAddress } from "../directory/contact-operations.ts";
import { contactIdOf, findProfile } from "../directory/contacts.ts";
import { suppressionOf } from "../directory/suppression.ts";
import { basisIsAllowed } from "../mail/outreach/policy.ts";
import { addWritings, MAX_WRITTEN } from "./answers/writings.ts";
import { begin, findInterview, lastInterviewOf, move, usualWishes } from "./interviews.ts";
import { sendAnotherLink } from "./links.ts";
import { isOver } from "./transition.ts";
import { withdraw } from "./withdrawal.ts";

const summary = z.object({
  id: z.string(),
  organisation: z.string(),
  stage: z.enum(INTERVIEW_STAGES),
  silence: z.enum(SILENCES),
  stuck: z.string().nullable(),
  movedAt: z.date(),
});

async function named(desk: Desk, rows: Interview[]): Promise<(Interview & { organisation: string })[]> {
  const where = among(
    organisations.id,
    rows.map(({ organisationId }) => organisationId),
  );
  const names = new Map((await desk.store.all(organisations, { where })).map(({ id, name }) => [id, name]));
  return rows.map((row) => ({ ...row, organisation: names.get(row.organisationId) ?? row.organisationId }));
}

async function change(
  desk: Desk,
  id: string,
  message: string,
  decide: (row: Interview) => Promise<Write | Refusal> | Write | Refusal,
): Promise<{ message: string } | Refusal> {
  const row = await findInterview(desk, id);
  const writes = refused(row) ? row : await decide(row);
  return refused(writes) ? writes : ((await desk.commit(writes)) ?? { message });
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
  async run(desk, { stages, ...page }) {
    const { items, next } = await desk.store.page(interviews, page, stages && rarely(among(interviews.stage, stages)));
    return { items: await named(desk, items), next };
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
    articleId: z.string().nullable(),
    runId: z.string().nullable(),
  }),
  async run(desk, { id }) {
    const row = await findInterview(desk, id);
    return refused(row) ? row : ((await named(desk, [row]))[0] ?? notFound("interview", id));
  },
});

export const startInterview = operation({
  name: "interview_start",
  summary:
    "Start an interview with a contact who has agreed to one. Their website is read, and they get the questions.",
  callers: ["operator"],
  role: "editor",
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
  output: z.object({ id: z.string() }),
  async run(desk, { email, ...wished }) {
    const contact = await findProfile(desk, contactIdOf(desk, email));
    if (!contact) return refusal("NOT_FOUND", "No contact has this address. Add it with: nightdesk contact add");
    if (await suppressionOf(desk, email)) return refusal("SUPPRESSED", "This address gets no mail.");
    if (desk.actor.kind !== "person" && !basisIsAllowed(contact, desk.settings.outreach))
      return needsPerson(desk, "interviews");
    const last = await lastInterviewOf(desk, contact.id);
    if (last && !isOver(last.stage))
      return refusal("UNDER_WAY", `Their interview ${last.id} is not over. Withdraw it first.`);
    if (last?.stage === "withdrawn" && desk.actor.kind !== "person") return needsPerson(desk, "interviews");
    const given = Object.entries(wished).filter(([, value]) => value !== undefined);
    const { id, writes } = begin(desk, contact, {
      wishes: { ...usualWishes(desk, contact), ...Object.fromEntries(given) },
      follows: last?.id,
    });
    return (await desk.commit(writes)) ?? { id };
  },
});

export const answerInterview = operation({
  name: "interview_answer",
  summary:
    "Paste answers that came another way. The text is then written from all that there is, and the person confirms it.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anId, text: z.string().trim().min(1).max(MAX_WRITTEN).describe("In their own words") }),
  output: said,
  run: (desk, { id, text }) =>
    change(desk, id, "The text is being written.", (row) =>
      addWritings(desk, row, "answers", [text], { complete: true }),
    ),
});

function resume(desk: Desk, row: Interview): Promise<Write | Refusal> | Write | Refusal {
  const hasNotAgreed = row.stage === "accepted" && row.silence === "resting";
  if ((row.stage === "review" || hasNotAgreed) && desk.actor.kind !== "person")
    return needsPerson(desk, `interviews/${row.id}`);
  if (row.stage === "review") return sendAnotherLink(desk, row);
  if (row.stage === "asked") return addWritings(desk, row, "answers", [], { complete: true });
  if (!row.stuck && row.silence !== "resting")
    return refusal("NOT_STUCK", `It neither rests nor is stuck. Its stage is ${row.stage}.`);
  return move(desk, row, hasNotAgreed ? "passed" : "resumed");
}

export const resumeInterview = operation({
  name: "interview_resume",
  summary:
    "Let an interview go on: try a stuck or resting stage again, write from the answers so far, or send a new link.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anId }),
  output: said,
  run: (desk, { id }) => change(desk, id, "It goes on.", (row) => resume(desk, row)),
});

export const withdrawInterview = operation({
  name: "interview_withdraw",
  summary: "End an interview for good and delete its answers. If its article is out, that is taken down.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anId }),
  output: said,
  run: (desk, { id }) => change(desk, id, "Withdrawn.", (row) => withdraw(desk, row)),
});
