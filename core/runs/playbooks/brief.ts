import { and, desc, eq, gt, isNotNull } from "drizzle-orm";
import { type Approval, approvals } from "../../../d1/schema/governance.ts";
import type { Context } from "../../base/context.ts";
import { SETTINGS_PATH } from "../../base/settings/settings.ts";
import { localTime } from "../../base/time.ts";
import { currentDocuments } from "../../governance/documents/documents.ts";
import { withFigures } from "../../governance/documents/figures.ts";
import { acceptedLessons } from "../../governance/lessons.ts";
import { lastDone } from "../conclude.ts";
import { type Playbook, playbookPath, rulePath } from "./playbook.ts";

const MAX_LESSONS = 30;
const MAX_NOTES = 10;

/** A tagged part of a prompt, or nothing if it has no lines. */
export const section = (tag: string, lines: string[]): string =>
  lines.length > 0 ? `<${tag}>\n${lines.join("\n")}\n</${tag}>` : "";

/** The stable part of a prompt (rules, playbook, accepted lessons) and the versions of the documents in it. */
export async function systemPrompt(
  ctx: Context,
  playbook: Playbook,
): Promise<{ system: string; documents: Record<string, number> }> {
  const [all, lessons] = await Promise.all([currentDocuments(ctx), acceptedLessons(ctx, MAX_LESSONS, playbook.name)]);
  const rules = all.filter(({ path }) => playbook.rules.some((rule) => rulePath(rule) === path));
  const used = [...all.filter(({ path }) => path === SETTINGS_PATH || path === playbookPath(playbook.name)), ...rules];
  const text = [
    section(
      "rules",
      rules.map(({ body }) => body),
    ),
    section("playbook", [playbook.instructions]),
  ];
  return {
    system: [
      withFigures(text.join("\n\n"), ctx.settings),
      section(
        "lessons",
        lessons.map(({ text }) => `- ${text}`),
      ),
    ]
      .join("\n\n")
      .trim(),
    documents: Object.fromEntries(used.map(({ path, version }) => [path, version])),
  };
}

function latestRejections(ctx: Context, task: string, since?: Date): Promise<Approval[]> {
  const where = and(
    eq(approvals.task, task),
    since && gt(approvals.decidedAt, since),
    eq(approvals.state, "rejected"),
    isNotNull(approvals.note),
  );
  return ctx.store.all(approvals, { where, orderBy: desc(approvals.decidedAt), limit: MAX_NOTES });
}

/** For a task that takes one item a run: why the operator last turned down what it proposed. */
export async function operatorNotes(ctx: Context, task: string): Promise<string[]> {
  return (await latestRejections(ctx, task)).flatMap(({ note }) => note ?? []);
}

/** The first message: the date, what the operator rejected since the task last succeeded, and the work. */
export async function openingMessage(ctx: Context, task: string, work: string): Promise<string> {
  const rejected = await latestRejections(ctx, task, (await lastDone(ctx, task))?.startedAt ?? undefined);
  const notes = section(
    "notes_from_the_operator",
    rejected.map(({ title, note }) => `- Rejected "${title}": ${note}`),
  );
  const { day, clock } = localTime(ctx.now(), ctx.settings.timeZone);
  return [`It is ${day}, ${clock} in ${ctx.settings.timeZone}.`, notes, section("work", [work])]
    .filter(Boolean)
    .join("\n\n");
}
