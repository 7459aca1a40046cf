import { z } from "zod";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { pagesOf } from "../../corpus/sources.ts";
import type { ApprovalKind } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { phraseRefusal } from "../draft.ts";
import { claimsPreview } from "../fact-check/preview.ts";
import { aDefinition, type Definition, definitionRefusal, readDefinitions, writeDefinitions } from "./definitions.ts";
import { approveEntry, entriesFor, entryFor, findEntry, moveEntry, ownWording } from "./entries.ts";
import { ENTRY_APPROVAL, type Entry, proposedEntry } from "./flow.ts";
import { shippedTerms } from "./shipped.ts";

const MAX_AT_ONCE = 60;
const text = (label: string, text: string): Block => ({ type: "text", label, text });

/** Why this may not be an entry, whoever wrote it. */
export function entryRefusal(ctx: Context, wording: Definition): Refusal | undefined {
  return definitionRefusal(wording) ?? phraseRefusal(ctx, writeDefinitions([wording]));
}

export const entryApproval: ApprovalKind<z.output<typeof proposedEntry>> = {
  ...ENTRY_APPROVAL,
  label: "Glossary entries",
  role: "editor",
  payload: proposedEntry,
  show: async (ctx, proposed) => ({
    blocks: [
      text(proposed.term, proposed.definition),
      ...(proposed.forms.length > 0 ? [text("Also written as", proposed.forms.join(", "))] : []),
      ...(proposed.sourceId ? [text("Until now", (await pagesOf(ctx, proposed.sourceId)).join(" "))] : []),
      text(
        "What you decide",
        proposed.sourceId
          ? "The articles that use this entry get the new wording, and are checked again."
          : "Once you approve it, every article may use it without asking you again.",
      ),
      ...(proposed.checkId
        ? await claimsPreview(ctx, proposed.checkId)
        : [text("Not checked", "It came from a token and rests on no source. You answer for it as for your own.")]),
    ],
    editable: writeDefinitions([proposed]),
  }),
  async approve(ctx, proposed, edit) {
    const [entry, edited] = [
      await findEntry(ctx, proposed.id),
      edit === undefined ? [proposed] : readDefinitions(edit),
    ];
    if (refused(entry)) return entry;
    if (refused(edited)) return edited;
    const [wording, ...more] = edited;
    if (!wording || more.length > 0) return refusal("INVALID_INPUT", "Give one entry, without an empty line in it.");
    const { basis, checkId, author } = entry;
    const asChecked = edit === undefined && proposed.checkId !== null && { basis, checkId, author };
    return entryRefusal(ctx, wording) ?? approveEntry(ctx, entry, { ...ownWording(ctx, wording), ...asChecked });
  },
  async reject(ctx, { id }) {
    const entry = await findEntry(ctx, id);
    return refused(entry) ? entry : entry.state !== "approved" && moveEntry(ctx, entry, { state: "struck" });
  },
};

/** Those of these terms that the glossary lacks, each once, with the entry that it would go into. */
async function missing(ctx: Context, terms: Definition[]): Promise<{ wording: Definition; entry: Entry }[]> {
  const known = await entriesFor(ctx, terms);
  const all = terms.map((wording) => ({ wording, entry: entryFor(ctx, wording, known) }));
  const distinct = new Map(all.map((one) => [one.entry.lookup, one]));
  return [...distinct.values()].filter(({ entry }) => known.get(entry.lookup)?.state !== "approved");
}

export async function missingShippedTerms(ctx: Context): Promise<Definition[]> {
  return (await missing(ctx, shippedTerms(ctx.settings.language))).map(({ wording }) => wording);
}

export const shippedApproval: ApprovalKind<{ terms: Definition[] }> = {
  kind: "glossary",
  label: "Terms that come with Nightdesk",
  role: "editor",
  payload: z.object({ terms: z.array(aDefinition) }),
  show: async (_ctx, { terms }) => ({
    blocks: [
      text("What you decide", "Every article may then use these terms. Edit to reword one or to leave it out."),
      { type: "list", label: "Terms", items: terms.map(({ term, definition }) => ({ text: term, note: definition })) },
    ],
    editable: writeDefinitions(terms),
  }),
  async approve(ctx, { terms }, edit) {
    const chosen = edit === undefined ? terms : readDefinitions(edit);
    if (refused(chosen)) return chosen;
    if (chosen.length > MAX_AT_ONCE) return refusal("TOO_LARGE", `Approve at most ${MAX_AT_ONCE} entries at once.`);
    const no = chosen.map((term) => entryRefusal(ctx, term)).find(Boolean);
    if (no) return no;
    const added = await missing(ctx, chosen);
    return Promise.all(added.map(({ entry, wording }) => approveEntry(ctx, entry, ownWording(ctx, wording))));
  },
  reject: async () => [],
};
