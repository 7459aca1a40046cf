import { z } from "zod";
import type { Context } from "../../base/context.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { aName, said } from "../../base/shapes.ts";
import { localTime } from "../../base/time.ts";
import { withYamlChanges } from "../../base/yaml-edit.ts";
import { currentDocument, type Document, type DocumentKind } from "../../governance/documents/documents.ts";
import { saveDocuments, savedInWords } from "../../governance/documents/save.ts";
import { playbookPath, readPlaybook, storedPlaybook, taskNameOf } from "../playbooks/playbook.ts";
import { cronOf, crowdingWarning, scheduleInWords, spoken, spokenSchedule } from "../schedule-words.ts";
import { nextSlot } from "../slots.ts";

export const crowdedSchedule: DocumentKind = {
  matches: /^playbooks\//,
  problems: () => [],
  warnings: (_ctx, path, { bodies }) =>
    [crowdingWarning(taskNameOf(path), readPlaybook(bodies.get(path) ?? "").value?.schedule) ?? []].flat(),
};

async function scheduled(ctx: Context, task: string): Promise<(Document & { schedule?: string }) | Refusal> {
  const document = await currentDocument(ctx, playbookPath(task));
  if (!document) return notFound("playbook", task);
  const playbook = storedPlaybook(document);
  return refused(playbook) ? playbook : { ...document, schedule: playbook.schedule };
}

function withSchedule(body: string, cron: string | undefined): string {
  return body.replace(
    /^(\s*---[ \t]*\n)([\s\S]*?\n)(?=---[ \t]*(\n|$))/,
    (_, opening: string, front: string) => opening + withYamlChanges(front, [[["schedule"], cron ?? null]]),
  );
}

function newScheduleInWords({ settings, ports }: Context, task: string, cron: string | undefined): string {
  const slot = cron && nextSlot(cron, settings.timeZone, ports.now());
  if (!cron || !slot) return `${task} now runs only on demand`;
  const { day, clock } = localTime(slot, settings.timeZone);
  return `${scheduleInWords(cron)}: ${task} is next due on ${day} at ${clock}`;
}

export const scheduleTask = operation({
  name: "task_schedule",
  summary: "Set when a playbook's task runs. The rest of the playbook stays. From a token it waits for approval.",
  callers: ["operator"],
  subject: ({ task }) => playbookPath(task),
  async overwrites(ctx, { task }) {
    const playbook = await scheduled(ctx, task);
    if (refused(playbook)) return playbook;
    const { every, days, at = null, until = null, dayOfMonth = null, cron = null } = spoken(playbook.schedule);
    return { every, days, at, until, dayOfMonth, cron };
  },
  input: z.object({ task: aName, ...spokenSchedule.shape }),
  output: said,
  async run(ctx, { task, ...wanted }) {
    const playbook = await scheduled(ctx, task);
    if (refused(playbook)) return playbook;
    if (wanted.cron && wanted.every !== "cron" && wanted.cron !== playbook.schedule)
      return refusal("INVALID_INPUT", "Choose cron here, or leave the cron fields empty.").at("every");
    const cron = cronOf(wanted);
    if (refused(cron)) return cron;
    const { path, body, version, schedule } = playbook;
    const change = { path, body: cron === schedule ? body : withSchedule(body, cron), base: version };
    const items = await saveDocuments(ctx, [change], "Changed the schedule");
    return refused(items) ? items : { message: savedInWords(items, newScheduleInWords(ctx, task, cron)) };
  },
});
