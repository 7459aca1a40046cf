import { isNull } from "drizzle-orm";
import { z } from "zod";
import { type GlossaryEntry, glossary } from "../../../d1/schema/glossary.ts";
import { refusal } from "../../base/refusal.ts";
import type { Proposal } from "../../governance/approvals/approval.ts";
import type { Action } from "../../governance/approvals/view.ts";
import type { Flow } from "../../work/flow.ts";
import { aDefinition } from "./definitions.ts";

export type Entry = Omit<GlossaryEntry, "seq" | "ownerId">;

export const ENTRY_APPROVAL = { kind: "term" };

/** What a person is asked to approve. */
export const proposedEntry = aDefinition.extend({
  id: z.string(),
  /** The approved wording that it would replace. */
  sourceId: z.string().nullable(),
  checkId: z.string().nullable(),
});

export function questionOn(entry: Entry): Proposal<z.output<typeof proposedEntry>> {
  return { subject: entry.id, title: `Glossary: ${entry.term}`, payload: proposedEntry.parse(entry) };
}

export const entryFlow: Flow<Entry, Entry["state"]> = {
  table: glossary,
  stageOf: (entry) => entry.state,
  stages: { checking: { task: "fact-checker" }, proposed: { approval: ENTRY_APPROVAL.kind } },
  moved: refusal("CHANGED", "The glossary entry has changed meanwhile. Look at it again."),
  unchanged: () => isNull(glossary.trashedAt),
  question: questionOn,
  stuck: {
    kind: "stuck-term",
    words: ({ id, term, definition, forms, basis }) => ({
      title: `The glossary entry "${term}" could not be checked`,
      cure: "Mend the cause and check it again, or remove it. No article waits for it.",
      actions: [
        { label: "Check it again", operation: "glossary_add", input: { term, definition, forms, source: basis } },
        { label: "Remove it", operation: "trash_put", input: { kind: "term", id } },
      ] as Action[],
    }),
  },
};
