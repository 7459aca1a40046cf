import { Cron } from "croner";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Assignment, assignments, STAGES } from "../../../d1/schema/editorial.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { operation } from "../../desk/operation.ts";
import { type Refusal, refusal, refused } from "../../desk/refusal.ts";
import { aDesk } from "../../desk/settings/editorial.ts";
import { aName, anId, pageOf, paging, said } from "../../desk/shapes.ts";
import { checkDraft, draft } from "../draft.ts";
import { firstWording } from "../wording.ts";
import { findAssignment, UNDER_WAY } from "./assignments.ts";
import { drop } from "./drop.ts";
import { advance, assign, restart, steer } from "./moves.ts";
import { isOver } from "./stages.ts";
import { aTitle, checkTopic, MAX_PAPERS } from "./topics.ts";

export const anAssignment = anId.describe("A topic's id, or its article's id or slug");

/** Commits what `decide` makes of an assignment. */
export async function changeAssignment(
  desk: Desk,
  id: string,
  message: string,
  decide: (row: Assignment) => Promise<Write | Refusal> | Write | Refusal,
): Promise<{ message: string } | Refusal> {
  const row = await findAssignment(desk, id);
  const writes = refused(row) ? row : await decide(row);
  return refused(writes) ? writes : ((await desk.commit(writes)) ?? { message });
}

const overRefusal = ({ stage, title }: Assignment) =>
  isOver(stage) ? refusal("WRONG_STAGE", `"${title}" is ${stage} already.`) : undefined;

export const addTopic = operation({
  name: "topic_add",
  summary: "Name a topic, and choose its papers if you like. It is then researched, written and checked.",
  callers: ["operator"],
  role: "editor",
  input: z.object({
    title: aTitle,
    angle: z.string().trim().max(2000).default("").describe("The question that the article should answer"),
    papers: z.array(anId).max(MAX_PAPERS).default([]).describe("Source ids. Without any, the researcher searches"),
    desk: aDesk.exclude(["interviews"]).default("studies"),
    category: aName.optional().describe("Its slug"),
    newCategoryName: z
      .string()
      .trim()
      .min(1)
      .max(60)
      .optional()
      .describe("Proposes `category` under this name, if it does not exist"),
  }),
  output: z.object({ id: z.string(), stage: z.enum(STAGES) }),
  async run(desk, input) {
    const topic = await checkTopic(desk, input);
    if (refused(topic)) return topic;
    const { writes, ...added } = assign(
      desk,
      { ...topic, desk: input.desk },
      { topicApproved: desk.actor.kind === "person" },
    );
    return (await desk.commit(writes)) ?? added;
  },
});

const summary = z.object({
  id: z.string(),
  desk: z.string(),
  title: z.string(),
  stage: z.enum(STAGES),
  articleId: z.string().nullable(),
  runId: z.string().nullable(),
  stuck: z.string().nullable(),
  goLiveAt: z.date().nullable(),
});

export const listAssignments = operation({
  name: "assignment_list",
  summary: "List the topics and articles that are under way, each with its stage.",
  callers: ["operator"],
  reads: true,
  input: z.object({ stage: z.enum(STAGES).optional(), ...paging }),
  output: pageOf(summary),
  run: (desk, { stage, ...page }) =>
    desk.store.page(assignments, page, stage ? eq(assignments.stage, stage) : UNDER_WAY),
});

export const showAssignment = operation({
  name: "assignment_show",
  summary: "Show where a topic or article stands, with its papers and the researcher's notes.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anAssignment }),
  output: summary.extend({
    angle: z.string(),
    papers: z.array(z.string()),
    notes: z.array(z.object({ source: z.string(), point: z.string(), quote: z.string() })),
  }),
  run: (desk, { id }) => findAssignment(desk, id),
});

export const writeAssignment = operation({
  name: "assignment_write",
  summary:
    "Hand in your own draft for a topic, in place of the writer's. It is fact-checked and waits for a person before it goes live.",
  callers: ["operator"],
  role: "editor",
  input: draft.extend({ id: anAssignment }),
  output: said,
  run: (desk, { id, ...text }) =>
    changeAssignment(desk, id, "Handed in. The fact check comes next.", async (row) => {
      if (row.articleId) return refusal("WRONG_STAGE", "It is written already. Use article_edit.");
      const checked = overRefusal(row) ?? (await checkDraft(desk, text));
      const wording = refused(checked) ? checked : await firstWording(desk, checked);
      return refused(wording)
        ? wording
        : [wording.writes, steer(desk, row, { type: "edited", approved: false }, wording.changes)];
    }),
});

export const retryAssignment = operation({
  name: "assignment_retry",
  summary: "Start a stage again that did not finish. What it had stored is not paid for again.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anAssignment }),
  output: said,
  run: (desk, { id }) =>
    changeAssignment(desk, id, "Started again.", (row) =>
      row.stuck === null
        ? refusal("NOT_STUCK", `It is not stuck. It is at the stage ${row.stage}.`)
        : restart(desk, row),
    ),
});

export const dropAssignment = operation({
  name: "assignment_drop",
  summary: "Give up a topic, a draft or an edit. What is live stays live.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anAssignment }),
  output: said,
  run: (desk, { id }) => changeAssignment(desk, id, "Dropped.", (row) => overRefusal(row) ?? drop(desk, row)),
});

const aMoment = z.iso.datetime({ local: true, offset: true, error: "use a time such as 2027-03-01T08:00" });

function momentOf(desk: Desk, at: string): Date | null {
  return /(Z|[+-]\d\d:\d\d)$/.test(at)
    ? new Date(at)
    : new Cron(at, { timezone: desk.settings.timeZone }).nextRun(new Date(0));
}

export const scheduleArticle = operation({
  name: "article_schedule",
  summary:
    "Set when an article goes live, once it has passed every stage. If a token changes the time, a person approves it again.",
  callers: ["operator"],
  role: "editor",
  input: z.object({
    id: anAssignment,
    at: aMoment
      .optional()
      .describe("Such as 2027-03-01T08:00, in your time zone. Leave it out for as soon as possible"),
  }),
  output: said,
  run(desk, { id, at }) {
    const goLiveAt = at === undefined ? null : momentOf(desk, at);
    return changeAssignment(
      desk,
      id,
      at ? `It goes live at ${at}, if it has passed every stage by then.` : "It goes live as soon as it may.",
      (row) => {
        if (at !== undefined && !(goLiveAt && goLiveAt > desk.now()))
          return refusal("INVALID_INPUT", `${at} has passed. Choose a later time.`);
        return (
          overRefusal(row) ??
          advance(desk, row, { type: "amended", byPerson: desk.actor.kind === "person" }, { goLiveAt })
        );
      },
    );
  },
});
