import type { Run } from "../../d1/schema/runs.ts";
import { hasRole } from "../base/actor.ts";
import type { Context } from "../base/context.ts";
import { currentDocument } from "../governance/documents/documents.ts";
import { playbookPath, readablePlaybooks } from "./playbooks/playbook.ts";

/** Why the caller may not read what was said in a run; undefined if this rule has nothing against it. */
export type TranscriptRule = (ctx: Context, run: Run) => Promise<string | undefined>;

declare module "../base/parts.ts" {
  interface Parts {
    transcriptRules: TranscriptRule;
  }
}

/** A run that dealt with private data is read by editors only. */
const privateWork: TranscriptRule = async (ctx, { task, grant }) => {
  if (hasRole(ctx.actor, "editor") || ctx.parts("tasks").some(({ name }) => name === task)) return undefined;
  const document = await currentDocument(ctx, playbookPath(task));
  const [playbook] = readablePlaybooks(document ? [document] : []);
  const used = [playbook?.work, ...(playbook?.tools ?? []), ...(grant?.tools ?? [])];
  const all = [...ctx.parts("probes"), ...ctx.parts("routines"), ...ctx.parts("operations")];
  const isPrivate = !playbook || all.some(({ name, reach }) => reach === "private" && used.includes(name));
  return isPrivate ? "What was said may hold private data, so it needs the editor role." : undefined;
};

/** Why what was said in a run is kept from the caller; undefined if they may read it. */
export async function whyWithheld(ctx: Context, run: Run): Promise<string | undefined> {
  const reasons = await Promise.all([...ctx.parts("transcriptRules"), privateWork].map((rule) => rule(ctx, run)));
  return reasons.find(Boolean);
}
