import type { Run } from "../../d1/schema/runs.ts";
import { hasRole } from "../desk/actor.ts";
import type { Desk } from "../desk/desk.ts";
import { currentDocument } from "../governance/documents/documents.ts";
import { playbookPath, storedPlaybook } from "./playbooks/playbook.ts";

/** Why the caller may not read what was said in a run; undefined if this rule has nothing against it. */
export type TranscriptRule = (desk: Desk, run: Run) => Promise<string | undefined>;

declare module "../desk/parts.ts" {
  interface Parts {
    transcriptRules: TranscriptRule;
  }
}

/** A run that dealt with private data is read by editors only. */
const privateWork: TranscriptRule = async (desk, { task, grant }) => {
  if (hasRole(desk.actor, "editor") || desk.parts("tasks").some(({ name }) => name === task)) return undefined;
  const document = await currentDocument(desk, playbookPath(task));
  const playbook = document && storedPlaybook(document);
  const used = [playbook?.work, ...(playbook?.tools ?? []), ...(grant?.tools ?? [])];
  const all = [...desk.parts("probes"), ...desk.parts("routines"), ...desk.parts("operations")];
  const isPrivate = !playbook || all.some(({ name, reach }) => reach === "private" && used.includes(name));
  return isPrivate ? "What was said may hold private data, so it needs the editor role." : undefined;
};

/** Why what was said in a run is kept from the caller; undefined if they may read it. */
export async function whyWithheld(desk: Desk, run: Run): Promise<string | undefined> {
  const reasons = await Promise.all([...desk.parts("transcriptRules"), privateWork].map((rule) => rule(desk, run)));
  return reasons.find(Boolean);
}
